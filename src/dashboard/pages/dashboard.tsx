import type { ReadonlySignal } from "@preact/signals";
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { NO_DATA } from "../../monitor/events.js";
import { describeSettings } from "../../monitor/preferences.js";
import { SummaryCard } from "../../report/summary-card.js";
import { viewAmong } from "../../ui/router.js";
import { mount, Shell } from "../../ui/shell.js";
import type { Client } from "../client.js";
import type { ScreenState } from "../screen.js";
import { soundAlarms } from "./drive/alarm.js";
import { DriveView } from "./drive/drive-view.js";
import { useWakeLock } from "./drive/wake-lock.js";
import { useDroppedLogs } from "./files/dropped-logs.js";
import { LevelShape, wordFor } from "./level.js";
import { LogbookView } from "./logbook/logbook-view.js";
import { ModesView } from "./modes/modes-view.js";
import { SettingsView } from "./settings-view.js";
import { TripView, titleOfTrip } from "./trip/trip-view.js";

const VIEWS = ["drive", "trip", "logbook", "modes", "settings"] as const;
type Part = ComponentType<{ screen: ScreenState }>;

/** What a served page and the phone app each add to the views. */
export interface Extras {
  /** On the driver's page. */
  Switches?: Part;
  /** In place of that page, until there is a drive. */
  Welcome?: Part;
  /** Among the settings. */
  Cards?: Part;
}

/** Fills the page with the views of a client. */
export function showDashboard(client: Client, extras: Extras = {}): void {
  const screens = signal<ScreenState | undefined>(undefined);
  client.screens.subscribe((screen) => {
    screens.value = screen;
  });
  // A driver who looks at another view is still warned.
  soundAlarms(client.screens);
  mount("modewatch", <Dashboard client={client} screens={screens} {...extras} />);
}

function Dashboard({
  client,
  screens,
  Switches,
  Welcome,
  Cards,
}: Extras & { client: Client; screens: ReadonlySignal<ScreenState | undefined> }) {
  const screen = screens.value;
  const status = screen?.status ?? NO_DATA;
  const view = viewAmong(VIEWS);
  const dropped = useDroppedLogs(client);
  const hasDrive = Boolean(screen?.source);
  useWakeLock(hasDrive && !screen?.ended && (view === "drive" || screen?.isLive === true));

  const chip = (
    <p class={`chip level-${status.level}`} data-level={status.level} hidden={screen?.isConnected && !hasDrive}>
      <LevelShape level={status.level} />
      {wordFor(status.level)}
      {status.advice && <span>{status.advice}</span>}
    </p>
  );
  const summaries = !screen?.summary ? [] : screen.isLive ? [screen.summary] : screen.trips;
  return (
    <Shell views={VIEWS} tools={view !== "drive" && chip} note={screen && describeSettings(screen.settings)}>
      {view === "drive" && screen && summaries.length > 0 && (
        <aside class="page" aria-label="Summary">
          {summaries.map((summary, at) => (
            <SummaryCard
              key={summary.from}
              summary={summary}
              units={screen.settings}
              title={titleOfTrip(at, summaries.length)}
            />
          ))}
        </aside>
      )}
      {view === "drive" &&
        (Welcome && screen && !hasDrive ? (
          <Welcome screen={screen} />
        ) : (
          <DriveView screen={screen}>{Switches && screen && <Switches screen={screen} />}</DriveView>
        ))}
      {view === "trip" && screen && <TripView client={client} screen={screen} />}
      {view === "logbook" && screen && <LogbookView client={client} screen={screen} dropped={dropped} />}
      {view === "modes" && screen && <ModesView client={client} screen={screen} dropped={dropped} />}
      {view === "settings" && screen && (
        <SettingsView client={client} settings={screen.settings}>
          {Cards && <Cards screen={screen} />}
        </SettingsView>
      )}
    </Shell>
  );
}

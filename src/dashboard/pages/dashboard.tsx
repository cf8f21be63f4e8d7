import type { ReadonlySignal } from "@preact/signals";
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { NO_DATA } from "../../monitor/events.js";
import { SummaryCard } from "../../report/summary-card.js";
import { route, viewAmong } from "../../ui/router.js";
import { mount, Shell } from "../../ui/shell.js";
import type { Client } from "../client.js";
import type { ScreenState } from "../screen.js";
import { useAlarm } from "./drive/alarm.js";
import { DriveView } from "./drive/drive-view.js";
import { usePhoneSensor } from "./drive/phone-sensor.js";
import { LevelShape, wordFor } from "./level.js";
import { useDroppedLogs } from "./modes/dropped-logs.js";
import { ModesView } from "./modes/modes-view.js";
import { TripView } from "./trip/trip-view.js";

const VIEWS = ["drive", "trip", "modes"] as const;

/** Fills the page with the views of a client. */
export function showDashboard(client: Client): void {
  const screens = signal<ScreenState | undefined>(undefined);
  client.screens.subscribe((screen) => {
    screens.value = screen;
  });
  mount("modewatch", <Dashboard client={client} screens={screens} />);
}

function Dashboard({ client, screens }: { client: Client; screens: ReadonlySignal<ScreenState | undefined> }) {
  const screen = screens.value;
  const status = screen?.status ?? NO_DATA;
  const view = viewAmong(VIEWS);
  // These outlive a change of view: a driver who looks at the trip is still warned.
  const alarm = useAlarm(status, screen?.playback?.playing !== false);
  const phone = usePhoneSensor(client);
  const dropped = useDroppedLogs(client);

  useEffect(() => {
    const position = Number.parseFloat(route.value.query.get("t") ?? "");
    if (screen && Number.isFinite(position)) void client.send({ type: "control", position, playing: false });
  }, [route.value, screen !== undefined]);

  const chip = (
    <p class={`chip level-${status.level}`} data-level={status.level}>
      <LevelShape level={status.level} />
      {wordFor(status.level)}
      {status.advice && <span>{status.advice}</span>}
    </p>
  );
  return (
    <Shell views={VIEWS} tools={view !== "drive" && chip}>
      {screen?.summary && view !== "modes" && (
        <aside class="page" aria-label="Summary">
          <SummaryCard summary={screen.summary} units={screen.settings.units} title="How this drive went" />
        </aside>
      )}
      {view === "drive" && <DriveView screen={screen} alarm={alarm} phone={phone} />}
      {view === "trip" && screen && <TripView client={client} screen={screen} />}
      {view === "modes" && screen && <ModesView client={client} screen={screen} dropped={dropped} />}
    </Shell>
  );
}

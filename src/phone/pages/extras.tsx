import type { Extras } from "../../dashboard/pages/dashboard.js";
import { ResultNote } from "../../dashboard/pages/result-note.js";
import { useAction, useLoaded } from "../../dashboard/pages/use-action.js";
import type { ScreenState } from "../../dashboard/screen.js";
import type { Session } from "../../dashboard/session.js";
import { download } from "../../ui/download.js";
import { hasBluetooth } from "../bluetooth.js";
import type { Phone } from "../device.js";
import type { Drives } from "../drives.js";
import { FleetCard } from "./fleet-card.js";
import "./phone.css";

/** What the app has that a served dashboard has not. */
export function extrasFor(drives: Drives, session: Session, phone: Phone): Extras {
  return {
    Welcome: () => <Welcome drives={drives} />,
    Switches: ({ screen }) => <Switches drives={drives} screen={screen} />,
    Cards: () => (
      <>
        <section class="card summary">
          <h2>Dongle</h2>
          <Dongle drives={drives} />
        </section>
        <FleetCard uplink={drives.uplink} />
        <Models phone={phone} inUse={session.settings.value.modelPath} />
        <Storage session={session} />
      </>
    ),
  };
}

function Welcome({ drives }: { drives: Drives }) {
  return (
    <main class="welcome" data-level="no-data">
      <p>
        Fix the phone in a mount, at any angle, and keep this page in front. It warns aloud, and your trips{" "}
        {drives.uplink.membership.value ? "also go to your fleet" : "stay on the phone"}.
      </p>
      <button type="button" class="primary start" onClick={drives.start}>
        Start
      </button>
      <button type="button" onClick={drives.playDemo}>
        Try a demo drive
      </button>
      <Dongle drives={drives} />
    </main>
  );
}

function Switches({ drives, screen: { isLive, ended } }: { drives: Drives; screen: ScreenState }) {
  const isDriving = isLive && !ended;
  const note = drives.trouble.value ?? (drives.isMotionRefused.value && "Motion is refused: GPS only");
  return (
    <>
      <button type="button" onClick={isDriving ? drives.stop : drives.start}>
        {isDriving ? "Stop" : "Start a drive"}
      </button>
      {isLive && note && <p class="trouble">{note}</p>}
    </>
  );
}

function Dongle({ drives }: { drives: Drives }) {
  const news = drives.dongleNews.value;
  if (!hasBluetooth())
    return <p class="quiet">This browser has no Bluetooth for an OBD dongle. Chrome on Android has.</p>;
  const isPaired = drives.dongle.value !== undefined;
  return (
    <div class="row">
      <button type="button" onClick={isPaired ? () => drives.useDongle(undefined) : drives.pair}>
        {isPaired ? "Forget the dongle" : "Pair a dongle"}
      </button>
      <p class="quiet message" role="status">
        {news}
      </p>
    </div>
  );
}

function Models({ phone, inUse }: { phone: Phone; inUse?: string }) {
  const { value: models = [] } = useLoaded(() => phone.models(), [inUse]);
  const earlier = [...models].filter(([name]) => name !== inUse);
  if (earlier.length === 0) return null;
  return (
    <section class="card summary">
      <h2>Earlier models</h2>
      <p class="quiet">To go back to one, export it and then import it.</p>
      <div class="row">
        {earlier.map(([name, text]) => (
          <button key={name} type="button" onClick={() => download("model.json", text)}>
            Export {name}
          </button>
        ))}
      </div>
    </section>
  );
}

function Storage({ session }: { session: Session }) {
  const action = useAction();
  const { value: isLasting } = useLoaded(async () => navigator.storage?.persisted?.(), []);
  async function exportAll(): Promise<void> {
    const [{ zipOf }, logbook] = [await import("../../ingest/formats/zip.js"), await session.logbook()];
    const files = await logbook.exportAll();
    if (files.length === 0) throw new Error("There are no trips yet.");
    download("modewatch-trips.zip", await zipOf(files));
  }
  return (
    <section class="card summary">
      <h2>Trips</h2>
      <p class="quiet">
        {isLasting
          ? "The browser keeps your trips until you delete them, or clear this site's data."
          : "The browser may clear your trips when the phone is full or the app goes unused. Installing the app makes that less likely."}{" "}
        An export holds each trip with its alerts, excuses and settings. To import it, add it in the logbook.
      </p>
      <div class="row">
        <button type="button" disabled={action.isBusy} onClick={() => action.run(exportAll)}>
          Export all trips
        </button>
      </div>
      <ResultNote action={action} />
    </section>
  );
}

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { firstValueFrom, lastValueFrom, takeUntil } from "rxjs";
import type { Alert } from "../../classify/assessment.js";
import type { Address } from "../../fleet/connection.js";
import { signalsOf } from "../../model/features.js";
import { type MonitorSettings, onAlert, onAssessment } from "../../monitor/events.js";
import { Recorder } from "../../node/files/recorder.js";
import { USER_FOLDER } from "../../node/files/user-folder.js";
import { parseBrokerAddress } from "../../node/links/address.js";
import { openLink } from "../../node/links/source.js";
import { RecordingFiles } from "../../node/logbook/recording-files.js";
import { newRecordingId } from "../../trip/identity.js";
import { type JudgingFlags, NONE, settingsFrom, withJudgingFlags } from "../judging-flags.js";
import { withNatsFlags } from "../nats-flags.js";
import { describeAlert, print, remark } from "../output.js";
import { parseOptionsFrom } from "../reading-flags.js";
import {
  announce,
  type Dashboard,
  prepareDashboard,
  type ServingFlags,
  stopSignals,
  webOptionsFrom,
  withServingFlags,
} from "../serving.js";
import { wholeNumberIn } from "../values.js";

interface Flags extends JudgingFlags, ServingFlags, Partial<Address> {
  json?: boolean;
  record?: string | false;
  vehicle?: string;
  publish?: string;
  baud?: number;
  adapt?: boolean;
  sendPositions?: boolean;
}

const DRIVES_FOLDER = join(USER_FOLDER, "drives");
/** After Ctrl-C, the fleet is given this long to take the rest of the drive. */
const CLOSING_MILLISECONDS = 3000;
/** The drive waits this long for the logbook's roads, and otherwise gets them on its way. */
const LEARNING_MILLISECONDS = 2000;
const SOURCES = `
Sources:
  -                        a log in any known format on standard input, as it arrives
  elm327:DEVICE            an ELM327 dongle on a serial port, by USB or Bluetooth
  elm327://HOST:PORT       an ELM327 dongle on Wi-Fi
  nmea:DEVICE              a GPS receiver on a serial port; nmea://HOST:PORT for one on the network
  gpsd://HOST:PORT         a GPS receiver by way of gpsd, whose port is usually 2947
  mqtt://HOST:PORT/TOPIC   JSON or bare numbers from a broker, as OwnTracks, WiCAN, OVMS and TeslaMate send
  push                     "sample" events from a socket.io client

Examples:
  modewatch monitor elm327:/dev/rfcomm0 --driver Ana
  candump -L can0 | modewatch monitor - --dbc car.dbc`;

export function addMonitor(program: Command): void {
  const command = withServingFlags(withJudgingFlags(program.command("monitor")));
  withNatsFlags(command, "also send the drive to a fleet, as --vehicle", false)
    .description("watch a live source, record it, warn on the dashboard, and print the alerts")
    .argument("<source>", "where the samples come from; see below")
    .option("--json", "print each alert as JSON, when it is raised and again when it is cleared")
    .option("--record <folder>", `where to save the drive (default: ${DRIVES_FOLDER})`)
    .option("--no-record", "do not save the drive, nor add it to the logbook")
    .option("--driver <name>", "who drives, for the recording")
    .option("--vehicle <id>", "which car it is, for the recording and the fleet")
    .option("--send-positions", "with --nats: also tell the fleet where the car is")
    .option("--publish <address>", "also send each alert to mqtt://HOST:PORT/TOPIC")
    .option("--baud <rate>", "a serial device's rate (default: found by trying)", wholeNumberIn(300, 4_000_000))
    .option("--adapt", "when the trip ends, update the --model file with it")
    .addHelpText("after", SOURCES)
    .action(monitor);
}

type Fleet = Awaited<ReturnType<typeof import("../joining.js").joinFleet>>;

async function monitor(address: string, flags: Flags): Promise<void> {
  const { nats, record = DRIVES_FOLDER } = flags;
  const own = await settingsFrom(flags);
  const fleet =
    nats === undefined ? undefined : await (await import("../joining.js")).joinFleet({ ...flags, nats }, record, own);
  await watchCar(address, flags, fleet?.settings ?? own, fleet).finally(fleet?.close);
}

async function watchCar(address: string, flags: Flags, settings: MonitorSettings, fleet?: Fleet): Promise<void> {
  const { vehicle, record = DRIVES_FOLDER, sendPositions = false } = flags;
  const { driver } = settings;
  const signals = signalsOf(settings.model);
  const link = await openLink(address, { ...(await parseOptionsFrom(flags)), signals, baud: flags.baud });
  const broker = flags.publish === undefined ? undefined : parseBrokerAddress(flags.publish, false);
  const adapter = flags.adapt ? (await import("../adapting.js")).startAdapting(settings) : undefined;
  if (flags.record) Recorder.check(flags.record);
  const { fanOut, watch } = await import("../../monitor/monitor.js");
  const { session, server } = await prepareDashboard(settings, flags.model);
  const logbook = record ? await followInLogbook(session) : undefined;
  if (record && flags.roads !== NONE)
    await Promise.race([session.learnRoads(), sleep(LEARNING_MILLISECONDS, undefined, { ref: false })]);
  const url = await server.listen(await webOptionsFrom(flags, "dashboard"));

  // The timer must not keep the process once all is delivered.
  const deadline = firstValueFrom(stopSignals()).then(() => sleep(CLOSING_MILLISECONDS, undefined, { ref: false }));
  const uplink = await fleet?.start(session);
  const facts = { recording: newRecordingId(new Date()), ...(driver && { driver }), ...(vehicle && { vehicle }) };
  const allFacts = () => ({ ...link.facts, ...facts });
  const recorder: Recorder | undefined = record
    ? new Recorder(record, allFacts, signals, remark, (path) => {
        void logbook?.follow(new RecordingFiles(USER_FOLDER).idOf(path));
        uplink?.follow(path, allFacts(), sendPositions, () => recorder?.flush());
      })
    : undefined;
  const publisher = broker && (await import("../../node/links/mqtt.js")).mqttPublisher(broker, remark);
  void announce("Dashboard", url, flags);

  // Ctrl-C ends the drive as the end of its input would.
  const samples = link.samples(server).pipe(takeUntil(stopSignals()));
  const events = watch({ id: link.id, facts, samples, phoneYaw: session.phoneYaw }, session.settings, remark).pipe(
    fanOut(
      session.show,
      recorder && onAssessment(({ sample }) => recorder.add(sample)),
      logbook?.hear,
      adapter && onAssessment(({ motion }) => adapter.add(motion)),
      publisher && onAlert((alert) => publisher.publish({ ...alert, vehicle, driver })),
      onAlert((alert) => printAlert(alert, flags)),
    ),
  );
  try {
    await lastValueFrom(events);
  } finally {
    if (address === "-") process.stdin.destroy();
    const [isSaved] = await Promise.all([recorder?.close(), publisher?.close(), server.close()]);
    if (recorder?.path)
      remark(isSaved ? `Recorded ${recorder.path}` : `${recorder.path}: the end of the drive could not be saved`);
    await Promise.all([uplink?.close(deadline), logbook?.end()]);
  }
  await adapter?.save(recorder?.path);
}

async function followInLogbook(session: Dashboard["session"]) {
  const { RecordingFollower } = await import("../../logbook/following.js");
  return new RecordingFollower(async () => (await session.logbook()).store, remark);
}

function printAlert(alert: Alert, { json }: Flags): void {
  if (json) print(JSON.stringify(alert));
  else if (alert.clearedAt === null) print(describeAlert(alert));
}

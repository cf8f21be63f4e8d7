import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { firstValueFrom, takeUntil, tap } from "rxjs";
import { judgeSamples } from "../../classify/judge.js";
import { InputError } from "../../drive/input-error.js";
import type { Address } from "../../fleet/connection.js";
import { parseBrokerAddress } from "../../ingest/links/address.js";
import type { Model } from "../../model/model.js";
import { withPhoneYaw } from "../../monitor/phone.js";
import { Recorder } from "../../monitor/recorder.js";
import { openSource } from "../../monitor/source.js";
import { watchdog } from "../../monitor/watchdog.js";
import { type JudgingFlags, setupFrom, withJudgingFlags } from "../judging.js";
import { withNatsFlags } from "../nats-flags.js";
import { describeAlert, print, remark } from "../output.js";
import { parseOptionsFrom } from "../reading.js";
import { announce, prepareDashboard, type ServingFlags, stopSignals, withServingFlags } from "../serving.js";
import { USER_FOLDER } from "../user-folder.js";
import { wholeNumberIn } from "../values.js";

interface Flags extends JudgingFlags, ServingFlags, Partial<Address> {
  json?: boolean;
  record?: string | false;
  driver?: string;
  vehicle?: string;
  publish?: string;
  baud?: number;
  adapt?: boolean;
}

const DRIVES_FOLDER = join(USER_FOLDER, "drives");
/** After Ctrl-C, the fleet is given this long to take the rest of the drive. */
const FAREWELL_MILLISECONDS = 3000;
const SOURCES = `
Sources:
  -                        a log in any known format on standard input, as it arrives
  elm327:DEVICE            an ELM327 dongle on a serial port, by USB or Bluetooth
  elm327://HOST:PORT       an ELM327 dongle on Wi-Fi
  mqtt://HOST:PORT/TOPIC   JSON samples from a broker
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
    .option("--no-record", "do not save the drive")
    .option("--driver <name>", "who drives, for the recording")
    .option("--vehicle <id>", "which car it is, for the recording and the fleet")
    .option("--publish <address>", "also send each alert to mqtt://HOST:PORT/TOPIC")
    .option("--baud <rate>", "a serial dongle's rate (default: found by trying)", wholeNumberIn(300, 4_000_000))
    .option("--adapt", "when the trip ends, update the --model file with it")
    .addHelpText("after", SOURCES)
    .action(monitor);
}

async function monitor(address: string, flags: Flags): Promise<void> {
  const { driver, vehicle, record = DRIVES_FOLDER } = flags;
  const source = await openSource(address, { ...(await parseOptionsFrom(flags)), baud: flags.baud });
  const broker = flags.publish === undefined ? undefined : parseBrokerAddress(flags.publish, false);
  const setup = await setupFrom(flags);
  const adapter = flags.adapt ? await startAdapting(flags.model, setup.model) : undefined;
  if (flags.record) Recorder.check(flags.record);
  const facts = () => ({ ...source.facts, ...(driver && { driver }), ...(vehicle && { vehicle }) });
  const dashboard = await prepareDashboard(flags, setup);
  const mqtt = broker && (await import("../../ingest/links/mqtt.js"));
  const show = dashboard.show("Live");
  await dashboard.listen();
  // The timer must not keep the process once all is delivered.
  const impatience = firstValueFrom(stopSignals()).then(() => sleep(FAREWELL_MILLISECONDS, undefined, { ref: false }));
  const uplink = flags.nats === undefined ? undefined : await startUplink({ ...flags, nats: flags.nats }, record);
  const recorder: Recorder | undefined = record
    ? new Recorder(record, facts, remark, (path) => uplink?.follow(path, facts(), () => recorder?.flush()))
    : undefined;
  const publisher = broker && mqtt?.mqttPublisher(broker, remark);
  void announce("Dashboard", dashboard.url, flags);

  // Ctrl-C ends the trip as the end of its input would.
  const samples = source.samples(dashboard.pushed).pipe(
    takeUntil(stopSignals()),
    withPhoneYaw(dashboard.phoneYaw),
    tap((sample) => recorder?.add(sample)),
  );
  try {
    await judgeSamples(source.id, samples, setup, remark)
      .pipe(watchdog(), show)
      .forEach((event) => {
        if ("motion" in event) adapter?.add(event.motion);
        if (!("raisedAt" in event)) return;
        publisher?.publish({ ...event, vehicle, driver });
        if (flags.json) print(JSON.stringify(event));
        else if (event.clearedAt === null) print(describeAlert(event));
      });
  } finally {
    if (address === "-") process.stdin.destroy();
    const [isSaved] = await Promise.all([recorder?.close(), publisher?.close(), dashboard.close()]);
    if (recorder?.path)
      remark(isSaved ? `Recorded ${recorder.path}` : `${recorder.path}: the end of the drive could not be saved`);
    await uplink?.close(impatience);
  }
  await adapter?.save();
}

async function startUplink(flags: Flags & Address, folder: string | false) {
  if (flags.vehicle === undefined) throw new InputError("--nats needs --vehicle, this car's id in the fleet");
  if (!folder) throw new InputError("--nats sends the drive from its recording, so it cannot go with --no-record");
  const { Uplink } = await import("../../fleet/vehicle/uplink.js");
  return Uplink.start(flags, flags.vehicle, folder, remark);
}

async function startAdapting(path: string | undefined, model: Model) {
  if (path === undefined) throw new InputError("--adapt needs --model, the file to update");
  const { Adaptation, loadModel, saveModel } = await import("../learner.js");
  const adaptation = new Adaptation(model);
  return {
    add: adaptation.startTrip(),
    async save() {
      // The user may have renamed a mode while the trip went on.
      await saveModel(path, adaptation.finish(await loadModel(path)));
      remark(`Updated ${path}`);
    },
  };
}

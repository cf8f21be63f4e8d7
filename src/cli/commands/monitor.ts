import type { Command } from "commander";
import { InputError } from "../../drive/input-error.js";
import { openLog, STANDARD_INPUT } from "../../ingest/open-log.js";
import type { Model } from "../../model/model.js";
import { Recorder } from "../../monitor/recorder.js";
import { watchdog } from "../../monitor/watchdog.js";
import { type JudgingFlags, judgeTrip, setupFrom, withJudgingFlags } from "../judging.js";
import { describeAlert, print, remark } from "../output.js";
import { type ServingFlags, serveDashboard, withServingFlags } from "../serving.js";

interface Flags extends JudgingFlags, ServingFlags {
  json?: boolean;
  record?: string;
  adapt?: boolean;
}

export function addMonitor(program: Command): void {
  withServingFlags(withJudgingFlags(program.command("monitor")))
    .description("watch a live source, warn on the dashboard, and print the alerts")
    .argument("<source>", "- for a log on standard input, as it arrives")
    .option("--json", "print each alert as JSON, when it is raised and again when it is cleared")
    .option("--record <folder>", "save the drive in this folder")
    .option("--adapt", "when the trip ends, update the --model file with it")
    .addHelpText("after", "\nExample:\n  my-logger | modewatch monitor - --record drives/")
    .action(monitor);
}

async function monitor(source: string, flags: Flags): Promise<void> {
  if (source !== STANDARD_INPUT)
    throw new InputError(`${source}: not a live source. Use - for standard input, or replay for a file`);
  const setup = await setupFrom(flags);
  const adapter = flags.adapt ? await startAdapting(flags.model, setup.model) : undefined;
  const recorder = flags.record === undefined ? undefined : new Recorder(flags.record, remark);
  const dashboard = await serveDashboard(flags, setup.units);
  const trip = openLog(source, { onRemark: remark });

  // Ctrl-C ends the trip as the end of its input would.
  let stopped = false;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      stopped = true;
      process.stdin.destroy();
    });
  }
  async function* batches() {
    try {
      for await (const batch of trip.batches) {
        for (const sample of batch) recorder?.add(sample);
        yield batch;
      }
    } catch (error) {
      if (!stopped) throw error;
    }
  }

  try {
    await judgeTrip({ ...trip, batches: batches() }, setup)
      .pipe(watchdog(), dashboard.show("Live"))
      .forEach((event) => {
        if ("motion" in event) adapter?.add(event.motion);
        if (!("raisedAt" in event)) return;
        if (flags.json) print(JSON.stringify(event));
        else if (event.clearedAt === null) print(describeAlert(event));
      });
  } finally {
    recorder?.close();
    await dashboard.close();
  }
  if (recorder?.path) remark(`Recorded ${recorder.path}`);
  await adapter?.save();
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

import type { Command } from "commander";
import { finishedAlerts } from "../../classify/pipeline.js";
import { type JudgingFlags, judgeLog, settingsFrom, withJudgingFlags } from "../judging-flags.js";
import { describeAlert, print } from "../output.js";
import { LOG_HELP, openLogWith } from "../reading-flags.js";

export function addAlerts(program: Command): void {
  withJudgingFlags(program.command("alerts"))
    .description("list the alerts that a drive raises")
    .argument("<log>", LOG_HELP)
    .option("--json", "print one JSON object for each alert")
    .option("--modes-only", "switch the physical limits off, to judge a model")
    .addHelpText("after", "\nExample:\n  modewatch alerts drive.csv --model my-car.json --limits wet")
    .action(async (path: string, flags: JudgingFlags & { json?: boolean }) => {
      const settings = await settingsFrom(flags);
      const counts = { unsafe: 0, caution: 0 };
      await judgeLog(await openLogWith(path, flags), settings)
        .pipe(finishedAlerts())
        .forEach((alert) => {
          counts[alert.level]++;
          print(flags.json ? JSON.stringify(alert) : describeAlert(alert));
        });
      if (!flags.json)
        print(counts.unsafe + counts.caution > 0 ? `${counts.unsafe} unsafe, ${counts.caution} caution` : "No alerts");
    });
}

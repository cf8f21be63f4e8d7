import type { Command } from "commander";
import { judgeTrip } from "../../classify/judge.js";
import { finishedAlerts } from "../../classify/pipeline.js";
import { type JudgingFlags, setupFrom, withJudgingFlags } from "../judging.js";
import { describeAlert, print, remark } from "../output.js";
import { LOG_HELP, openTrip } from "../reading.js";

export function addAlerts(program: Command): void {
  withJudgingFlags(program.command("alerts"))
    .description("list the alerts that a drive raises")
    .argument("<log>", LOG_HELP)
    .option("--json", "print one JSON object for each alert")
    .option("--modes-only", "switch the physical limits off, to judge a model")
    .addHelpText("after", "\nExample:\n  modewatch alerts drive.csv --model my-car.json --limits wet")
    .action(async (path: string, flags: JudgingFlags & { json?: boolean }) => {
      const setup = await setupFrom(flags);
      const counts = { unsafe: 0, caution: 0 };
      await judgeTrip(await openTrip(path, flags), setup, remark)
        .pipe(finishedAlerts())
        .forEach((alert) => {
          counts[alert.level]++;
          print(flags.json ? JSON.stringify(alert) : describeAlert(alert));
        });
      if (!flags.json)
        print(counts.unsafe + counts.caution > 0 ? `${counts.unsafe} unsafe, ${counts.caution} caution` : "No alerts");
    });
}

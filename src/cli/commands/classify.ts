import type { Command } from "commander";
import { type Assessment, isAssessment } from "../../classify/assessment.js";
import { csvNumber, csvText } from "../../drive/native-log.js";
import { roundTo } from "../../drive/units.js";
import type { Model } from "../../model/model.js";
import { type JudgingFlags, judgeLog, settingsFrom, withJudgingFlags } from "../judging-flags.js";
import { printInStep } from "../output.js";
import { LOG_HELP, openLogWith } from "../reading-flags.js";

const HEADER = "time_s,mode,level,membership,unfamiliar,bends_watched_by,speed_kmh,lateral_mps2,longitudinal_mps2\n";

export function addClassify(program: Command): void {
  withJudgingFlags(program.command("classify"))
    .description("print each sample's mode and level, as CSV")
    .argument("<log>", LOG_HELP)
    .addHelpText("after", "\nExample:\n  modewatch classify drive.csv --model my-car.json > modes.csv")
    .action(async (path: string, flags: JudgingFlags) => {
      const settings = await settingsFrom(flags);
      const log = await openLogWith(path, flags);
      const formatRow = rowFormatter(settings.model);
      let header = HEADER;
      let rows = "";
      async function* batchesInStep() {
        for await (const batch of log.batches) {
          yield batch;
          if (rows === "") continue;
          await printInStep(header + rows);
          header = rows = "";
        }
      }
      await judgeLog({ ...log, batches: batchesInStep() }, settings).forEach((event) => {
        if (isAssessment(event)) rows += formatRow(event);
      });
    });
}

function rowFormatter({ modes }: Model): (assessment: Assessment) => string {
  const names = modes.map(({ name }) => csvText(name));
  const figure = (value: number | undefined) => csvNumber(value && roundTo(value, 2));
  return ({ motion, modeIndex, level, memberships, unfamiliar }) => {
    const verdict = `${names[modeIndex] ?? ""},${level},${figure(memberships[modeIndex])},${unfamiliar ? 1 : 0}`;
    const measures = `${figure(motion.speed)},${figure(motion.lateral)},${figure(motion.longitudinal)}`;
    return `${csvNumber(roundTo(motion.time, 3))},${verdict},${motion.bendSource ?? ""},${measures}\n`;
  };
}

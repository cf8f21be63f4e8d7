import type { Command } from "commander";
import { type Assessment, isAssessment } from "../../classify/assessment.js";
import type { Channel } from "../../drive/channels.js";
import { CHANNELS, present } from "../../drive/channels.js";
import type { Log } from "../../drive/log.js";
import { clockFrom } from "../../drive/log.js";
import { csvNumber, csvText } from "../../drive/native-log.js";
import { roundTo } from "../../drive/units.js";
import type { Feature } from "../../model/features.js";
import { isSignal, writeFeatures } from "../../model/features.js";
import type { Model } from "../../model/model.js";
import { type JudgingFlags, judgeLog, settingsFrom, withJudgingFlags } from "../judging-flags.js";
import { printInStep } from "../output.js";
import { LOG_HELP, openLogWith } from "../reading-flags.js";

const HEADER =
  "time_s,mode,level,membership,unfamiliar,bends_watched_by,speed_kmh,lateral_mps2,longitudinal_mps2,throttle_pct,steering_deg,clock_time";
const IN_HEADER: readonly Feature[] = ["speed", "lateral", "longitudinal", "throttle", "steering"];

interface Flags extends JudgingFlags {
  memberships?: boolean;
}

export function addClassify(program: Command): void {
  withJudgingFlags(program.command("classify"))
    .description("print each sample's mode and level, as CSV")
    .argument("<log>", LOG_HELP)
    .option("--memberships", "add a column for each mode, with how much the sample belongs to it")
    .addHelpText("after", "\nExample:\n  modewatch classify drive.csv --model my-car.json > modes.csv")
    .action(async (path: string, flags: Flags) => {
      const settings = await settingsFrom(flags);
      const log = await openLogWith(path, flags);
      const { features, modes } = settings.model;
      const further = features.filter((feature) => !IN_HEADER.includes(feature));
      const formatRow = rowFormatter(settings.model, further, flags.memberships === true, log);
      const shown = flags.memberships ? modes.map(({ name }) => `membership: ${name}`) : [];
      let header = `${[HEADER, ...[...further.map(columnOf), ...shown].map(csvText), "speed_limit_kmh"]}\n`;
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

const columnOf = (feature: Feature) =>
  feature === "rise" ? "rise_mps3" : isSignal(feature) ? feature : CHANNELS[feature as Channel].column;

function rowFormatter(
  { modes }: Model,
  further: Feature[],
  showsAll: boolean,
  log: Log,
): (assessment: Assessment) => string {
  const names = modes.map(({ name }) => csvText(name));
  const figure = (value: number | undefined, decimals = 2) => csvNumber(value && roundTo(value, decimals));
  const values = new Float64Array(further.length);
  let clock: ((seconds: number) => string | undefined) | undefined;
  return ({ motion, modeIndex, level, memberships, unfamiliar, speedLimit }) => {
    clock ??= clockFrom(log.facts?.started);
    const verdict = `${names[modeIndex] ?? ""},${level},${figure(memberships[modeIndex])},${unfamiliar ? 1 : 0}`;
    const measures = `${figure(motion.speed)},${figure(motion.lateral)},${figure(motion.longitudinal)}`;
    let rest = `${figure(motion.throttle)},${figure(motion.steering)},${clock(motion.time) ?? ""}`;
    writeFeatures(motion, further, values);
    for (let at = 0; at < values.length; at++) rest += `,${figure(present(values[at]), 3)}`;
    for (let mode = 0; showsAll && mode < modes.length; mode++) rest += `,${figure(memberships[mode], 3)}`;
    return `${csvNumber(roundTo(motion.time, 3))},${verdict},${motion.bendSource ?? ""},${measures},${rest},${figure(speedLimit, 1)}\n`;
  };
}

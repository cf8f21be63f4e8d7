import type { Motion } from "../drive/motion.js";
import { writeFeatures } from "../model/features.js";
import { MEASURED_LATERAL, type MotionTable, ROW_SECONDS, ROW_WIDTH, SIGNED_STEERING } from "./table.js";

/** Starts a trip in a table, and gives what adds its Motion, as a row every `ROW_SECONDS`. Gaps add nothing. */
export function resampleInto(table: MotionTable): (motion: Motion) => void {
  const row = new Float64Array(ROW_WIDTH);
  let nextTime: number | undefined;
  table.tripStarts.push(table.count);

  return (motion) => {
    if (motion.afterGap || motion.speed === undefined) nextTime = undefined;
    if (motion.speed === undefined) return;
    if (nextTime === undefined) {
      table.breaks.add(table.count);
      nextTime = motion.time;
    }
    if (motion.time < nextTime) return;

    writeFeatures(motion, row);
    row[SIGNED_STEERING] = motion.steering ?? Number.NaN;
    row[MEASURED_LATERAL] = motion.measuredLateral ?? Number.NaN;
    for (; nextTime <= motion.time; nextTime += ROW_SECONDS) table.append(row);
  };
}

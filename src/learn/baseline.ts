import { roundTo } from "../drive/units.js";
import { Densities, distanceFromSafe, JOINING_SECONDS, LEAST_STRAYING } from "../model/density.js";
import type { Baseline, Model } from "../model/model.js";
import type { LearningSeries } from "./table.js";
import { ROW_SECONDS } from "./table.js";

/** No drive of the model's own lies beyond the baseline for more than this share of its time. */
const STRAYING_SHARE = 0.01;
/** A log shorter than two minutes says too little of that. */
const LEAST_ROWS = 120 / ROW_SECONDS;
const EVERY_ROW = 2;

/** How far a model's own drives stray from its safe modes, so that a pupil is not blamed for as much. */
export function baselineOf(
  series: LearningSeries,
  logs: [number, number][],
  model: Pick<Model, "features" | "modes">,
): Baseline {
  const densities = new Densities(model);
  const [slots, values] = [series.slotsOf(model.features), new Float64Array(model.features.length)];
  const long = logs.filter(([start, end]) => end - start >= LEAST_ROWS);
  const drives = (long.length > 0 ? long : logs).map(([start, end]) =>
    new Float64Array(Math.ceil((end - start) / EVERY_ROW)).map((_, at) => {
      series.read(start + EVERY_ROW * at, slots, values);
      densities.take(values);
      return distanceFromSafe(densities, model.modes);
    }),
  );
  const reaches = drives.map((own) => own.toSorted()[Math.floor((1 - STRAYING_SHARE) * own.length)]);
  const distance = roundTo(Math.max(LEAST_STRAYING, ...reaches.filter(Number.isFinite)), 1);
  const shares = drives.map((own) => shareBeyond(own, distance));
  return { distance, share: roundTo(Math.max(0, ...shares), 4) };
}

/** As a report counts it, with the short pauses between stretches. */
function shareBeyond(reaches: Float64Array, distance: number): number {
  let [count, last] = [0, -Infinity];
  reaches.forEach((reach, at) => {
    if (reach <= distance || reach === Infinity) return;
    count += (at - last - 1) * EVERY_ROW * ROW_SECONDS <= JOINING_SECONDS ? at - last : 1;
    last = at;
  });
  return count / (reaches.length || 1);
}

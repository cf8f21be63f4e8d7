import { Moments } from "../cluster/mixture/moments.js";
import { clamp, roundTo } from "../drive/units.js";
import { type Draw, isDrivenByBattery } from "../model/electric.js";
import { IDLING_SPEED, ROTATING_MASS, specificPower } from "../model/fuel.js";
import type { LearningSeries } from "./table.js";
import { speedAt, wheelPowers } from "./work.js";

/** No vehicle has a greater figure in its draw. */
const MOST = 100;
const [SPEED, GAIN, GIVEN] = [0, 1, 2];

/** Fits an electric car's draw to the drives that its battery drove. Undefined if there are none, or any burned fuel. */
export function fitDraw(series: LearningSeries): Draw | undefined {
  if (!series.has("power")) return undefined;
  if ((["fuel", "airflow"] as const).some((name) => series.column(name).some((rate) => rate > 0))) return undefined;
  const moments = new Moments([SPEED, GAIN, GIVEN]);
  const row = new Float64Array(3);
  for (const [start, end] of series.logs()) {
    const [wheels, battery] = [wheelPowers(series, start, end), series.column("power").subarray(start, end)];
    if (!isDrivenByBattery(wheels, battery)) continue;
    wheels.forEach((power, at) => {
      const speed = speedAt(series, start + at);
      // A standing car whose battery takes is being charged.
      if (Number.isNaN(power + battery[at]) || (speed < IDLING_SPEED && battery[at] < 0)) return;
      row.set([speed, (power - specificPower(speed, 0)) / ROTATING_MASS, battery[at]]);
      moments.add(row, 0, 1);
    });
  }
  if (!(moments.mean(SPEED) > 0)) return undefined;

  // Over whole trips the speed and its gain are unrelated, so each has a slope of its own.
  const slopeOf = (term: number) => moments.covariance(term, GIVEN) / (moments.covariance(term, term) || Infinity);
  const kept = (value: number, most = MOST) => roundTo(clamp(value, 0, Math.min(most, MOST)), 4);
  const perGain = kept(slopeOf(GAIN));
  const rest = moments.mean(GIVEN) - perGain * moments.mean(GAIN);
  const base = kept(rest - slopeOf(SPEED) * moments.mean(SPEED), rest / 2);
  // The total is what a report needs right, so the speed takes up exactly the rest.
  return { base, perSpeed: kept((rest - base) / moments.mean(SPEED)), perGain };
}

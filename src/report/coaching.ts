import { maxIndex } from "d3-array";
import { roundTo } from "../drive/units.js";
import type { Used } from "../trip/energy.js";
import type { Burdens, Habit, ScoreName, Tip } from "../trip/summary.js";
import { ELECTRIC_ADVICE, HABITS, SCORE_NAMES } from "../trip/summary.js";
import { lossesOf, overallOf, scoreOf, total } from "./habits.js";

const TIPS = 3;
const MOMENTS = 3;
/** A moment is judged over this many seconds, and two are at least this many apart. */
const MOMENT_SECONDS = 20;
const APART_SECONDS = 60;

type BySecond = Partial<Record<Habit, Float64Array>>;

export function coach(
  burdens: Record<ScoreName, Burdens>,
  demerits: BySecond,
  waste: BySecond,
  times: Float64Array,
  unit: keyof Used,
): Tip[] {
  const gainsOf = (habit: Habit) =>
    Object.fromEntries(
      SCORE_NAMES.map((name) => [name, Math.round(scoreOf({ ...burdens[name], [habit]: 0 }) - scoreOf(burdens[name]))]),
    ) as Tip["points"];
  // Ranked by points lost, as a low score gains little from mending any one habit alone.
  const costOf = (habit: Habit) => overallOf((name) => lossesOf(burdens[name])[habit] ?? 0);
  return (Object.keys(HABITS) as Habit[])
    .map((habit) => ({ habit, points: gainsOf(habit) }))
    .filter(({ points }) => total(Object.values(points)) > 0)
    .sort((a, b) => costOf(b.habit) - costOf(a.habit))
    .slice(0, TIPS)
    .map(({ habit, points }) => ({
      habit,
      advice: (unit === "kWh" && ELECTRIC_ADVICE[habit]) || HABITS[habit].advice,
      moments: peaksOf(total(demerits[habit] ?? []) > 0 ? demerits[habit] : waste[habit]).map((at) =>
        Math.round(times[at]),
      ),
      points,
      [unit]: roundTo(Math.max(0, total(waste[habit] ?? [])), 2),
    }));
}

/** The seconds at which a cost was at its worst. */
function peaksOf(costs: Float64Array = new Float64Array(0)): number[] {
  const sums = new Float64Array(costs.length);
  for (let at = costs.length - 1, sum = 0; at >= 0; at--) {
    sum += costs[at] - (at + MOMENT_SECONDS < costs.length ? costs[at + MOMENT_SECONDS] : 0);
    sums[at] = sum;
  }
  const peaks: number[] = [];
  for (let start = maxIndex(sums); peaks.length < MOMENTS && sums[start] > 1e-9; start = maxIndex(sums)) {
    peaks.push(start + maxIndex(costs.subarray(start, start + MOMENT_SECONDS)));
    sums.fill(0, Math.max(0, start - APART_SECONDS), start + APART_SECONDS);
  }
  return peaks.sort((a, b) => a - b);
}

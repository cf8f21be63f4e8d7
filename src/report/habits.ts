import type { Burdens, ScoreName } from "../trip/summary.js";

export function total(values: Iterable<number | undefined>): number {
  let sum = 0;
  for (const value of values) sum += value ?? 0;
  return sum;
}

/** A safety point is worth as much as one of economy and one of ecology together. */
export function overallOf(pointsOf: (name: ScoreName) => number): number {
  return (2 * pointsOf("safety") + pointsOf("economy") + pointsOf("ecology")) / 4;
}

export function scoreOf(burdens: Burdens): number {
  return 100 / (1 + total(Object.values(burdens)));
}

/** The lost points, shared among the habits by their burden. */
export function lossesOf(burdens: Burdens): Burdens {
  const pointsEach = (100 - scoreOf(burdens)) / (total(Object.values(burdens)) || 1);
  return Object.fromEntries(Object.entries(burdens).map(([habit, burden]) => [habit, burden * pointsEach]));
}

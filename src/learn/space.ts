import { centroidsOf } from "../cluster/clustering.js";
import type { Gaussian } from "../cluster/mixture/gaussian.js";
import { Moments } from "../cluster/mixture/moments.js";
import type { Points } from "../cluster/points.js";
import { countOf } from "../cluster/points.js";
import type { Feature } from "../model/features.js";
import { definitionOf } from "../model/features.js";
import type { Driving } from "./gather.js";
import type { LearningSeries } from "./table.js";
import { SLOT } from "./table.js";

/** A feature that hardly varies is not blown up beyond this many of its least spreads. */
const LEAST_SCALE = 1.5;

/** Speed changes slowly, and so makes steady modes. The lateral load has `rise` to speak for it too. Any other counts 1. */
const WEIGHTS = new Map<Feature, number>([
  ["speed", 1.7],
  ["throttle", 1.15],
  ["lateral", 0.8],
  // Its spread is that of parking, beside which no corner would show.
  ["steering", 4],
]);
/** Distances are stated for this many features, and grow with more. */
const USUAL_DIMENSION = 5;

/** Where rows are clustered: each feature from its mean, in units of its scale. */
export interface Space {
  features: readonly Feature[];
  /** Of all the driving. It stands in for a feature that none of a mode's members had. */
  overall: Gaussian;
  scales: number[];
  leastSpreads: number[];
}

/** Rows that are nearly alike, pooled as weighted points. */
export interface Cells extends Required<Points> {
  /** For each of the rows, its cell. */
  cellOf: Int32Array;
}

export function spaceOf(features: readonly Feature[], moments: Moments): Space {
  const leastSpreads = features.map(
    (feature, at) => definitionOf(feature).leastSpread || Math.sqrt(Math.max(0, moments.covariance(at, at))) / 5 || 1,
  );
  const overall = moments.gaussian(leastSpreads.map((spread) => LEAST_SCALE * spread));
  const crowding = Math.sqrt(Math.max(1, features.length / USUAL_DIMENSION));
  const scales = features.map(
    (feature, at) => (crowding * Math.sqrt(overall.covariance[at][at])) / (WEIGHTS.get(feature) ?? 1),
  );
  return { features, overall, leastSpreads, scales };
}

export function spaceOfDriving({ series, features }: Driving): Space {
  const [slots, values] = [series.slotsOf(features), new Float64Array(features.length)];
  const moments = new Moments([...features.keys()]);
  for (let row = 0; row < series.length; row++) {
    series.read(row, slots, values);
    moments.add(values, 0, 1);
  }
  return spaceOf(features, moments);
}

/** A missing value takes its feature's mean, where it pulls towards no cluster. */
export function pointsOf(series: LearningSeries, rows: ArrayLike<number>, space: Space): Points {
  const { features, overall, scales } = space;
  const dimension = features.length;
  const data = new Float64Array(rows.length * dimension);
  series.slotsOf(features).forEach((slot, axis) => {
    const [mean, scale] = [overall.mean[axis], scales[axis]];
    for (let point = 0; point < rows.length; point++)
      data[point * dimension + axis] = (series.at(rows[point], slot) - mean) / scale || 0;
  });
  fillInPedal(series, rows, space, data);
  return { data, dimension };
}

/** Drives with a dead pedal would split every cluster in two, so theirs is taken as what their speed and its slope need. */
function fillInPedal(
  series: LearningSeries,
  rows: ArrayLike<number>,
  { features, overall, scales }: Space,
  data: Float64Array,
): void {
  const [pedal, speed, slope] = ["throttle", "speed", "longitudinal"].map((feature) => features.indexOf(feature));
  if (Math.min(pedal, speed, slope) < 0) return;
  const { covariance } = overall;
  const [bySpeed, bySlope] = [speed, slope].map(
    (at) => (covariance[pedal][at] / covariance[at][at]) * (scales[at] / scales[pedal]),
  );
  for (let point = 0, at = 0; point < rows.length; point++, at += features.length)
    if (Number.isNaN(series.at(rows[point], SLOT.throttle)))
      data[at + pedal] = bySpeed * data[at + speed] + bySlope * data[at + slope];
}

/** Pools points in a grid of cubes with sides of `side`. */
export function poolInCells(points: Points, side: number): Cells {
  const { data, dimension } = points;
  const cellOf = new Int32Array(countOf(points));
  const numbers = new Map<number, number>();
  for (let point = 0; point < cellOf.length; point++) {
    // Square roots of primes have no common measure, so two cells all but never add up to the same key.
    let key = 0;
    for (let axis = 0; axis < dimension; axis++) key += Math.round(data[point * dimension + axis] / side) * ROOTS[axis];
    const cell = numbers.get(key) ?? numbers.size;
    if (cell === numbers.size) numbers.set(key, cell);
    cellOf[point] = cell;
  }
  return { ...centroidsOf(points, cellOf, numbers.size), cellOf };
}

const ROOTS = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53].map(Math.sqrt);

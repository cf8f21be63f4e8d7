import type { Steps } from "../clustering.js";
import { countOf, squaredDistance, weightOf } from "../points.js";
import type { Assigner, Totals } from "./assigner.js";

/** Sums taken in another order differ by about this share, so a smaller move is no move. */
const ROUNDING = 1e-13;

export interface Fit {
  centres: Float64Array;
  /** The weight of each centre's points. */
  weights: Float64Array;
}

/** Assigns all points, moves all centres, and repeats until nothing moves. */
export function* lloyd(assigner: Assigner, start: Float64Array, maxRounds: number, run = 0): Steps<Fit> {
  const { dimension } = assigner.points;
  let centres = start;
  assigner.restart?.();
  yield { run, round: 0, centres: { data: centres, dimension } };
  for (let round = 1; ; round++) {
    const totals = assigner.totals(centres);
    if (totals.weights.includes(0)) refillEmptyClusters(assigner, centres, totals);
    const moved = totals.sums.map((sum, at) => sum / totals.weights[Math.floor(at / dimension)]);
    if (hasSettled(centres, moved)) return { centres, weights: totals.weights };
    centres = moved;
    yield { run, round, centres: { data: centres, dimension } };
    if (round >= maxRounds) return { centres, weights: totals.weights };
  }
}

function hasSettled(before: Float64Array, after: Float64Array): boolean {
  return after.every((value, at) => Math.abs(value - before[at]) <= ROUNDING * Math.abs(value));
}

/** Moves the point that adds most to the SSE into each empty cluster, without emptying another. */
function refillEmptyClusters(assigner: Assigner, centres: Float64Array, { sums, weights }: Totals): void {
  const { data, dimension } = assigner.points;
  const labels = assigner.labels(centres);
  const sizes = new Int32Array(weights.length);
  const errors = new Float64Array(countOf(assigner.points));
  labels.forEach((label, point) => {
    sizes[label]++;
    errors[point] = squaredDistance(data, point * dimension, centres, label * dimension, dimension);
  });

  for (let empty = weights.indexOf(0); empty >= 0; empty = weights.indexOf(0)) {
    let worst = -1;
    for (let point = 0; point < errors.length; point++) {
      if (sizes[labels[point]] > 1 && (worst < 0 || errors[point] > errors[worst])) worst = point;
    }
    const donor = labels[worst];
    const weight = weightOf(assigner.points, worst);
    for (let axis = 0; axis < dimension; axis++) {
      sums[empty * dimension + axis] = weight * data[worst * dimension + axis];
      sums[donor * dimension + axis] -= weight * data[worst * dimension + axis];
    }
    weights[empty] = weight;
    weights[donor] -= weight;
    sizes[donor]--;
    labels[worst] = empty;
  }
}

/**
 * The weighted squared spread of the centres about their mean. It and the SSE add up to a constant,
 * so it ranks fits without a pass over the points.
 */
export function explainedSpread({ centres, weights }: Fit): number {
  const dimension = centres.length / weights.length;
  const total = weights.reduce((sum, weight) => sum + weight);
  const mean = new Float64Array(dimension);
  centres.forEach((value, at) => {
    mean[at % dimension] += (value * weights[Math.floor(at / dimension)]) / total;
  });
  return weights.reduce(
    (sum, weight, centre) => sum + weight * squaredDistance(centres, centre * dimension, mean, 0, dimension),
    0,
  );
}

import { countOf, type Points, squaredDistance } from "./points.js";

/** The label of a point that belongs to no cluster. */
export const NOISE = -1;

/** What every method gives. */
export interface Clustering {
  /** Each point's cluster, from 0, or `NOISE`. */
  labels: Int32Array;
  /** One for each cluster. */
  centres: Points;
  /** The sum of squared distances from the points to their centres; noise adds nothing. */
  sse: number;
}

/** The state of an iterative method after one round. */
export interface Step {
  /** Which attempt this is, from 0, where a method makes several. */
  run: number;
  /** From 0, which is the start. */
  round: number;
  centres: Points;
}

/** A method that can be followed round by round. Running it to its end gives the result. */
export type Steps<Result> = Generator<Step, Result, void>;

export function runToEnd<Result>(steps: Generator<unknown, Result, void>): Result {
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
  }
}

export function sumOfSquaredErrors(points: Points, labels: Int32Array, centres: Float64Array): number {
  const { data, dimension, weights } = points;
  let sum = 0;
  for (let point = 0, count = countOf(points); point < count; point++) {
    if (labels[point] === NOISE) continue;
    const error = squaredDistance(data, point * dimension, centres, labels[point] * dimension, dimension);
    sum += weights ? weights[point] * error : error;
  }
  return sum;
}

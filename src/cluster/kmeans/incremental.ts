import { type Clustering, nearestCentre, runToEnd, type Steps } from "../clustering.js";
import { checkWhole, countOf, type Points, weightOf } from "../points.js";
import { settleK } from "./choose-k.js";
import { assignerFor, bestFit, type FitOptions, givenCentres, labelPoints } from "./fit.js";

export type IncrementalOptions = Omit<FitOptions, "restarts">;

export function incrementalKMeans(points: Points, options: IncrementalOptions = {}): Clustering {
  return runToEnd(incrementalKMeansSteps(points, options));
}

/** MacQueen's k-means: centres move after each point, and passes repeat until no point changes cluster. */
export function* incrementalKMeansSteps(points: Points, options: IncrementalOptions = {}): Steps<Clustering> {
  const { init, seed, maxRounds = 100 } = options;
  const { dimension } = points;
  const k = settleK(points, { seed, k: options.k ?? (typeof init === "object" ? countOf(init) : undefined) });
  checkWhole("maxRounds", maxRounds, 1);
  const assigner = assignerFor(points);
  const centres =
    typeof init === "object"
      ? givenCentres(points, init, k)
      : runToEnd(bestFit(assigner, { k, init, seed, restarts: 3, maxRounds: 1 })).centres.slice();

  const state = {
    centres,
    labels: new Int32Array(countOf(points)).fill(-1),
    weights: new Float64Array(k),
    sizes: new Int32Array(k),
  };
  for (let round = 0; ; round++) {
    yield { run: 0, round, centres: { data: centres.slice(), dimension } };
    if (round >= maxRounds || !makePass(points, state)) return labelPoints(assigner, centres);
  }
}

interface State {
  centres: Float64Array;
  labels: Int32Array;
  weights: Float64Array;
  sizes: Int32Array;
}

/** Tells whether any point moved. */
function makePass(points: Points, state: State): boolean {
  const { labels, sizes } = state;
  let moved = false;
  for (let point = 0; point < labels.length; point++) {
    const from = labels[point];
    const to = nearestCentre(points.data, point * points.dimension, state.centres, points.dimension);
    if (to === from || (from >= 0 && sizes[from] === 1)) continue;
    if (from >= 0) shiftCentre(points, point, state, from, -1);
    shiftCentre(points, point, state, to, 1);
    labels[point] = to;
    moved = true;
  }
  return moved;
}

function shiftCentre(points: Points, point: number, state: State, centre: number, sign: number): void {
  const { data, dimension } = points;
  const { centres, weights, sizes } = state;
  sizes[centre] += sign;
  weights[centre] += sign * weightOf(points, point);
  const share = (sign * weightOf(points, point)) / weights[centre];
  for (let axis = 0; axis < dimension; axis++) {
    centres[centre * dimension + axis] += share * (data[point * dimension + axis] - centres[centre * dimension + axis]);
  }
}

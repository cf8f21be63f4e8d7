import { type Clustering, runToEnd, type Steps } from "../clustering.js";
import { checkClusterCount, countDistinct } from "../duplicates.js";
import { checkPoints, countOf, type Points, squaredDistance } from "../points.js";
import { assignerFor, bestFit, labelPoints } from "./fit.js";

export interface ChooseKOptions {
  /** The range of k to try; 2 to 10 by default. */
  leastK?: number;
  mostK?: number;
  restarts?: number;
  seed?: number;
}

/** Enough points to tell two silhouettes apart. */
const JUDGED_POINTS = 10_000;

/** k-means for each k on one shared tree. Keeps the k whose points lie most clearly nearest to their own centre. */
export function* chooseKSteps(points: Points, options: ChooseKOptions = {}): Steps<Clustering> {
  const { leastK = 2, mostK = 10, restarts, seed } = options;
  checkPoints(points);
  const assigner = assignerFor(points);
  const lastK = countDistinct(points, mostK);
  let best: Float64Array = new Float64Array(0);
  let clearest = -Infinity;
  for (let k = Math.min(leastK, lastK); k <= lastK; k++) {
    const { centres } = yield* bestFit(assigner, { k, restarts, seed });
    const clarity = centroidSilhouette(points, centres);
    if (clarity > clearest) [best, clearest] = [centres, clarity];
  }
  return labelPoints(assigner, best);
}

/** The k to use where none is given: the clearest from 2 to 10, on a sketch of the points. */
export function suggestK(points: Points, seed?: number): number {
  checkPoints(points);
  return countOf(runToEnd(chooseKSteps(assignerFor(points).sketch(), { restarts: 3, seed })).centres);
}

/** A valid k for these points: the one given, or else the one suggested. */
export function settleK(points: Points, { k, seed }: { k?: number; seed?: number }): number {
  checkPoints(points);
  if (k === undefined) return suggestK(points, seed);
  checkClusterCount(points, k);
  return k;
}

/** The silhouette with distances to centres in place of mean distances to points, which makes it linear in time. */
function centroidSilhouette(points: Points, centres: Float64Array): number {
  const { data, dimension, weights } = points;
  const stride = Math.ceil(countOf(points) / JUDGED_POINTS);
  let sum = 0;
  let total = 0;
  for (let point = 0; point < countOf(points); point += stride) {
    let own = Infinity;
    let next = Infinity;
    for (let at = 0; at < centres.length; at += dimension) {
      const distance = squaredDistance(data, point * dimension, centres, at, dimension);
      next = Math.min(next, Math.max(own, distance));
      own = Math.min(own, distance);
    }
    const weight = weights?.[point] ?? 1;
    if (next > 0) sum += weight * (1 - Math.sqrt(own / next));
    total += weight;
  }
  return sum / total;
}

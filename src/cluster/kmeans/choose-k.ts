import type { Clustering, Steps } from "../clustering.js";
import { checkPoints, countDistinct, countOf, type Points, squaredDistance } from "../points.js";
import { assignerFor, bestFit, labelPoints } from "./kmeans.js";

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

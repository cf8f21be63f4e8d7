import { type Clustering, runToEnd, type Steps, sumOfSquaredErrors } from "../clustering.js";
import { ClusterError, checkClusterCount, checkPoints, checkWhole, countOf, type Points } from "../points.js";
import { seededRandom } from "../random.js";
import type { Assigner } from "./assigner.js";
import { FilteringAssigner } from "./filtering.js";
import { explainedSpread, type Fit, lloyd } from "./lloyd.js";
import { plusPlusStart } from "./starts.js";

export interface KMeansOptions {
  /** Needed unless `init` gives the centres. */
  k?: number;
  /** The starting centres. Without them, k-means++ chooses. */
  init?: Points;
  /** How many runs to make, of which the one with the least SSE is kept. 10 by default. */
  restarts?: number;
  /** 300 by default. */
  maxRounds?: number;
  seed?: number;
}

export function kmeans(points: Points, options: KMeansOptions): Clustering {
  return runToEnd(kmeansSteps(points, options));
}

export function* kmeansSteps(points: Points, options: KMeansOptions): Steps<Clustering> {
  checkPoints(points);
  const assigner = assignerFor(points);
  return labelPoints(assigner, (yield* bestFit(assigner, options)).centres);
}

export function assignerFor(points: Points): Assigner {
  return new FilteringAssigner(points);
}

export function* bestFit(assigner: Assigner, options: KMeansOptions): Steps<Fit> {
  const { points } = assigner;
  const { init, restarts = 10, maxRounds = 300, seed } = options;
  const k = options.k ?? (init ? countOf(init) : Number.NaN);
  checkClusterCount(points, k);
  checkWhole("restarts", restarts, 1);
  checkWhole("maxRounds", maxRounds, 1);
  if (init) {
    checkPoints(init);
    if (init.dimension !== points.dimension || countOf(init) !== k) {
      throw new ClusterError(`the starting centres must be ${k} points of dimension ${points.dimension}`);
    }
    return yield* lloyd(assigner, init.data.slice(), maxRounds);
  }

  const random = seededRandom(seed);
  const sketch = assigner.sketch();
  const candidates = countOf(sketch) >= 4 * k ? sketch : points;
  let best = yield* lloyd(assigner, plusPlusStart(candidates, k, random), maxRounds);
  for (let run = 1; run < restarts; run++) {
    const fit = yield* lloyd(assigner, plusPlusStart(candidates, k, random), maxRounds, run);
    if (explainedSpread(fit) > explainedSpread(best)) best = fit;
  }
  return best;
}

export function labelPoints(assigner: Assigner, centres: Float64Array): Clustering {
  const { points } = assigner;
  const labels = assigner.labels(centres);
  const sse = sumOfSquaredErrors(points, labels, centres);
  return { labels, centres: { data: centres, dimension: points.dimension }, sse };
}

import { type Clustering, runToEnd, type Steps } from "../clustering.js";
import { checkPoints, type Points } from "../points.js";
import { suggestK } from "./choose-k.js";
import { assignerFor, bestFit, type FitOptions, labelPoints } from "./fit.js";
import { splitAndMerge } from "./split-merge.js";

export interface KMeansOptions extends FitOptions {
  /** Afterwards, split the worst cluster and merge the closest pair, for as long as that lowers the SSE. */
  refine?: boolean;
}

export function kmeans(points: Points, options: KMeansOptions = {}): Clustering {
  return runToEnd(kmeansSteps(points, options));
}

export function* kmeansSteps(points: Points, options: KMeansOptions = {}): Steps<Clustering> {
  checkPoints(points);
  const k = options.k ?? (typeof options.init === "object" ? undefined : suggestK(points, options.seed));
  const assigner = assignerFor(points);
  const fit = yield* bestFit(assigner, { ...options, k });
  const { centres } = options.refine ? yield* splitAndMerge(assigner, fit, options) : fit;
  return labelPoints(assigner, centres);
}

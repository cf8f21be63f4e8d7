import { type Clustering, fromLabels, NOISE, renumber } from "./clustering.js";
import { countOf, type Points, squaredDistance, weightOf } from "./points.js";

export interface PruneOptions {
  /** A point is an outlier if it is this many times its cluster's root-mean-square distance from the centre. */
  outlierDistance?: number;
  /** A cluster with less than this share of the weight is tiny. */
  minShare?: number;
}

/** Turns the outliers and the tiny clusters of any clustering into noise. */
export function prune(points: Points, clustering: Clustering, options: PruneOptions = {}): Clustering {
  const { outlierDistance = 4, minShare = 0 } = options;
  const { data, dimension } = points;
  const { labels, centres } = clustering;
  const errors = new Float64Array(labels.length);
  const sums = new Float64Array(countOf(centres));
  const weights = new Float64Array(countOf(centres));
  let total = 0;
  for (let point = 0; point < labels.length; point++) {
    const label = labels[point];
    total += weightOf(points, point);
    if (label === NOISE) continue;
    errors[point] = squaredDistance(data, point * dimension, centres.data, label * dimension, dimension);
    sums[label] += weightOf(points, point) * errors[point];
    weights[label] += weightOf(points, point);
  }
  const furthest = sums.map((sum, label) =>
    weights[label] < minShare * total ? -1 : (outlierDistance ** 2 * sum) / weights[label],
  );
  const kept = labels.map((label, point) => (label === NOISE || errors[point] > furthest[label] ? NOISE : label));
  return fromLabels(points, kept, renumber(kept, weights.length));
}

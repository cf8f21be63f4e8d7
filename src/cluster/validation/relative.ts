// Measures that compare clusterings with each other.

import { ClusterError } from "../cluster-error.js";
import type { Clustering } from "../clustering.js";
import { countDistinct } from "../duplicates.js";
import { buildKdTree } from "../kd-tree.js";
import { kmeans } from "../kmeans/kmeans.js";
import { checkPoints, countOf, type Points, pick } from "../points.js";
import { sampleIndices, seededRandom } from "../random.js";
import { share, type TeamOptions } from "../team.js";
import { NeighbourSearch } from "../tree-search.js";
import { bic, calinskiHarabasz, daviesBouldin, silhouette } from "./internal.js";
import { adjustedRandIndex } from "./rand-index.js";

export interface SweepOptions extends TeamOptions {
  /** 2 to 10 by default. */
  leastK?: number;
  mostK?: number;
  /** k-means by default. */
  method?: (points: Points, k: number) => Clustering;
  seed?: number;
}

export interface Measures {
  k: number;
  sse: number;
  silhouette: number;
  daviesBouldin: number;
  calinskiHarabasz: number;
  bic: number;
}

export function measure(points: Points, { labels, centres, sse }: Clustering, seed?: number): Measures {
  return {
    k: countOf(centres),
    sse,
    silhouette: silhouette(points, labels, { seed }),
    daviesBouldin: daviesBouldin(points, labels),
    calinskiHarabasz: calinskiHarabasz(points, labels),
    bic: bic(points, labels),
  };
}

/** Every internal measure, for each k. */
export function sweepK(points: Points, options: SweepOptions = {}): Measures[] {
  const { leastK = 2, mostK = 10, seed, team, method = (same, k) => kmeans(same, { k, seed }) } = options;
  checkPoints(points);
  const lastK = countDistinct(points, mostK);
  // The largest k takes longest, so it goes first.
  const measureOne = (part: number) => measure(points, method(points, lastK - part), seed);
  return share(team, Math.max(0, lastK - leastK + 1), measureOne, true).reverse();
}

export interface StabilityOptions {
  /** Each half takes whole runs of this many points, for data in which neighbouring rows are alike. 1 by default. */
  run?: number;
  seed?: number;
}

const JUDGED_POINTS = 3000;

/** Clusters two random halves apart, lets each label the same points by its nearest, and gives their adjusted Rand index. */
export function stability(
  points: Points,
  method: (half: Points) => Clustering,
  { run = 1, seed }: StabilityOptions = {},
): number {
  checkPoints(points);
  const count = countOf(points);
  if (count < 2 * run) throw new ClusterError("there are too few points to halve");
  const random = seededRandom(seed);
  const runs = Math.ceil(count / run);
  const halves: number[][] = [[], []];
  const ranks = sampleIndices(random, runs, runs);
  for (let point = 0; point < count; point++) halves[ranks[Math.floor(point / run)] % 2].push(point);
  const judged = sampleIndices(random, count, JUDGED_POINTS);
  const [first, second] = halves.map((rows) => {
    const half = pick(points, rows);
    const { labels } = method(half);
    const search = new NeighbourSearch(buildKdTree({ ...half, weights: undefined }, 16), 1);
    return judged.map((point) => labels[search.nearestTo(points, point)]);
  });
  return adjustedRandIndex(first, second);
}

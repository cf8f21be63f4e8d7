// Everyday driving: the clusters in which the time is spent.

import type { Clustering } from "../cluster/clustering.js";
import { NOISE } from "../cluster/clustering.js";
import { kmeans } from "../cluster/kmeans/kmeans.js";
import { takes } from "../cluster/parameters.js";
import type { Points } from "../cluster/points.js";
import { countOf, squaredDistance } from "../cluster/points.js";
import { calinskiHarabasz } from "../cluster/validation/internal.js";
import type { Method } from "./method.js";
import { clusterDriving } from "./method.js";
import type { OnProgress } from "./progress.js";
import { poolInCells } from "./space.js";

/** There are modes enough once no feature varies within them by more than this, in squared scales; or else at this many. */
const MOST_LEFT = 0.5;
const ENOUGH_COMMON = 8;
const MOST_COMMON = 14;
const CELL = 0.25;
/** The number of modes is sought on coarser cells. */
const COARSE_CELL = 0.6;
/** A row that is more scales than this from its cluster's centre is rare driving. */
const FAR = 2;

/** Clusters the rows by any method. Those that lie `far` from every cluster, or that the method calls noise, get `NOISE`. */
export function clusterCommon(points: Points, method: Method, onProgress?: OnProgress, far = FAR): Clustering {
  const { cellOf, ...cells } = poolInCells(points, CELL);
  const isCounted = method.k === undefined && takes(method.algorithm, "k") && !Array.isArray(method.init);
  const k = isCounted ? countModes(cells, method.seed) : method.k;
  const { labels, centres, sse } = clusterDriving(cells, { ...method, k }, isCounted, onProgress);
  const { data, dimension } = cells;
  const near = labels.map((label, cell) =>
    label !== NOISE && squaredDistance(data, cell * dimension, centres.data, label * dimension, dimension) <= far ** 2
      ? label
      : NOISE,
  );
  return { labels: cellOf.map((cell) => near[cell]), centres, sse };
}

/**
 * The fewest clusters that tell most of every feature. Where the driving falls into distinct ways, more than that
 * are clearer by the Calinski-Harabasz index, and are taken.
 */
function countModes(cells: Points, seed: number | undefined): number {
  const { cellOf: _, ...coarse } = poolInCells(cells, countOf(cells) > 2000 ? COARSE_CELL : CELL);
  const most = Math.min(MOST_COMMON, countOf(coarse));
  let best = { k: most, clarity: -Infinity };
  for (let k = 2; k <= most && k <= best.k + 2; k++) {
    const clustering = kmeans(coarse, { k, restarts: 3, seed });
    if (k < ENOUGH_COMMON && best.clarity === -Infinity && mostLeftIn(coarse, clustering) > MOST_LEFT) continue;
    const clarity = calinskiHarabasz(coarse, clustering.labels);
    if (clarity > best.clarity) best = { k, clarity };
  }
  return best.k;
}

/** The largest variance that any feature has within the clusters. */
function mostLeftIn({ data, dimension, weights }: Required<Points>, { labels, centres }: Clustering): number {
  const left = new Float64Array(dimension);
  labels.forEach((label, cell) => {
    for (let axis = 0; axis < dimension; axis++)
      left[axis] += weights[cell] * (data[cell * dimension + axis] - centres.data[label * dimension + axis]) ** 2;
  });
  return Math.max(...left) / weights.reduce((sum, weight) => sum + weight);
}

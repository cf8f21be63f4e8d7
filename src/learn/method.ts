import { type Clustering, centroidsOf, fromLabels, NOISE, runToEnd } from "../cluster/clustering.js";
import { dbscan } from "../cluster/density/dbscan.js";
import { kDistances } from "../cluster/density/k-distance.js";
import { isEuclidean } from "../cluster/distances.js";
import { agglomerative } from "../cluster/hierarchy/agglomerative.js";
import { cutByCount } from "../cluster/hierarchy/dendrogram.js";
import { kmeans } from "../cluster/kmeans/kmeans.js";
import { clusterSteps, type MethodOptions } from "../cluster/methods.js";
import { type Algorithm, takes } from "../cluster/parameters.js";
import { countOf, type Points, weightOf } from "../cluster/points.js";
import { prune } from "../cluster/prune.js";
import { calinskiHarabasz } from "../cluster/validation/internal.js";
import type { OnProgress } from "./progress.js";

export interface Method extends MethodOptions {
  algorithm: Algorithm;
}

const SMALL_CLUSTERS = 1500;
/** A cluster with less than this share of the driving is no mode, unless its number was asked for. */
const LEAST_SHARE = 0.02;
/** Driving is lumpy on every small scale, so a core point must have this share of it, or this many rows, around it. */
const CORE_SHARE = 0.01;
const MOST_CORE_ROWS = 200;
/** The shares of core points at which eps is tried. At the k-distance knee, all driving is one cluster. */
const CORE_QUANTILES = [0.5, 0.6, 0.7, 0.8, 0.9];
/** Keeps a mixture from spending a component on an exact value, such as a pedal at rest. */
const REGULARISATION = 0.02;
/** Not infinite, as a cluster may have no spread to multiply it by. */
const NO_OUTLIERS = 1e9;

/** The most distinct points that a method gets through in a second or two. */
function capacityOf({ algorithm, linkage = "ward", metric }: Method): number {
  if (!isEuclidean(metric)) return 2000;
  if (algorithm === "optics") return 20_000;
  if (algorithm !== "agglomerative") return Infinity;
  return linkage === "complete" || linkage === "average" ? 15_000 : 150_000;
}

/** Clusters driving by any method. A `k` that the user did not choose is only a guide, and tiny clusters become noise. */
export function clusterDriving(
  cells: Required<Points>,
  method: Method,
  isGuide: boolean,
  onProgress?: OnProgress,
): Clustering {
  const isTooLarge = countOf(cells) > capacityOf(method);
  const rows = cells.weights.reduce((sum, weight) => sum + weight);
  const minPoints = Math.ceil(Math.min(CORE_SHARE * rows, isTooLarge ? Infinity : MOST_CORE_ROWS));
  const settled = { minPoints, regularisation: REGULARISATION, ...method };
  const run = (points: Points) => runMethod(points, settled, isGuide, onProgress);
  const found = isTooLarge ? preclustered(cells, run, method.seed, onProgress) : run(cells);
  return method.k !== undefined && (!isGuide || method.algorithm === "kmeans") ? found : withoutTiny(cells, found);
}

function preclustered(
  points: Points,
  run: (points: Points) => Clustering,
  seed?: number,
  onProgress?: OnProgress,
): Clustering {
  onProgress?.({ stage: "preclustering", points: countOf(points), clusters: SMALL_CLUSTERS });
  const small = kmeans(points, { k: SMALL_CLUSTERS, init: "random", restarts: 1, maxRounds: 4, seed });
  // The last round may leave a centre with no points. It keeps its place, and a trace of weight.
  const weights = centroidsOf(points, small.labels, SMALL_CLUSTERS).weights.map((weight) => weight || 1e-9);
  const { labels, centres } = run({ ...small.centres, weights });
  return fromLabels(
    points,
    small.labels.map((label) => labels[label]),
    countOf(centres),
  );
}

function runMethod(points: Points, method: Method, isGuide: boolean, onProgress?: OnProgress): Clustering {
  if (method.algorithm === "agglomerative" && isGuide) return cutPastOutliers(points, method);
  const eps = method.eps ?? (takes(method.algorithm, "eps") ? clearestEps(points, method) : undefined);
  return runToEnd(clusterSteps(points, { ...method, eps }), ({ run, round, centres }) =>
    onProgress?.({ stage: "clustering", clusters: countOf(centres), run, round }),
  );
}

const withoutTiny = (points: Points, clustering: Clustering) =>
  prune(points, clustering, { minShare: LEAST_SHARE, outlierDistance: NO_OUTLIERS });

/** The first splits of a hierarchy often peel off outliers, so it is cut lower until enough real clusters appear. */
function cutPastOutliers(points: Points, method: Method): Clustering {
  const { dendrogram, ...first } = agglomerative(points, method);
  const wanted = countOf(first.centres);
  let best = withoutTiny(points, first);
  for (let k = wanted + 1; countOf(best.centres) < wanted && k < countOf(points) / 4; k = Math.ceil(1.5 * k)) {
    const cut = withoutTiny(points, fromLabels(points, cutByCount(dendrogram, k), k));
    if (countOf(cut.centres) > countOf(best.centres)) best = cut;
  }
  return best;
}

function clearestEps(points: Points, method: Method): number | undefined {
  const curve = kDistances(points, method);
  let best: { eps?: number; merit: number } = { merit: 0 };
  for (const eps of CORE_QUANTILES.map((share) => curve[Math.floor(share * curve.length)]).filter(
    (radius) => radius > 0,
  )) {
    const { labels } = withoutTiny(points, dbscan(points, { ...method, eps }));
    const kept = 1 - noiseShare(points, labels);
    const merit = calinskiHarabasz(points, labels) * kept ** 4;
    if (merit > best.merit) best = { eps, merit };
  }
  return best.eps;
}

export function noiseShare(points: Points, labels: Int32Array): number {
  const weighing = (isCounted: (label: number) => boolean) =>
    labels.reduce((sum, label, point) => sum + (isCounted(label) ? weightOf(points, point) : 0), 0);
  return weighing((label) => label === NOISE) / weighing(() => true);
}

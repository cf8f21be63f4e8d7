import { type Clustering, fromLabels, NOISE, renumber } from "../clustering.js";
import { isEuclidean, type PairDistance, pairDistance } from "../distances.js";
import type { Metric } from "../parameters.js";
import { countOf, type Points, weightOf } from "../points.js";
import type { TeamOptions } from "../team.js";
import { UnionFind } from "../union-find.js";
import { DensityTree } from "./density-tree.js";
import { type DensityOptions, settleEps, settleMinPoints } from "./k-distance.js";

export interface Dbscan extends Clustering {
  /** 1 for a core point. Any other point in a cluster is a border point. */
  core: Uint8Array;
  eps: number;
  minPoints: number;
}

/** As in scikit-learn, clusters are numbered by their first core point, and a border point joins the lowest. */
export function dbscan(points: Points, options: DensityOptions & TeamOptions = {}): Dbscan {
  const minPoints = settleMinPoints(points, options);
  const eps = settleEps(points, options);
  const { labels, core, count } = isEuclidean(options.metric)
    ? new DensityTree(points, eps, minPoints).label(options.team)
    : labelByPairs(points, pairDistance(points, options.metric as Metric), eps, minPoints);
  return { ...fromLabels(points, labels, count), core, eps, minPoints };
}

function labelByPairs(points: Points, distance: PairDistance, eps: number, minPoints: number) {
  const size = countOf(points);
  const forEachNeighbour = (point: number, visit: (other: number) => void) => {
    for (let other = 0; other < size; other++) if (distance(point, other) <= eps) visit(other);
  };
  const core = new Uint8Array(size);
  const sets = new UnionFind(size);
  for (let point = 0; point < size; point++) {
    const neighbours: number[] = [];
    forEachNeighbour(point, (other) => neighbours.push(other));
    core[point] = Number(neighbours.reduce((sum, other) => sum + weightOf(points, other), 0) >= minPoints);
    if (core[point]) for (const other of neighbours) if (core[other]) sets.join(point, other);
  }
  const labels = Int32Array.from(core, (isCore, point) => (isCore ? sets.find(point) : NOISE));
  const count = renumber(labels, size);
  for (let point = 0; point < size; point++) {
    if (core[point]) continue;
    forEachNeighbour(point, (other) => {
      if (core[other] && (labels[point] === NOISE || labels[other] < labels[point])) labels[point] = labels[other];
    });
  }
  return { labels, core, count };
}

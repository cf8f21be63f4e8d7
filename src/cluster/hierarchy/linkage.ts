import { ClusterError } from "../cluster-error.js";
import { isEuclidean, pairDistance } from "../distances.js";
import { collapseDuplicates } from "../duplicates.js";
import { LINKAGES, type Linkage, type Metric } from "../parameters.js";
import { checkPoints, countOf, type Points } from "../points.js";
import type { TeamOptions } from "../team.js";
import { CENTROID_RULE, CentroidClusters, WARD_RULE } from "./by-centroids.js";
import { mergeByMembers } from "./by-members.js";
import { type Dendrogram, Merges } from "./dendrogram.js";
import { mergeByMatrix, tableOfPairs } from "./matrix.js";
import { mergeByChains, mergeByQueue, type OnMerge } from "./merging.js";
import { mergeBySpanningTree } from "./spanning-tree.js";

export interface LinkageOptions extends TeamOptions {
  /** For single, complete and average linkage. Euclidean by default. */
  metric?: Metric;
}

/** The whole hierarchy, with heights as SciPy defines them. A weight counts as that many equal points. */
export function buildDendrogram(points: Points, linkage: Linkage, { metric, team }: LinkageOptions = {}): Dendrogram {
  checkPoints(points);
  if (!LINKAGES.includes(linkage)) throw new ClusterError(`the linkage must be one of ${LINKAGES.join(", ")}`);
  const { points: distinct, rows, firsts } = collapseDuplicates(points);
  const merges = new Merges(rows.length);
  for (let point = 0; point < rows.length; point++) {
    if (firsts[rows[point]] !== point) merges.add(firsts[rows[point]], point, 0);
  }
  mergeDistinct(distinct, linkage, { metric, team }, (a, b, height) => merges.add(firsts[a], firsts[b], height));
  return merges.toDendrogram(linkage !== "centroid");
}

function mergeDistinct(
  points: Required<Points>,
  linkage: Linkage,
  { metric, team }: LinkageOptions,
  onMerge: OnMerge,
): void {
  if (linkage === "ward" || linkage === "centroid") {
    if (!isEuclidean(metric)) throw new ClusterError(`${linkage} linkage has a meaning only with the Euclidean metric`);
    const clusters = new CentroidClusters(points, linkage === "ward" ? WARD_RULE : CENTROID_RULE, onMerge);
    if (linkage === "ward") mergeByChains(clusters, clusters.sweep(), 1);
    else mergeByQueue(clusters, clusters.sweep());
  } else if (!isEuclidean(metric)) {
    mergeByMatrix(
      points.weights,
      tableOfPairs(countOf(points), pairDistance(points, metric as Metric)),
      linkage,
      onMerge,
    );
  } else if (linkage === "single") {
    mergeBySpanningTree(points, onMerge, team);
  } else {
    mergeByMembers(points, linkage, onMerge, team);
  }
}

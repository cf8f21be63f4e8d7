import { ClusterError } from "../cluster-error.js";
import { countOf, type Points } from "../points.js";
import type { Team } from "../team.js";
import { CentroidClusters } from "./by-centroids.js";
import { mergeByMatrix } from "./matrix.js";
import { Members } from "./members.js";
import { mergeByChains, type OnMerge } from "./merging.js";

/** These linkages look at every pair of points once, which takes about a minute at this size. */
const MOST_POINTS = 150_000;
/** The tree merges until this share of the clusters is left, or this many; a table does the rest. */
const TABLE_SHARE = 0.1;
const LARGEST_TABLE = 4000;
/** In more dimensions than this, centroids rule too little out, and the table starts sooner. */
const MOST_TREE_DIMENSIONS = 8;
const ROOMY_TABLE_SHARE = 0.25;

/**
 * Complete and average linkage. Neither is ever less than the distance between the centroids, so while clusters are
 * small the centroid tree finds the nearest, and only close calls are measured member by member.
 */
export function mergeByMembers(
  points: Required<Points>,
  linkage: "complete" | "average",
  onMerge: OnMerge,
  team?: Team,
): void {
  const count = countOf(points);
  if (count > MOST_POINTS) {
    throw new ClusterError(
      `${linkage} linkage takes at most ${MOST_POINTS} distinct points, not ${count}. Ward takes millions`,
    );
  }
  const members = new Members(points, linkage);
  const clusters = new CentroidClusters(
    points,
    { factor: () => 1, cost: (a, b) => members.distance(a, b) ** 2 },
    (kept, gone, height) => {
      members.join(kept, gone);
      onMerge(kept, gone, height);
    },
  );
  const wanted = Math.ceil(count * (points.dimension > MOST_TREE_DIMENSIONS ? ROOMY_TABLE_SHARE : TABLE_SHARE));
  const left = mergeByChains(clusters, clusters.sweep(), Math.min(wanted, LARGEST_TABLE));

  // In order of size, one loop is as long as the last, which the processor then predicts.
  left.sort((a, b) => members.sizes[a] - members.sizes[b]);
  mergeByMatrix(
    Float64Array.from(left, (cluster) => clusters.centroids.weights[cluster]),
    members.table(left, team),
    linkage,
    (a, b, height) => onMerge(left[a], left[b], height),
  );
}

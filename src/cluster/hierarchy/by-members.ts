import { ClusterError, countOf, indicesUpTo, type Points, pick, squaredDistance } from "../points.js";
import { CentroidClusters } from "./by-centroids.js";
import { mergeByMatrix } from "./matrix.js";
import { mergeClosest, type OnMerge } from "./merging.js";

/** These linkages look at every pair of points once, which takes about a minute at this size. */
const MOST_POINTS = 150_000;
/** The tree merges until this share of the clusters is left, or this many; a table does the rest. */
const TABLE_SHARE = 0.1;
const LARGEST_TABLE = 4000;
/** In more dimensions than this, centroids rule too little out, and the table starts as large as it may. */
const MOST_TREE_DIMENSIONS = 8;

/**
 * Complete and average linkage. Neither is ever less than the distance between the centroids, so while clusters are
 * small the centroid tree finds the nearest, and only close calls are measured member by member.
 */
export function mergeByMembers(points: Required<Points>, linkage: "complete" | "average", onMerge: OnMerge): void {
  const count = countOf(points);
  if (count > MOST_POINTS) {
    throw new ClusterError(
      `${linkage} linkage takes at most ${MOST_POINTS} distinct points, not ${count}. Ward takes millions`,
    );
  }
  const members = new Members(points);
  const measure = linkage === "complete" ? farthestPair : meanPair;
  const clusters = new CentroidClusters(
    points,
    {
      factor: () => 1,
      cost: (a, b, _, enough) =>
        measure(members.store, members.startOf(a), members.endOf(a), members.startOf(b), members.endOf(b), enough) ** 2,
    },
    (kept, gone, height) => {
      members.join(kept, gone);
      onMerge(kept, gone, height);
    },
  );
  const wanted = points.dimension > MOST_TREE_DIMENSIONS ? count : Math.ceil(TABLE_SHARE * count);
  const left = mergeClosest(clusters, count, Math.min(wanted, LARGEST_TABLE));

  members.compact(left);
  const [starts, ends] = [
    left.map((cluster) => members.startOf(cluster)),
    left.map((cluster) => members.endOf(cluster)),
  ];
  mergeByMatrix(
    Float64Array.from(left, (cluster) => clusters.centroids.weights[cluster]),
    (a, b) => measure(members.store, starts[a], ends[a], starts[b], ends[b], Infinity),
    linkage,
    (a, b, height) => onMerge(left[a], left[b], height),
  );
}

/** Keeps each cluster's points side by side, so that a pair of clusters is two plain loops. */
class Members {
  store: Required<Points>;
  private readonly starts: Int32Array;
  private readonly sizes: Int32Array;
  private used = 0;

  constructor(points: Required<Points>) {
    this.store = points;
    this.starts = indicesUpTo(countOf(points));
    this.sizes = new Int32Array(countOf(points)).fill(1);
    this.compact(this.starts.slice());
  }

  startOf(cluster: number): number {
    return this.starts[cluster];
  }

  endOf(cluster: number): number {
    return this.starts[cluster] + this.sizes[cluster];
  }

  join(kept: number, gone: number): void {
    const { starts, sizes } = this;
    if (this.used + sizes[kept] + sizes[gone] > this.store.weights.length) {
      this.compact(indicesUpTo(sizes.length).filter((cluster) => sizes[cluster] > 0));
    }
    const start = this.used;
    this.append(this.store, kept);
    this.append(this.store, gone);
    starts[kept] = start;
    sizes[kept] += sizes[gone];
    sizes[gone] = 0;
  }

  /** Moves these clusters to the front of a new store, which has room for as many points again. */
  compact(clusters: Iterable<number>): void {
    const before = this.store;
    this.store = pick(before, new Int32Array(2 * this.sizes.length)) as Required<Points>;
    this.used = 0;
    for (const cluster of clusters) {
      const start = this.used;
      this.append(before, cluster);
      this.starts[cluster] = start;
    }
  }

  private append(source: Required<Points>, cluster: number): void {
    const { data, dimension, weights } = this.store;
    for (let from = this.startOf(cluster); from < this.endOf(cluster); from++, this.used++) {
      weights[this.used] = source.weights[from];
      for (let axis = 0; axis < dimension; axis++)
        data[this.used * dimension + axis] = source.data[from * dimension + axis];
    }
  }
}

/** It may stop early once its square reaches `enough`. */
function farthestPair(
  { data, dimension }: Points,
  aStart: number,
  aEnd: number,
  bStart: number,
  bEnd: number,
  enough: number,
) {
  let most = 0;
  for (let a = aStart; a < aEnd && most < enough; a++) {
    for (let b = bStart; b < bEnd; b++) {
      const distance = squaredDistance(data, a * dimension, data, b * dimension, dimension);
      if (distance > most) most = distance;
    }
  }
  return most < enough ? Math.sqrt(most) : Infinity;
}

function meanPair(
  { data, dimension, weights }: Required<Points>,
  aStart: number,
  aEnd: number,
  bStart: number,
  bEnd: number,
) {
  let sum = 0;
  let aWeight = 0;
  let bWeight = 0;
  for (let b = bStart; b < bEnd; b++) bWeight += weights[b];
  for (let a = aStart; a < aEnd; a++) {
    let row = 0;
    for (let b = bStart; b < bEnd; b++)
      row += weights[b] * Math.sqrt(squaredDistance(data, a * dimension, data, b * dimension, dimension));
    sum += weights[a] * row;
    aWeight += weights[a];
  }
  return sum / (aWeight * bWeight);
}

import FlatQueue from "flatqueue";

export const LINKAGES = ["single", "complete", "average", "centroid", "ward"] as const;
export type Linkage = (typeof LINKAGES)[number];

/** Hears of a merge: one point from either side, and its height. */
export type OnMerge = (first: number, second: number, height: number) => void;

/** Clusters that can be merged, each known by one of its points. */
export interface Mergeable {
  /** The cluster nearest to this one. It leaves their distance, or any figure in the same order, in `cost`. */
  nearest(cluster: number): number;
  readonly cost: number;
  /** Gives the one of the two that now stands for both. */
  merge(a: number, b: number, cost: number): number;
}

/**
 * Merges the closest pair until `left` clusters remain, and gives those. Each cluster waits in a queue under the
 * distance to its nearest, and looks again only if that one has changed by its turn. Unlike a nearest-neighbour chain,
 * this is right for centroid linkage too, and ties cannot stall it.
 */
export function mergeClosest(clusters: Mergeable, count: number, left: number): number[] {
  const queue = new FlatQueue<number>();
  const partners = new Int32Array(count);
  const costs = new Float64Array(count);
  /** The number of merges made when a cluster last changed, and when it last looked. */
  const changedAt = new Int32Array(count);
  const lookedAt = new Int32Array(count);
  const GONE = 2 ** 31 - 1;
  let merges = 0;

  const look = (cluster: number) => {
    partners[cluster] = clusters.nearest(cluster);
    costs[cluster] = clusters.cost;
    lookedAt[cluster] = merges;
    queue.push(cluster, clusters.cost);
  };
  if (count > left) for (let cluster = 0; cluster < count; cluster++) look(cluster);

  while (count - merges > left) {
    const cost = queue.peekValue() as number;
    const cluster = queue.pop() as number;
    if (changedAt[cluster] === GONE || cost !== costs[cluster]) continue;
    const partner = partners[cluster];
    if (changedAt[partner] > lookedAt[cluster]) {
      look(cluster);
      continue;
    }
    const kept = clusters.merge(cluster, partner, cost);
    changedAt[kept] = ++merges;
    changedAt[kept === cluster ? partner : cluster] = GONE;
    if (count - merges > left) look(kept);
  }
  const remaining: number[] = [];
  for (let cluster = 0; cluster < count; cluster++) if (changedAt[cluster] !== GONE) remaining.push(cluster);
  return remaining;
}

import { renumber } from "../clustering.js";
import { checkWhole, indicesUpTo } from "../points.js";
import { UnionFind } from "../union-find.js";

/** SciPy's layout: nodes below the number of points are the points, and merge i makes the node after those before it. */
export interface Dendrogram {
  lefts: Int32Array;
  rights: Int32Array;
  heights: Float64Array;
  /** The number of points under each merge. */
  sizes: Int32Array;
}

/** Merges, each told by one point from either side. */
export class Merges {
  readonly firsts: Int32Array;
  readonly seconds: Int32Array;
  readonly heights: Float64Array;
  count = 0;

  constructor(points: number) {
    this.firsts = new Int32Array(points - 1);
    this.seconds = new Int32Array(points - 1);
    this.heights = new Float64Array(points - 1);
  }

  add(first: number, second: number, height: number): void {
    this.firsts[this.count] = first;
    this.seconds[this.count] = second;
    this.heights[this.count++] = height;
  }

  /** Takes the merges by rising height, or else in the order in which they were added. */
  toDendrogram(byHeight: boolean): Dendrogram {
    const { firsts, seconds, count } = this;
    const heights = byHeight ? this.heights.slice().sort() : this.heights;
    const order = byHeight ? orderOf(this.heights, heights) : indicesUpTo(count);
    const [lefts, rights, sizes] = [0, 1, 2].map(() => new Int32Array(count));
    const sets = new UnionFind(count + 1);
    const nodeOfSet = indicesUpTo(count + 1);
    const sizeOf = (node: number) => (node <= count ? 1 : sizes[node - count - 1]);
    for (let merge = 0; merge < count; merge++) {
      const first = sets.find(firsts[order[merge]]);
      const second = sets.find(seconds[order[merge]]);
      const a = nodeOfSet[first];
      const b = nodeOfSet[second];
      lefts[merge] = Math.min(a, b);
      rights[merge] = Math.max(a, b);
      sizes[merge] = sizeOf(a) + sizeOf(b);
      sets.join(first, second);
      nodeOfSet[Math.min(first, second)] = count + 1 + merge;
    }
    return { lefts, rights, heights, sizes };
  }
}

/** The engine sorts bare numbers many times faster than indices by a key, so each value then looks up its rank. */
function orderOf(values: Float64Array, sorted: Float64Array): Int32Array {
  const order = new Int32Array(values.length);
  const taken = new Int32Array(values.length);
  for (let index = 0; index < values.length; index++) {
    let rank = 0;
    for (let span = values.length; span > 1; span -= span >> 1) {
      rank += (span >> 1) * Number(sorted[rank + (span >> 1) - 1] < values[index]);
    }
    order[rank + taken[rank]++] = index;
  }
  return order;
}

/** The labels of the k clusters that are left before the last k - 1 merges. */
export function cutByCount(dendrogram: Dendrogram, k: number): Int32Array {
  const points = dendrogram.heights.length + 1;
  checkWhole("k", k, 1, points);
  return labelsBelow(dendrogram, (merge) => merge < points - k);
}

/** The labels of the clusters in which no merge is above `height`. */
export function cutByHeight(dendrogram: Dendrogram, height: number): Int32Array {
  const { lefts, rights, heights } = dendrogram;
  const points = heights.length + 1;
  // Centroid linkage can merge lower than its parts did, so a low merge counts only if they do.
  const whole = new Uint8Array(2 * points - 1).fill(1);
  heights.forEach((own, merge) => {
    whole[points + merge] = Number(own <= height) & whole[lefts[merge]] & whole[rights[merge]];
  });
  return labelsBelow(dendrogram, (merge) => whole[points + merge] === 1);
}

function labelsBelow({ lefts, rights }: Dendrogram, isKept: (merge: number) => boolean): Int32Array {
  const points = lefts.length + 1;
  const tops = indicesUpTo(2 * points - 1);
  for (let merge = points - 2; merge >= 0; merge--) {
    if (isKept(merge)) tops[lefts[merge]] = tops[rights[merge]] = tops[points + merge];
  }
  const labels = tops.slice(0, points);
  renumber(labels, tops.length);
  return labels;
}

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

/** Merges in their order, each told by one point from either side. */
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

  toDendrogram(): Dendrogram {
    const { firsts, seconds, heights, count } = this;
    const [lefts, rights, sizes] = [0, 1, 2].map(() => new Int32Array(count));
    const sets = new UnionFind(count + 1);
    const nodeOfSet = indicesUpTo(count + 1);
    const sizeOf = (node: number) => (node <= count ? 1 : sizes[node - count - 1]);
    for (let merge = 0; merge < count; merge++) {
      const a = nodeOfSet[sets.find(firsts[merge])];
      const b = nodeOfSet[sets.find(seconds[merge])];
      lefts[merge] = Math.min(a, b);
      rights[merge] = Math.max(a, b);
      sizes[merge] = sizeOf(a) + sizeOf(b);
      sets.join(firsts[merge], seconds[merge]);
      nodeOfSet[sets.find(firsts[merge])] = count + 1 + merge;
    }
    return { lefts, rights, heights, sizes };
  }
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

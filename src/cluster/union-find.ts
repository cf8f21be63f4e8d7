import { indicesUpTo } from "./points.js";

/** Disjoint sets of indices. A set is known by its lowest index. */
export class UnionFind {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = indicesUpTo(size);
  }

  find(index: number): number {
    const { parents } = this;
    let at = index;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** A quicker `join`, for an index that is still alone and a lower one. */
  attach(alone: number, lower: number): void {
    this.parents[alone] = lower;
  }

  /** Tells whether the two were apart. */
  join(a: number, b: number): boolean {
    const first = this.find(a);
    const second = this.find(b);
    if (first < second) this.parents[second] = first;
    else this.parents[first] = second;
    return first !== second;
  }
}

import type { PairDistance } from "../distances.js";
import type { Linkage } from "../parameters.js";
import { checkMemory, indicesUpTo } from "../points.js";
import { type Mergeable, mergeByChains, type OnMerge } from "./merging.js";

export type PairLinkage = Extract<Linkage, "single" | "complete" | "average">;

/** Merges clusters to the end on a table of their distances, which the Lance-Williams rule keeps up to date. */
export function mergeByMatrix(
  weights: Float64Array,
  cells: Float64Array,
  linkage: PairLinkage,
  onMerge: OnMerge,
): void {
  mergeByChains(new DistanceMatrix(weights.slice(), cells, linkage, onMerge), indicesUpTo(weights.length), 1);
}

export function tableOfPairs(count: number, distance: PairDistance): Float64Array {
  checkMemory("the table of distances", cellOf(count, 0));
  const cells = new Float64Array(cellOf(count, 0));
  for (let a = 1, cell = 0; a < count; a++) for (let b = 0; b < a; b++) cells[cell++] = distance(a, b);
  return cells;
}

class DistanceMatrix implements Mergeable {
  cost = 0;
  private readonly alive: number[];

  constructor(
    private readonly weights: Float64Array,
    private readonly cells: Float64Array,
    private readonly linkage: PairLinkage,
    private readonly onMerge: OnMerge,
  ) {
    this.alive = Array.from(weights, (_, cluster) => cluster);
  }

  nearest(cluster: number): number {
    const { cells, alive } = this;
    let nearest = -1;
    let least = Infinity;
    for (let at = 0; at < alive.length; at++) {
      const other = alive[at];
      if (other === cluster || cells[cellOf(cluster, other)] >= least) continue;
      least = cells[cellOf(cluster, other)];
      nearest = other;
    }
    this.cost = least;
    return nearest;
  }

  merge(kept: number, gone: number, height: number): void {
    const { cells, alive, weights, linkage } = this;
    const keptShare = weights[kept] / (weights[kept] + weights[gone]);
    alive.splice(alive.indexOf(gone), 1);
    for (let at = 0; at < alive.length; at++) {
      if (alive[at] === kept) continue;
      const cell = cellOf(kept, alive[at]);
      const theirs = cells[cellOf(gone, alive[at])];
      if (linkage === "average") cells[cell] = keptShare * cells[cell] + (1 - keptShare) * theirs;
      else cells[cell] = linkage === "single" ? Math.min(cells[cell], theirs) : Math.max(cells[cell], theirs);
    }
    weights[kept] += weights[gone];
    this.onMerge(kept, gone, height);
  }
}

/** A table is the lower triangle, row after row. */
export function cellOf(a: number, b: number): number {
  return a > b ? ((a * (a - 1)) >>> 1) + b : ((b * (b - 1)) >>> 1) + a;
}

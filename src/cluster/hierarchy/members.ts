import { copyRow, countOf, indicesUpTo, type Points } from "../points.js";
import { Probe, squaredLength } from "../probe.js";
import { shareRanges, type Team } from "../team.js";
import { cellOf } from "./matrix.js";

/** A merge copies its points to the store's end, which has room for this many times all points. */
const ROOM = 4;

/** Keeps each cluster's points side by side, so that measuring a pair of clusters is two plain loops. */
export class Members {
  readonly sizes: Int32Array;
  private store: Required<Points>;
  private used = 0;
  private readonly starts: Int32Array;
  private readonly totals: Float64Array;
  private readonly isComplete: boolean;
  private readonly probe: Probe;
  /** Of the member in hand, as `aim` leaves them. */
  private weight = 0.5;
  private runStart = 0;
  private further: Float64Array = new Float64Array(0);

  constructor(points: Required<Points>, linkage: "complete" | "average") {
    this.store = points;
    this.starts = indicesUpTo(countOf(points));
    this.sizes = new Int32Array(countOf(points)).fill(1);
    this.totals = points.weights.slice();
    this.isComplete = linkage === "complete";
    this.compact(this.starts.slice());
    this.probe = new Probe(this.store);
  }

  distance(a: number, b: number): number {
    const { starts, sizes } = this;
    // The longer loop goes inside.
    const outer = sizes[a] < sizes[b] ? a : b;
    const inner = a + b - outer;
    let tally = 0;
    for (let member = starts[outer]; member < starts[outer] + sizes[outer]; member++) {
      this.aim(member, starts[inner], starts[inner] + sizes[inner]);
      tally = this.addCluster(tally, inner);
    }
    return this.distanceOf(tally, a, b);
  }

  /** The distances between all these clusters. A row is one long run over the members of the clusters before it. */
  table(clusters: Int32Array, team?: Team): Float64Array {
    this.compact(clusters);
    const count = clusters.length;
    // The last rows are the longest, so they go first.
    const rows = (start: number, end: number) => this.rows(clusters, count - end, count - start);
    const cells = new Float64Array(cellOf(count, 0));
    for (const { start, result } of shareRanges(team, count, rows, true)) {
      cells.set(result, cellOf(count - start, 0) - result.length);
    }
    return cells;
  }

  private rows(clusters: Int32Array, first: number, last: number): Float64Array {
    const cells = new Float64Array(cellOf(last, 0) - cellOf(first, 0));
    for (let row = first; row < last; row++)
      this.fillRow(clusters, row, cells.subarray(cellOf(row, 0) - cellOf(first, 0)));
    return cells;
  }

  private fillRow(clusters: Int32Array, row: number, cells: Float64Array): void {
    const own = clusters[row];
    const start = this.starts[own];
    for (let member = start; member < start + this.sizes[own]; member++) {
      this.aim(member, 0, start);
      for (let column = 0; column < row; column++) cells[column] = this.addCluster(cells[column], clusters[column]);
    }
    for (let column = 0; column < row; column++) cells[column] = this.distanceOf(cells[column], own, clusters[column]);
  }

  /** Takes a member in hand, and measures it against a run of points on all but the first three axes. */
  private aim(member: number, start: number, end: number): void {
    const { data, dimension, weights } = this.store;
    this.weight = weights[member];
    this.runStart = start;
    this.probe.aim(data, member);
    if (dimension > 3) this.further = this.probe.measure(data, start, end, 3);
  }

  /** Adds the member's pairs with a cluster of that run to a tally: the largest squared distance, or the sum of distances. */
  private addCluster(tally: number, cluster: number): number {
    const { further, runStart, isComplete } = this;
    const { x, y, z } = this.probe;
    const { data, dimension, weights } = this.store;
    let result = isComplete ? tally : 0;
    for (let point = this.starts[cluster], end = point + this.sizes[cluster]; point < end; point++) {
      const at = point * dimension;
      const squared =
        squaredLength(x - data[at], y - data[at + 1], z - data[at + 2]) +
        (dimension > 3 ? further[point - runStart] : 0);
      if (!isComplete) result += weights[point] * Math.sqrt(squared);
      else if (squared > result) result = squared;
    }
    return isComplete ? result : tally + this.weight * result;
  }

  private distanceOf(tally: number, a: number, b: number): number {
    return this.isComplete ? Math.sqrt(tally) : tally / (this.totals[a] * this.totals[b]);
  }

  join(kept: number, gone: number): void {
    const { starts, sizes, totals } = this;
    if (this.used + sizes[kept] + sizes[gone] > this.store.weights.length) {
      this.compact(indicesUpTo(sizes.length).filter((cluster) => sizes[cluster] > 0));
    }
    const start = this.used;
    this.append(this.store, kept);
    this.append(this.store, gone);
    starts[kept] = start;
    totals[kept] += totals[gone];
    sizes[kept] += sizes[gone];
    sizes[gone] = 0;
  }

  /** Moves these clusters to the front of a new store. */
  private compact(clusters: Iterable<number>): void {
    const before = this.store;
    const room = ROOM * this.sizes.length;
    // Fewer than three dimensions are padded with zeros.
    const dimension = Math.max(3, before.dimension);
    this.store = { data: new Float64Array(room * dimension), dimension, weights: new Float64Array(room) };
    this.used = 0;
    for (const cluster of clusters) {
      const start = this.used;
      this.append(before, cluster);
      this.starts[cluster] = start;
    }
  }

  private append(source: Required<Points>, cluster: number): void {
    const { data, dimension, weights } = this.store;
    for (let from = this.starts[cluster], end = from + this.sizes[cluster]; from < end; from++, this.used++) {
      weights[this.used] = source.weights[from];
      copyRow(source.data, from * source.dimension, data, this.used * dimension, source.dimension);
    }
  }
}

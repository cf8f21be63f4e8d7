import { copyRow, countOf, indicesUpTo, type Points, squaredDistance } from "../points.js";

/** A merge copies its points to the store's end, which has room for this many times all points. */
const ROOM = 4;

/** Keeps each cluster's points side by side, so that measuring a pair of clusters is two plain loops. */
export class Members {
  readonly sizes: Int32Array;
  private store: Required<Points>;
  private used = 0;
  private readonly starts: Int32Array;
  private readonly totals: Float64Array;

  constructor(
    points: Required<Points>,
    private readonly linkage: "complete" | "average",
  ) {
    this.store = points;
    this.starts = indicesUpTo(countOf(points));
    this.sizes = new Int32Array(countOf(points)).fill(1);
    this.totals = points.weights.slice();
    this.compact(this.starts.slice());
  }

  distance(a: number, b: number): number {
    const { starts, sizes, totals, store } = this;
    // The longer loop goes inside.
    const outer = sizes[a] < sizes[b] ? a : b;
    const inner = a + b - outer;
    const measure = this.linkage === "complete" ? farthestPair : sumOfPairs;
    const result = measure(
      store,
      starts[outer],
      starts[outer] + sizes[outer],
      starts[inner],
      starts[inner] + sizes[inner],
    );
    return this.linkage === "complete" ? Math.sqrt(result) : result / (totals[a] * totals[b]);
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
  compact(clusters: Iterable<number>): void {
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

function farthestPair({ data, dimension }: Points, start: number, end: number, first: number, last: number): number {
  let most = 0;
  for (let at = start * dimension; at < end * dimension; at += dimension) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    for (let other = first * dimension, stop = last * dimension; other < stop; other += dimension) {
      const distance = squaredDistanceFrom(x, y, z, data, at, other, dimension);
      if (distance > most) most = distance;
    }
  }
  return most;
}

function sumOfPairs(
  { data, dimension, weights }: Required<Points>,
  start: number,
  end: number,
  first: number,
  last: number,
): number {
  let sum = 0;
  for (let point = start, at = start * dimension; point < end; point++, at += dimension) {
    const x = data[at];
    const y = data[at + 1];
    const z = data[at + 2];
    let row = 0;
    for (let member = first, other = first * dimension; member < last; member++, other += dimension) {
      row += weights[member] * Math.sqrt(squaredDistanceFrom(x, y, z, data, at, other, dimension));
    }
    sum += weights[point] * row;
  }
  return sum;
}

/** These loops see every pair of points, so the outer point's first three coordinates stay in registers. */
function squaredDistanceFrom(
  x: number,
  y: number,
  z: number,
  data: Float64Array,
  at: number,
  other: number,
  dimension: number,
) {
  const dx = x - data[other];
  const dy = y - data[other + 1];
  const dz = z - data[other + 2];
  const sum = dx * dx + dy * dy + dz * dz;
  return dimension > 3 ? sum + squaredDistance(data, at + 3, data, other + 3, dimension - 3) : sum;
}

/** Points of any dimension, row after row in one array. */
export interface Points {
  data: Float64Array;
  dimension: number;
  /** How many points each row stands for; 1 where absent. */
  weights?: Float64Array;
}

/** Points or options that a method cannot take. The message says which, and why. */
export class ClusterError extends RangeError {
  override name = "ClusterError";
}

/** Squares of larger coordinates overflow. */
const LARGEST_COORDINATE = 1e150;

export function countOf(points: Points): number {
  return points.data.length / points.dimension;
}

export function fromRows(rows: readonly (readonly number[])[]): Points {
  const dimension = rows[0]?.length ?? 1;
  const data = new Float64Array(rows.length * dimension);
  rows.forEach((row, index) => {
    if (row.length !== dimension) {
      throw new ClusterError(`point ${index} has ${row.length} coordinates, but the first has ${dimension}`);
    }
    data.set(row, index * dimension);
  });
  return { data, dimension };
}

export function toRows(points: Points): number[][] {
  return Array.from({ length: countOf(points) }, (_, index) => Array.from(rowOf(points, index)));
}

/** A view of one point, not a copy. */
export function rowOf({ data, dimension }: Points, index: number): Float64Array {
  return data.subarray(index * dimension, (index + 1) * dimension);
}

/** The points at `indices`, with their weights. */
export function pick(points: Points, indices: ArrayLike<number>): Points {
  const { dimension, weights } = points;
  const data = new Float64Array(indices.length * dimension);
  for (let row = 0; row < indices.length; row++) {
    const from = indices[row] * dimension;
    for (let axis = 0; axis < dimension; axis++) data[row * dimension + axis] = points.data[from + axis];
  }
  return { data, dimension, weights: weights && Float64Array.from(indices, (index) => weights[index]) };
}

/** Between the points that start at the offsets `a` and `b` of their arrays. */
export function squaredDistance(
  first: Float64Array,
  a: number,
  second: Float64Array,
  b: number,
  dimension: number,
): number {
  let sum = 0;
  for (let axis = 0; axis < dimension; axis++) {
    const gap = first[a + axis] - second[b + axis];
    sum += gap * gap;
  }
  return sum;
}

export function checkPoints(points: Points): void {
  const { data, dimension, weights } = points;
  checkWhole("the dimension", dimension, 1);
  if (data.length === 0) throw new ClusterError("there are no points");
  if (data.length % dimension !== 0) {
    throw new ClusterError(`${data.length} coordinates do not make whole points of dimension ${dimension}`);
  }
  const wild = firstWild(data);
  if (wild >= 0) {
    const place = `coordinate ${wild % dimension} of point ${Math.floor(wild / dimension)}`;
    throw new ClusterError(`${place} is ${data[wild]}, and must be a number within ±${LARGEST_COORDINATE}`);
  }
  if (weights && (weights.length !== countOf(points) || !weights.every((weight) => weight > 0 && weight < Infinity))) {
    throw new ClusterError("there must be one positive weight for each point");
  }
}

function firstWild(data: Float64Array): number {
  for (let at = 0; at < data.length; at++) if (!(Math.abs(data[at]) <= LARGEST_COORDINATE)) return at;
  return -1;
}

export function checkWhole(name: string, value: number, least: number, most = Infinity): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  const range = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new ClusterError(`${name} must be a whole number ${range}, not ${value}`);
}

/** The number of distinct points, counted no further than `enough`. */
export function countDistinct(points: Points, enough: number): number {
  const { data, dimension } = points;
  // Keyed by a blend of the coordinates, so that a repeat is found without looking at every point seen.
  const seen = new Map<number, number[]>();
  let distinct = 0;
  for (let at = 0; at < data.length && distinct < enough; at += dimension) {
    let key = 0;
    for (let axis = 0; axis < dimension; axis++) key = key * Math.SQRT1_2 + data[at + axis];
    const alike = seen.get(key) ?? [];
    if (alike.some((other) => squaredDistance(data, at, data, other, dimension) === 0)) continue;
    seen.set(key, [...alike, at]);
    distinct++;
  }
  return distinct;
}

export function checkClusterCount(points: Points, k: number): void {
  checkWhole("k", k, 1);
  const distinct = countDistinct(points, k);
  if (distinct < k) {
    throw new ClusterError(
      `k is ${k}, but there ${distinct === 1 ? "is 1 distinct point" : `are ${distinct} distinct points`}`,
    );
  }
}

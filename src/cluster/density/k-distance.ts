import { isEuclidean, type PairDistance, pairDistance } from "../distances.js";
import { collapseDuplicates } from "../duplicates.js";
import { buildKdTree, placesOf } from "../kd-tree.js";
import type { Metric } from "../parameters.js";
import { checkPoints, checkPositive, checkWhole, countOf, indicesUpTo, type Points, weightOf } from "../points.js";
import { sampleIndices, seededRandom } from "../random.js";
import { NeighbourSearch } from "../tree-search.js";

export interface DensityOptions {
  /** The radius of a neighbourhood. By default, a little above the knee of the k-distance curve. */
  eps?: number;
  /** The weight that a core point has within eps, itself included. By default it grows with the dimension and count. */
  minPoints?: number;
  /** Euclidean by default. */
  metric?: Metric;
  seed?: number;
}

const LEAF_SIZE = 16;
const CURVE_POINTS = 2000;
/** Right at the knee, a cluster's thin outskirts would be noise, so a neighbourhood gets this many times the volume. */
const KNEE_MARGIN = 2.5;

export function settleMinPoints(points: Points, { minPoints }: DensityOptions): number {
  checkPoints(points);
  const count = countOf(points);
  const settled = minPoints ?? Math.min(count, Math.max(2 * points.dimension, Math.round(Math.log2(count))));
  checkWhole("minPoints", settled, 1);
  return settled;
}

/** The distance within which a point has `minPoints`, in ascending order, for up to 2,000 of the points. */
export function kDistances(points: Points, options: DensityOptions = {}): Float64Array {
  const minPoints = settleMinPoints(points, options);
  const sample = sampleIndices(seededRandom(options.seed), countOf(points), CURVE_POINTS);
  if (!isEuclidean(options.metric)) {
    const distance = pairDistance(points, options.metric as Metric);
    return Float64Array.from(sample, (point) => coreDistanceByPairs(points, distance, point, minPoints)).sort();
  }
  const { points: distinct, rows } = collapseDuplicates(points);
  const tree = buildKdTree(distinct, LEAF_SIZE);
  const search = new NeighbourSearch(tree, minPoints);
  const places = placesOf(tree);
  return Float64Array.from(sample, (point) => Math.sqrt(search.reachOf(places[rows[point]]))).sort();
}

/** A little above the knee of the k-distance curve, which is where it lies furthest below the line between its ends. */
export function suggestEps(points: Points, options: DensityOptions = {}): number {
  const curve = kDistances(points, options).filter(Number.isFinite);
  const last = curve.length - 1;
  const sag = (at: number) => (at / last) * (curve[last] - curve[0]) - (curve[at] - curve[0]);
  const knee = curve.reduce((deepest, _, at) => (sag(at) > sag(deepest) ? at : deepest), last);
  // With equal points the knee is 0. Any radius below the first real distance means the same.
  return KNEE_MARGIN ** (1 / points.dimension) * curve[knee] || (curve.find((distance) => distance > 0) ?? 2e-9) / 2;
}

export function settleEps(points: Points, options: DensityOptions): number {
  const eps = options.eps ?? suggestEps(points, options);
  checkPositive("eps", eps);
  return eps;
}

export function coreDistanceByPairs(points: Points, distance: PairDistance, point: number, minPoints: number): number {
  const others = indicesUpTo(countOf(points));
  const distances = Float64Array.from(others, (other) => distance(point, other));
  if (!points.weights) return distances.sort()[minPoints - 1] ?? Infinity;
  let weight = 0;
  for (const other of others.sort((a, b) => distances[a] - distances[b])) {
    weight += weightOf(points, other);
    if (weight >= minPoints) return distances[other];
  }
  return Infinity;
}

import { countOf, type Points, pick, squaredDistance, weightOf } from "../points.js";
import { sampleIndices, seededRandom } from "../random.js";
import type { Assigner, Totals } from "./assigner.js";

const SKETCH_POINTS = 2048;
/** Bounds gather rounding, so a point is skipped only if it wins by this factor. */
const CLEAR_WIN = 1 + 1e-12;

/**
 * Hamerly's bounds, for more dimensions than a kd-tree can prune. Each point remembers how far its own centre is at
 * most, and all others at least. While the first stays below the second, the point is not looked at.
 */
export class HamerlyAssigner implements Assigner {
  private readonly owners: Int32Array;
  private readonly upper: Float64Array;
  private readonly lower: Float64Array;
  private centres: Float64Array = new Float64Array(0);
  /** Half the distance between each pair of centres. A point nearer than that to one cannot prefer the other. */
  private halfGaps = new Float64Array(0);
  private sums = new Float64Array(0);
  private weights = new Float64Array(0);
  private sizes = new Int32Array(0);

  constructor(readonly points: Points) {
    this.owners = new Int32Array(countOf(points));
    this.upper = new Float64Array(countOf(points));
    this.lower = new Float64Array(countOf(points));
  }

  sketch(): Points {
    const count = this.owners.length;
    return count <= 2 * SKETCH_POINTS
      ? this.points
      : pick(this.points, sampleIndices(seededRandom(), count, SKETCH_POINTS));
  }

  totals(centres: Float64Array): Totals {
    this.assign(centres);
    return {
      sums: this.sums.slice(),
      weights: this.weights.map((weight, centre) => (this.sizes[centre] ? weight : 0)),
    };
  }

  labels(centres: Float64Array): Int32Array {
    this.assign(centres);
    return this.owners.slice();
  }

  private assign(centres: Float64Array): void {
    const { dimension } = this.points;
    const k = centres.length / dimension;
    const before = this.centres;
    const between = (first: Float64Array, a: number, b: number) =>
      Math.sqrt(squaredDistance(first, a * dimension, centres, b * dimension, dimension));
    this.centres = centres;
    this.halfGaps = new Float64Array(k * k).map((_, at) => between(centres, Math.floor(at / k), at % k) / 2);
    if (before.length === centres.length) this.review(new Float64Array(k).map((_, at) => between(before, at, at)));
    else this.assignAfresh(k);
  }

  private assignAfresh(k: number): void {
    const { data, dimension } = this.points;
    this.sums = new Float64Array(k * dimension);
    this.weights = new Float64Array(k);
    this.sizes = new Int32Array(k);
    for (let point = 0; point < this.owners.length; point++) {
      const distance = Math.sqrt(squaredDistance(data, point * dimension, this.centres, 0, dimension));
      this.owners[point] = this.findOwner(point, 0, distance);
      this.count(point, 1);
    }
  }

  private review(moves: Float64Array): void {
    const { owners, upper, lower, centres, halfGaps } = this;
    const { data, dimension } = this.points;
    const k = moves.length;
    const overOthers = (own: number, figure: (other: number) => number) =>
      moves.reduce((most, _, other) => (other === own ? most : Math.max(most, figure(other))), -Infinity);
    const othersMove = moves.map((_, own) => overOthers(own, (other) => moves[other]));
    const safeRadius = moves.map((_, own) => -overOthers(own, (other) => -halfGaps[own * k + other]));

    for (let point = 0; point < owners.length; point++) {
      const owner = owners[point];
      upper[point] += moves[owner];
      lower[point] -= othersMove[owner];
      const safe = lower[point] > safeRadius[owner] ? lower[point] : safeRadius[owner];
      if (upper[point] * CLEAR_WIN < safe) continue;
      upper[point] = Math.sqrt(squaredDistance(data, point * dimension, centres, owner * dimension, dimension));
      if (upper[point] * CLEAR_WIN < safe) continue;
      const next = this.findOwner(point, owner, upper[point]);
      if (next === owner) continue;
      this.count(point, -1);
      owners[point] = next;
      this.count(point, 1);
    }
  }

  /** The nearest centre, given the distance to one. It renews the point's bounds. */
  private findOwner(point: number, known: number, knownDistance: number): number {
    const { centres, halfGaps } = this;
    const { data, dimension } = this.points;
    const k = this.sizes.length;
    let owner = known;
    let least = knownDistance;
    let next = Infinity;
    for (let centre = 0; centre < k; centre++) {
      if (centre === known) continue;
      const halfGap = halfGaps[owner * k + centre];
      const hopeless = halfGap > least * CLEAR_WIN;
      const distance = hopeless
        ? 2 * halfGap - least
        : Math.sqrt(squaredDistance(data, point * dimension, centres, centre * dimension, dimension));
      if (distance < least || (distance === least && centre < owner)) {
        next = least;
        least = distance;
        owner = centre;
      } else if (distance < next) next = distance;
    }
    this.upper[point] = least;
    this.lower[point] = next;
    return owner;
  }

  /** Adds a point to its owner's totals, or with a `sign` of -1 takes it out. */
  private count(point: number, sign: number): void {
    const { sums } = this;
    const { data, dimension } = this.points;
    const owner = this.owners[point];
    const weight = sign * weightOf(this.points, point);
    this.sizes[owner] += sign;
    this.weights[owner] += weight;
    for (let axis = 0; axis < dimension; axis++)
      sums[owner * dimension + axis] += weight * data[point * dimension + axis];
  }
}

import { addRow, countOf, type Points, pick, squaredDistance, weightOf } from "../points.js";
import { Probe } from "../probe.js";
import { sampleIndices, seededRandom } from "../random.js";
import type { Assigner, Totals } from "./assigner.js";

const SKETCH_POINTS = 1024;
/** Bounds gather rounding, so a point is skipped only if it wins by this factor. */
const CLEAR_WIN = 1 + 1e-12;

/**
 * Hamerly's bounds, for more dimensions than a kd-tree can prune. A point knows by what margin its own centre is
 * nearest, and is not looked at again until the centres have moved that far in all.
 */
export class HamerlyAssigner implements Assigner {
  private readonly owners: Int32Array;
  /** For each centre, how much of a margin its points may have lost so far; for each point, the loss that it can bear. */
  private losses = new Float64Array(0);
  private readonly bearable: Float64Array;
  private centres: Float64Array = new Float64Array(0);
  /** Half the distance between each pair of centres. A point nearer than that to one cannot prefer the other. */
  private halfGaps = new Float64Array(0);
  private readonly probe: Probe;
  private sums = new Float64Array(0);
  private weights = new Float64Array(0);
  private sizes = new Int32Array(0);

  constructor(readonly points: Points) {
    this.probe = new Probe(points);
    this.owners = new Int32Array(countOf(points));
    this.bearable = new Float64Array(countOf(points));
  }

  sketch(): Points {
    const count = this.owners.length;
    return count <= 2 * SKETCH_POINTS
      ? this.points
      : pick(this.points, sampleIndices(seededRandom(), count, SKETCH_POINTS));
  }

  restart(): void {
    this.centres = new Float64Array(0);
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
    this.centres = centres;
    this.measureGaps(k);
    const moveOf = (centre: number) =>
      Math.sqrt(squaredDistance(before, centre * dimension, centres, centre * dimension, dimension));
    if (before.length === centres.length) this.review(new Float64Array(k).map((_, centre) => moveOf(centre)));
    else this.assignAfresh(k);
  }

  private measureGaps(k: number): void {
    if (this.halfGaps.length !== k * k) this.halfGaps = new Float64Array(k * k);
    const { centres, halfGaps, probe } = this;
    for (let a = 1; a < k; a++) {
      probe.aim(centres, a);
      const distances = probe.measure(centres, 0, a);
      for (let b = 0; b < a; b++) halfGaps[a * k + b] = halfGaps[b * k + a] = Math.sqrt(distances[b]) / 2;
    }
  }

  private assignAfresh(k: number): void {
    this.sums = new Float64Array(k * this.points.dimension);
    this.weights = new Float64Array(k);
    this.sizes = new Int32Array(k);
    this.losses = new Float64Array(k);
    for (let point = 0; point < this.owners.length; point++) {
      this.owners[point] = this.findOwner(point, 0);
      this.count(point, 1);
    }
  }

  private review(moves: Float64Array): void {
    const { owners, bearable, losses } = this;
    const [furthest, second = 0] = moves.toSorted().reverse();
    moves.forEach((move, centre) => {
      losses[centre] += move + (move === furthest ? second : furthest);
    });
    for (
      let point = nextInDoubt(0, owners, losses, bearable);
      point < owners.length;
      point = nextInDoubt(point + 1, owners, losses, bearable)
    ) {
      const owner = this.findOwner(point, owners[point]);
      if (owner === owners[point]) continue;
      this.count(point, -1);
      owners[point] = owner;
      this.count(point, 1);
    }
  }

  /** The nearest centre, starting from a likely one. It renews the point's margin. */
  private findOwner(point: number, known: number): number {
    const { centres, halfGaps } = this;
    const { data, dimension } = this.points;
    const k = this.sizes.length;
    let owner = known;
    let least = Math.sqrt(squaredDistance(data, point * dimension, centres, known * dimension, dimension));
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
    this.bearable[point] = (this.losses[owner] + next) / CLEAR_WIN - least;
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
    addRow(data, point * dimension, sums, owner * dimension, dimension, weight);
  }
}

function nextInDoubt(from: number, owners: Int32Array, losses: Float64Array, bearable: Float64Array): number {
  let point = from;
  while (point < owners.length && losses[owners[point]] < bearable[point]) point++;
  return point;
}

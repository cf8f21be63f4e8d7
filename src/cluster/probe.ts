import type { Points } from "./points.js";

/** Twice the distance from the span `from` to `to`, to the span `low` to `high`. x + |x| needs no branch to mispredict. */
export function doubleGap(from: number, to: number, low: number, high: number): number {
  return low - to + Math.abs(low - to) + (from - high + Math.abs(from - high));
}

export function squaredLength(x: number, y: number, z: number): number {
  return x * x + y * y + z * z;
}

/**
 * One point, to be measured against many. Each read of a typed array costs more than the arithmetic on it, so a few of
 * its coordinates at a time are kept at hand.
 */
export class Probe {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  private data: Float64Array;
  private at = 0;
  private distances = new Float64Array(0);
  private readonly dimension: number;

  constructor({ data, dimension }: Points) {
    this.data = data;
    this.dimension = dimension;
  }

  aim(data: Float64Array, point: number): void {
    const at = point * this.dimension;
    this.data = data;
    this.at = at;
    this.x = data[at];
    if (this.dimension > 1) this.y = data[at + 1];
    if (this.dimension > 2) this.z = data[at + 2];
  }

  coordinate(axis: number): number {
    return this.data[this.at + axis];
  }

  /** The squared distances to the points from `start` up to `end`. They are listed from 0, until the next call. */
  measure(data: Float64Array, start: number, end: number, firstAxis = 0): Float64Array {
    const { dimension } = this;
    if (this.distances.length < end - start) this.distances = new Float64Array(2 * (end - start));
    let axis = firstAxis;
    for (; axis + 6 <= dimension; axis += 6) this.addSixAxes(axis, axis === firstAxis, data, start, end - start);
    for (; axis < dimension; axis += 3) this.addThreeAxes(axis, axis === firstAxis, data, start, end - start);
    return this.distances;
  }

  private addSixAxes(axis: number, isFirst: boolean, data: Float64Array, start: number, count: number): void {
    const { dimension, distances } = this;
    const u = this.coordinate(axis);
    const v = this.coordinate(axis + 1);
    const w = this.coordinate(axis + 2);
    const x = this.coordinate(axis + 3);
    const y = this.coordinate(axis + 4);
    const z = this.coordinate(axis + 5);
    for (let point = 0, at = start * dimension + axis; point < count; point++, at += dimension) {
      distances[point] =
        (isFirst ? 0 : distances[point]) +
        squaredLength(u - data[at], v - data[at + 1], w - data[at + 2]) +
        squaredLength(x - data[at + 3], y - data[at + 4], z - data[at + 5]);
    }
  }

  /** Or as many as are left. */
  private addThreeAxes(axis: number, isFirst: boolean, data: Float64Array, start: number, count: number): void {
    const { dimension, distances } = this;
    const left = dimension - axis;
    const x = this.coordinate(axis);
    const y = left > 1 ? this.coordinate(axis + 1) : 0;
    const z = left > 2 ? this.coordinate(axis + 2) : 0;
    for (let point = 0, at = start * dimension + axis; point < count; point++, at += dimension) {
      distances[point] =
        (isFirst ? 0 : distances[point]) +
        squaredLength(x - data[at], left > 1 ? y - data[at + 1] : 0, left > 2 ? z - data[at + 2] : 0);
    }
  }

  /** The squared distance to a kd-tree node's box. */
  gapTo(boxes: Float64Array, node: number): number {
    const { dimension } = this;
    const low = node * 2 * dimension;
    const high = low + dimension;
    const x = doubleGap(this.x, this.x, boxes[low], boxes[high]);
    const y = dimension > 1 ? doubleGap(this.y, this.y, boxes[low + 1], boxes[high + 1]) : 0;
    const z = dimension > 2 ? doubleGap(this.z, this.z, boxes[low + 2], boxes[high + 2]) : 0;
    const sum = squaredLength(x, y, z);
    return (dimension > 3 ? sum + this.furtherGaps(boxes, low, high) : sum) / 4;
  }

  private furtherGaps(boxes: Float64Array, low: number, high: number): number {
    let sum = 0;
    for (let axis = 3; axis < this.dimension; axis++) {
      const value = this.coordinate(axis);
      const gap = doubleGap(value, value, boxes[low + axis], boxes[high + axis]);
      sum += gap * gap;
    }
    return sum;
  }
}

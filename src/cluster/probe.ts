import { type Points, squaredDistance } from "./points.js";

/** Twice the distance from the span `from` to `to`, to the span `low` to `high`. x + |x| needs no branch to mispredict. */
export function doubleGap(from: number, to: number, low: number, high: number): number {
  return low - to + Math.abs(low - to) + (from - high + Math.abs(from - high));
}

/**
 * One point, to be measured against many. Each read of a typed array costs more than the arithmetic on it, so its first
 * three coordinates are kept at hand.
 */
export class Probe {
  private x = 0.5;
  private y = 0.5;
  private z = 0.5;
  private data: Float64Array;
  private at = 0;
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

  /** The squared distance to a point. */
  distanceTo(data: Float64Array, point: number): number {
    const { dimension } = this;
    const at = point * dimension;
    const x = this.x - data[at];
    const y = dimension > 1 ? this.y - data[at + 1] : 0;
    const z = dimension > 2 ? this.z - data[at + 2] : 0;
    const sum = x * x + y * y + z * z;
    return dimension > 3 ? sum + squaredDistance(this.data, this.at + 3, data, at + 3, dimension - 3) : sum;
  }

  /** The squared distance to a kd-tree node's box. */
  gapTo(boxes: Float64Array, node: number): number {
    const { dimension } = this;
    const low = node * 2 * dimension;
    const high = low + dimension;
    const x = doubleGap(this.x, this.x, boxes[low], boxes[high]);
    const y = dimension > 1 ? doubleGap(this.y, this.y, boxes[low + 1], boxes[high + 1]) : 0;
    const z = dimension > 2 ? doubleGap(this.z, this.z, boxes[low + 2], boxes[high + 2]) : 0;
    const sum = x * x + y * y + z * z;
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

import { type Loads, loadsOf } from "../drive/limits.js";
import { present } from "../drive/sample.js";
import { FEATURES, SLOT } from "../model/features.js";

/** Drives are resampled to this many seconds a row, so that a 100 Hz logger does not outvote a 1 Hz one. */
export const ROW_SECONDS = 0.5;
/** After the features, a row holds the signed steering, and the lateral acceleration that was measured with it. */
export const SIGNED_STEERING = FEATURES.length;
export const MEASURED_LATERAL = FEATURES.length + 1;
export const ROW_WIDTH = FEATURES.length + 2;

/** Resampled Motion, with NaN for what is missing. */
export class MotionTable {
  data = new Float64Array(1024 * ROW_WIDTH);
  count = 0;
  /** The rows that begin a trip, and those that follow any break in the data, a new trip included. */
  readonly tripStarts: number[] = [];
  readonly breaks = new Set<number>();

  append(row: Float64Array): void {
    if ((this.count + 1) * ROW_WIDTH > this.data.length) {
      const larger = new Float64Array(2 * this.data.length);
      larger.set(this.data);
      this.data = larger;
    }
    this.data.set(row, this.count++ * ROW_WIDTH);
  }

  clear(): void {
    this.count = 0;
    this.tripStarts.length = 0;
    this.breaks.clear();
  }

  at(row: number, slot: number): number {
    return this.data[row * ROW_WIDTH + slot];
  }

  set(row: number, slot: number, value: number): void {
    this.data[row * ROW_WIDTH + slot] = value;
  }

  /** A view, not a copy. */
  row(row: number): Float64Array {
    return this.data.subarray(row * ROW_WIDTH, (row + 1) * ROW_WIDTH);
  }

  loads(row: number): Loads {
    const speed = this.at(row, SLOT.speed);
    return loadsOf(speed, present(this.at(row, SLOT.lateral)), present(this.at(row, SLOT.longitudinal)));
  }

  /** Each trip's first row, and the row after its last. */
  trips(): [number, number][] {
    return this.tripStarts.map((start, trip) => [start, this.tripStarts[trip + 1] ?? this.count]);
  }

  has(slot: number): boolean {
    for (let row = 0; row < this.count; row++) if (!Number.isNaN(this.at(row, slot))) return true;
    return false;
  }
}

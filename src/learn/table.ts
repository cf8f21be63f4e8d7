import type { Loads } from "../drive/limits.js";
import { LIMIT_PRESETS, loadsOf } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { Series } from "../drive/series.js";
import type { Feature } from "../model/features.js";
import { MOTION_FEATURES, writeFeatures } from "../model/features.js";

/** Drives are resampled to this many seconds a row, so that a 100 Hz logger does not outvote a 1 Hz one. */
export const ROW_SECONDS = 0.5;
const COLUMNS = [...MOTION_FEATURES, "signedSteering", "measuredLateral", "isSteered"] as const;
/** Each column's place. A model's signals follow these. */
export const SLOT = Object.fromEntries(COLUMNS.map((name, slot) => [name, slot])) as Record<
  (typeof COLUMNS)[number],
  number
>;
/** A row leads to what happens within this many more. */
const SEQUEL_ROWS = 1 / ROW_SECONDS;

/** The series that modes are learned from: the features of one log after another. */
export class LearningSeries extends Series<Feature> {
  /** The rows that begin a log, and those that follow any break in the data, a new log included. */
  private readonly logStarts: number[] = [];
  readonly breaks = new Set<number>();

  constructor(private readonly signals: readonly string[]) {
    super([...COLUMNS, ...signals]);
  }

  /** One that has come from another thread has its fields, but not its methods. */
  static revived(series: LearningSeries): LearningSeries {
    return Object.assign(new LearningSeries(series.signals), series);
  }

  /** Gives what adds a log's Motion, as a row every `ROW_SECONDS`. Gaps add nothing. */
  startLog(): (motion: Motion) => void {
    const row = new Float64Array(this.names.length);
    let nextTime: number | undefined;
    this.logStarts.push(this.length);

    return (motion) => {
      if (motion.afterGap || motion.speed === undefined) nextTime = undefined;
      if (motion.speed === undefined) return;
      if (nextTime === undefined) {
        this.breaks.add(this.length);
        nextTime = motion.time;
      }
      if (motion.time < nextTime) return;

      writeFeatures(motion, MOTION_FEATURES, row);
      if (this.signals.length > 0) writeFeatures(motion, this.signals, row.subarray(COLUMNS.length));
      row[SLOT.signedSteering] = motion.steering ?? Number.NaN;
      row[SLOT.measuredLateral] = motion.measuredLateral ?? Number.NaN;
      row[SLOT.isSteered] = Number(motion.bendSource === "steering");
      for (; nextTime <= motion.time; nextTime += ROW_SECONDS) this.push(nextTime, row);
    };
  }

  clear(): void {
    this.length = this.logStarts.length = 0;
    this.breaks.clear();
  }

  slotsOf(features: readonly Feature[]): number[] {
    return features.map((feature) => this.names.lastIndexOf(feature));
  }

  read(row: number, slots: readonly number[], values: Float64Array): void {
    for (let at = 0; at < slots.length; at++) values[at] = this.at(row, slots[at]);
  }

  /**
   * Writes what a row led to, from `at` on: for each of `AXES` how much its load still grew, then for each whether it
   * passed a dry road's limit. They are NaN for an axis that was not watched.
   */
  readSequel(row: number, values: Float64Array, at: number): void {
    const now = this.loads(row);
    let { cornering, braking, accelerating } = now;
    for (let next = row + 1; this.isSequel(row, next); next++) {
      const loads = this.loads(next);
      cornering = Math.max(cornering, loads.cornering);
      braking = Math.max(braking, loads.braking);
      accelerating = Math.max(accelerating, loads.accelerating);
    }
    // Each is 0, or else NaN, which spreads.
    const [across, along] = [0 * this.at(row, SLOT.lateral), 0 * this.at(row, SLOT.longitudinal)];
    values[at] = across + cornering - now.cornering;
    values[at + 1] = along + braking - now.braking;
    values[at + 2] = along + accelerating - now.accelerating;
    values[at + 3] = across + Number(cornering >= LIMIT_PRESETS.dry.cornering);
    values[at + 4] = along + Number(braking >= LIMIT_PRESETS.dry.braking);
    values[at + 5] = along + Number(accelerating >= LIMIT_PRESETS.dry.accelerating);
  }

  /** Adds another series' row and those that it led to, and gives its new place. */
  copyWithSequel(source: LearningSeries, row: number): number {
    const place = this.length;
    this.breaks.add(place);
    for (let next = row; next === row || source.isSequel(row, next); next++)
      this.push(
        0,
        this.names.map((_, slot) => source.at(next, slot)),
      );
    return place;
  }

  private isSequel(row: number, next: number): boolean {
    return next <= row + SEQUEL_ROWS && next < this.length && !this.breaks.has(next);
  }

  private loads(row: number): Loads {
    return loadsOf(this.at(row, SLOT.speed), this.at(row, SLOT.lateral) || 0, this.at(row, SLOT.longitudinal) || 0);
  }

  /** Each log's first row, and the row after its last. */
  logs(): [number, number][] {
    return this.logStarts.map((start, log) => [start, this.logStarts[log + 1] ?? this.length]);
  }

  has(feature: Feature): boolean {
    return this.column(feature).some((value) => !Number.isNaN(value));
  }
}

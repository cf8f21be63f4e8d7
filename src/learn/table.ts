import { present } from "../drive/channels.js";
import type { Loads } from "../drive/limits.js";
import { loadsOf } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { Series } from "../drive/series.js";
import type { Feature } from "../model/features.js";
import { FEATURES, SLOT, writeFeatures } from "../model/features.js";

/** Drives are resampled to this many seconds a row, so that a 100 Hz logger does not outvote a 1 Hz one. */
export const ROW_SECONDS = 0.5;
const COLUMNS = [...FEATURES, "signedSteering", "measuredLateral", "isSteered"] as const;
export const SIGNED_STEERING = COLUMNS.indexOf("signedSteering");
export const MEASURED_LATERAL = COLUMNS.indexOf("measuredLateral");
/** 1 where the lateral acceleration is worked out from the steering. */
export const IS_STEERED = COLUMNS.indexOf("isSteered");

/** The series that modes are learned from: the features of one log after another. */
export class LearningSeries extends Series<(typeof COLUMNS)[number]> {
  /** The rows that begin a log, and those that follow any break in the data, a new log included. */
  private readonly logStarts: number[] = [];
  readonly breaks = new Set<number>();
  private readonly scratch = new Float64Array(COLUMNS.length);

  constructor() {
    super(COLUMNS);
  }

  /** Gives what adds a log's Motion, as a row every `ROW_SECONDS`. Gaps add nothing. */
  startLog(): (motion: Motion) => void {
    const row = this.scratch;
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

      writeFeatures(motion, row);
      row[SIGNED_STEERING] = motion.steering ?? Number.NaN;
      row[MEASURED_LATERAL] = motion.measuredLateral ?? Number.NaN;
      row[IS_STEERED] = Number(motion.bendSource === "steering");
      for (; nextTime <= motion.time; nextTime += ROW_SECONDS) this.push(nextTime, row);
    };
  }

  clear(): void {
    this.length = this.logStarts.length = 0;
    this.breaks.clear();
  }

  /** A row's features. The array is used again by the next call. */
  features(row: number): Float64Array {
    for (let slot = 0; slot < FEATURES.length; slot++) this.scratch[slot] = this.at(row, slot);
    return this.scratch;
  }

  loads(row: number): Loads {
    const speed = this.at(row, SLOT.speed);
    return loadsOf(speed, present(this.at(row, SLOT.lateral)), present(this.at(row, SLOT.longitudinal)));
  }

  /** Each log's first row, and the row after its last. */
  logs(): [number, number][] {
    return this.logStarts.map((start, log) => [start, this.logStarts[log + 1] ?? this.length]);
  }

  has(feature: Feature): boolean {
    return this.column(feature).some((value) => !Number.isNaN(value));
  }
}

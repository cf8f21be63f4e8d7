import type { Assessment } from "../classify/assessment.js";
import { LONGEST_WATCHED_STEP } from "../drive/clock.js";
import { SEVERITY } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { Series } from "../drive/series.js";
import { KMH_PER_MPS } from "../drive/units.js";
import type { Fuel } from "../model/fuel.js";
import { measuredRate } from "../model/fuel.js";
import { LONG_STOP, LONGEST_BRIDGE } from "./boundary.js";
import type { TripSeries } from "./trip.js";
import { TRIP_COLUMNS } from "./trip.js";

const BRIDGED_STEPS = 2.5;
/** The seconds that a log's first step may take, as far as anything is known. */
const FIRST_STEP = 60;

/** Over time; NaN of nothing. */
class Mean {
  private sum = 0;
  private seconds = 0;

  get value(): number {
    return this.sum / this.seconds;
  }

  add(value: number, seconds: number): void {
    this.sum += value * seconds;
    this.seconds += seconds;
  }

  clear(): void {
    this.sum = this.seconds = 0;
  }
}

/** Makes a trip's series from its Motion. */
export class Resampler {
  series: TripSeries = new Series(TRIP_COLUMNS);
  /** The seconds of the gaps that were too long to bridge. */
  skipped = 0;
  /** The last moment that had a speed. */
  private last: Motion | undefined;
  private mode = -1;
  private lastSpan = FIRST_STEP;
  /** Of the second in hand: when it began, the speed and lateral load then, and the fuel and power logged so far. */
  private opening = { time: 0, speed: 0, lateral: Number.NaN };
  private readonly burned = new Mean();
  private readonly drawn = new Mean();

  constructor(private readonly fuel: Fuel) {}

  /** Begins another series. The second in hand goes into that one. */
  restart(): void {
    this.series = new Series(TRIP_COLUMNS);
  }

  add({ motion, level, modeIndex }: Assessment): void {
    const { last } = this;
    if (motion.speed === undefined) return;
    const span = motion.time - (last?.time ?? Infinity);
    // What would be a gap in a dongle's log is a tracker's usual step.
    const isBridged = span >= 0 && span < LONG_STOP && span <= Math.max(LONGEST_BRIDGE, BRIDGED_STEPS * this.lastSpan);
    const isWatched = level !== "no-data" && !motion.afterGap && span <= LONGEST_WATCHED_STEP;
    this.mode = modeIndex;
    if (span > 0) this.lastSpan = span;
    if (last && isBridged) this.cover(last, motion, isWatched ? SEVERITY[level] : Number.NaN);
    else this.openSecond(motion.time, motion.speed / KMH_PER_MPS, Math.abs(motion.lateral ?? Number.NaN));
    if (!isBridged && span > 0) this.skipped += span;
    this.last = motion;
  }

  private openSecond(time: number, speed: number, lateral: number): void {
    this.opening = { time, speed, lateral };
    this.burned.clear();
    this.drawn.clear();
  }

  /** Spreads the time between two moments over the seconds that it touches. */
  private cover(from: Motion, to: Motion, level: number): void {
    const rate = measuredRate(this.fuel, to.fuel, to.airflow);
    const rateBefore = measuredRate(this.fuel, from.fuel, from.airflow);
    const span = to.time - from.time;
    for (let time = from.time; time < to.time;) {
      const until = Math.min(to.time, this.opening.time + 1);
      const middle = ((time + until) / 2 - from.time) / span;
      if (rate !== undefined) this.burned.add(between(rateBefore, rate, middle), until - time);
      if (to.power !== undefined) this.drawn.add(between(from.power, to.power, middle), until - time);
      if (until === this.opening.time + 1) this.closeSecond(from, to, (until - from.time) / span, level);
      time = until;
    }
  }

  /** Motion is read only at a second's two ends, as that is all that a slow logger sees of it. */
  private closeSecond(from: Motion, to: Motion, share: number, level: number): void {
    const { series, opening } = this;
    const speed = between(from.speed, to.speed as number, share) / KMH_PER_MPS;
    const isWatched = to.lateral !== undefined && !to.afterGap;
    const lateral = isWatched ? Math.abs(between(from.lateral, to.lateral as number, share)) : Number.NaN;
    const means = [(opening.speed + speed) / 2, (opening.lateral + lateral) / 2, this.burned.value, this.drawn.value];
    series.push(opening.time, [...means, to.rpm ?? Number.NaN, level, this.mode]);
    this.openSecond(opening.time + 1, speed, lateral);
  }
}

function between(before: number | undefined, after: number, share: number): number {
  return before === undefined ? after : before + share * (after - before);
}

import { type Alert, type Assessment, isAlert } from "../classify/assessment.js";
import { SEVERITY } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { KMH_PER_MPS } from "../drive/units.js";
import { type Fuel, measuredRate } from "../model/fuel.js";

/** A trip as one entry a second, which makes its scores the same at any sample rate. What is missing is NaN. */
export interface Leg {
  /** Seconds from the log's first row. They skip where the log has a long gap. */
  times: number[];
  /** In m/s. */
  speeds: number[];
  /** Without its sign. */
  laterals: number[];
  /** Litres an hour, where logged. */
  rates: number[];
  rpms: number[];
  /** The severity of the level; NaN in a short gap that was bridged. */
  levels: number[];
  alerts: Alert[];
}

/** Over a gap of up to this many seconds the car plausibly drove on as before and after. A longer one adds nothing. */
const LONGEST_BRIDGE = 20;
/** A stop or gap of this many seconds ends a trip, and so does a whole day's driving. */
const LONG_STOP = 600;
const LONGEST_LEG = 86_400;
const STANDING = 0.3;

const startLeg = (): Leg => ({ times: [], speeds: [], laterals: [], rates: [], rpms: [], levels: [], alerts: [] });

/** Writes down a log's events second by second, and hands over each trip in it as that ends. */
export class Journal {
  private leg = startLeg();
  /** The last moment that had a speed. */
  private last: Motion | undefined;
  /** When the second in hand began. */
  private second = 0;
  private movedAt = 0;
  private hasHandedOver = false;
  /** Of the second in hand: its length so far, and the integrals over it. */
  private readonly sums = { seconds: 0, metres: 0, fuel: 0, fuelSeconds: 0, lateral: 0, lateralSeconds: 0 };

  constructor(
    private readonly fuel: Fuel,
    private readonly onLeg: (leg: Leg) => void,
  ) {}

  add(event: Assessment | Alert): void {
    if (isAlert(event)) {
      if (event.clearedAt !== null) this.leg.alerts.push(event);
      return;
    }
    const { motion, level } = event;
    const { last } = this;
    if (motion.speed === undefined || level === "no-data") return;
    const span = motion.time - (last?.time ?? Infinity);
    if (motion.speed / KMH_PER_MPS > STANDING) {
      if (motion.time - this.movedAt >= LONG_STOP || this.leg.times.length >= LONGEST_LEG) this.endLeg();
      this.movedAt = motion.time;
    }
    if (last && span >= 0 && span <= LONGEST_BRIDGE)
      this.cover(last, motion, motion.afterGap ? Number.NaN : SEVERITY[level]);
    else this.skipTo(motion.time);
    this.last = motion;
  }

  /** A log in which the car never moves still gives one trip. */
  finish(): void {
    this.endLeg();
    if (!this.hasHandedOver) this.onLeg(this.leg);
  }

  /** Hands over the trip as it stands, without ending it. */
  preview(): void {
    if (this.leg.speeds.some((speed) => speed > STANDING)) this.onLeg(this.leg);
  }

  private skipTo(time: number): void {
    this.second = time;
    this.clearSums();
  }

  private clearSums(): void {
    const { sums } = this;
    sums.seconds = sums.metres = sums.fuel = sums.fuelSeconds = sums.lateral = sums.lateralSeconds = 0;
  }

  /** Spreads the time between two moments over the seconds that it touches. */
  private cover(from: Motion, to: Motion, level: number): void {
    const { sums } = this;
    const rate = measuredRate(this.fuel, to.fuel, to.airflow);
    const rateBefore = measuredRate(this.fuel, from.fuel, from.airflow);
    for (let time = from.time; time < to.time; ) {
      const until = Math.min(to.time, this.second + 1);
      const seconds = until - time;
      const share = ((time + until) / 2 - from.time) / (to.time - from.time);
      sums.seconds += seconds;
      sums.metres += (seconds * between(from.speed, to.speed as number, share)) / KMH_PER_MPS;
      if (rate !== undefined) {
        sums.fuel += seconds * between(rateBefore, rate, share);
        sums.fuelSeconds += seconds;
      }
      if (to.lateral !== undefined && !to.afterGap) {
        sums.lateral += seconds * between(from.lateral && Math.abs(from.lateral), Math.abs(to.lateral), share);
        sums.lateralSeconds += seconds;
      }
      if (until === this.second + 1) this.closeSecond(level, to.rpm ?? Number.NaN);
      time = until;
    }
  }

  private closeSecond(level: number, rpm: number): void {
    const { leg, sums } = this;
    leg.times.push(this.second++);
    leg.speeds.push(sums.metres / sums.seconds);
    leg.laterals.push(sums.lateral / sums.lateralSeconds);
    leg.rates.push(sums.fuel / sums.fuelSeconds);
    leg.rpms.push(rpm);
    leg.levels.push(level);
    this.clearSums();
  }

  private endLeg(): void {
    const { leg } = this;
    const lastMoving = leg.speeds.findLastIndex((speed) => speed > STANDING);
    if (lastMoving < 0) return;
    // A long stop is no part of the trip, unless the engine is known to have run through it.
    const hasRun = (leg.rpms.at(-1) as number) > 0 || (leg.rates.at(-1) as number) > 0;
    if (leg.times.length - lastMoving >= LONG_STOP && !hasRun) {
      for (const list of [leg.times, leg.speeds, leg.laterals, leg.rates, leg.rpms, leg.levels])
        list.length = lastMoving + 1;
    }
    this.onLeg(leg);
    this.hasHandedOver = true;
    this.leg = startLeg();
  }
}

function between(before: number | undefined, after: number, share: number): number {
  return before === undefined ? after : before + share * (after - before);
}

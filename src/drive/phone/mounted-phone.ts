import { lateralFromYaw } from "../car.js";
import type { Sample } from "../channels.js";
import { blankSample } from "../channels.js";
import { KMH_PER_MPS, roundTo } from "../units.js";
import { ForwardFinder } from "./forward.js";
import type { PhoneReading } from "./mount.js";
import { LONGEST_STEP, Mount } from "./mount.js";
import { Reckoner } from "./reckoner.js";
import { TurningSign } from "./turning-sign.js";
import { dot, scaled } from "./vector.js";

/** A sample is given at most this often, in seconds. */
const SAMPLE_SPACING = 0.035;
/** The speed's slope is taken over at least this many seconds, and a speed that is older than that says nothing. */
const SLOPE_SPAN = 0.9;
const STALE_SECONDS = 2.5;
/** A receiver that gives fixes within this many seconds of each other is not a phone's, and needs no help. */
const QUICK_FIXES = 0.3;
/** In m/s². */
const STRAIGHT = 0.5;
/** When the phone is picked up, the reckoned speed returns to the fixes by this many km/h at each, from at most that many off. */
const RETURNING = { step: 3, most: 12 };

/**
 * A phone as a car's sensors. Its raw axes and the speed go in, and samples in the car's own axes come out. The app and
 * the readers of phones' exports both use it.
 */
export class MountedPhone {
  private readonly mount = new Mount();
  private readonly turning = new TurningSign();
  private finder = new ForwardFinder();
  private reckoner: Reckoner | undefined;
  private moves = 0;
  private sensedAt = -Infinity;
  private givenAt = -Infinity;
  /** The last fresh speed, in km/h, and the one from which the next slope is taken. */
  private heard = { time: -Infinity, speed: 0, isLate: true };
  private anchor = this.heard;
  private slope = 0;
  private lastReckoned: number | undefined;
  private excess = 0;

  /** Takes the phone's axes, and gives a sample if one is due. */
  sense(time: number, reading: PhoneReading): Sample | undefined {
    const { mount } = this;
    const elapsed = time - this.sensedAt;
    if (elapsed === 0) return undefined;
    this.sensedAt = time;
    const speed = this.speedAt(time);
    mount.sense(reading, Math.abs(elapsed), speed, this.slope);
    if (mount.moves !== this.moves) [this.finder, this.moves] = [new ForwardFinder(), mount.moves];
    const { rate } = mount;
    const { forward } = this.finder;
    if (rate === undefined || speed === undefined || !forward) this.reckoner = undefined;
    if (rate === undefined || speed === undefined) return undefined;

    const lateral = lateralFromYaw(speed, rate);
    this.turning.sense(rate * elapsed, Math.abs(lateral) < STRAIGHT);
    this.finder.sense(time, mount.push, scaled(mount.up, lateral), elapsed);
    if (forward) {
      this.reckoner ??= new Reckoner();
      this.reckoner.sense(dot(mount.push, forward), elapsed);
    }
    if (Math.abs(time - this.givenAt) < SAMPLE_SPACING) return undefined;
    return this.withMotion({ ...blankSample(), time });
  }

  /** Takes a sample of the other readings, and gives it with the phone's. A speed in it must be fresh. */
  hear(sample: Sample, isByGps: boolean): Sample {
    const { time, speed, heading } = sample;
    if (speed !== undefined) this.hearSpeed(time, Math.abs(speed), isByGps);
    if (heading !== undefined) this.turning.hearHeading(time, heading, this.heard.speed);
    if (speed === undefined || this.mount.rate !== undefined) return this.withMotion({ ...sample });
    return { ...sample, speed: this.returning(speed) };
  }

  /** A jump from the reckoned speed to the fix would look like braking. */
  private returning(fix: number): number {
    const excess = this.lastReckoned === undefined ? this.excess : this.lastReckoned - fix;
    this.excess = Math.sign(excess) * Math.max(0, Math.min(Math.abs(excess), RETURNING.most) - RETURNING.step);
    this.lastReckoned = undefined;
    return fix > RETURNING.most ? roundTo(fix + this.excess, 2) : fix;
  }

  private hearSpeed(time: number, speed: number, isByGps: boolean): void {
    const { anchor, finder } = this;
    this.heard = { time, speed, isLate: isByGps && time - this.heard.time > QUICK_FIXES };
    this.reckoner?.hearFix(speed / KMH_PER_MPS, finder.lateness, finder.gainSince(time));
    const seconds = time - anchor.time;
    if (Math.abs(seconds) < SLOPE_SPAN) return;
    const follows = seconds > 0 && seconds <= STALE_SECONDS;
    this.anchor = this.heard;
    this.slope = follows ? (speed - anchor.speed) / KMH_PER_MPS / seconds : 0;
    if (follows && this.isSensing(time)) finder.compare(anchor.time, time, this.slope);
  }

  private isSensing(time: number): boolean {
    return this.mount.rate !== undefined && Math.abs(time - this.sensedAt) <= LONGEST_STEP;
  }

  private reckonedAt(time: number): number | undefined {
    const { heard, reckoner } = this;
    const speed = heard.isLate && Math.abs(time - heard.time) <= STALE_SECONDS ? reckoner?.speed : undefined;
    return speed && KMH_PER_MPS * speed;
  }

  private speedAt(time: number): number | undefined {
    return this.reckonedAt(time) ?? (Math.abs(time - this.heard.time) <= STALE_SECONDS ? this.heard.speed : undefined);
  }

  /** What the car's own sensors gave is left as it is. */
  private withMotion(sample: Sample): Sample {
    const { time } = sample;
    if (this.speedAt(time) === undefined || !this.isSensing(time)) return sample;
    const reckoned = this.reckonedAt(time);
    this.lastReckoned = reckoned;
    this.excess = 0;
    if (reckoned !== undefined) sample.speed = roundTo(reckoned, 2);
    sample.yaw ??= roundTo(this.turning.sign * (this.mount.rate as number), 2);
    sample.longitudinal ??= this.reckoner && roundTo(this.reckoner.acceleration, 2);
    this.givenAt = time;
    return sample;
  }
}

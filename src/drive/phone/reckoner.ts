// Speeds are in m/s, and accelerations in m/s².

import { GENTLE_SLOPE } from "../slope.js";
import { clamp } from "../units.js";

/** Brakes and engines build up no faster, in m/s³. A jolt does, and is cut down to nothing. */
const MOST_JERK = 40;
/** An error against a fix is worked off over this many seconds, and never makes firm driving look harder. */
const CORRECTING_SECONDS = 3;
const MOST_CORRECTION = 1;
/** This share of each correction is put down to the accelerometer, as on a hill. */
const BIAS_SHARE = 0.15;
const MOST_BIAS = 1.5;
/** A fix contradicts the accelerometer if it is off by more than this, and by all that the car has gained since. */
const CONTRADICTION = 4;
/** A car that stands does not creep with its accelerometer's errors, until it is pushed this hard. */
const STANDING = 0.3;
const PULLING_AWAY = 0.7;

/** Carries a GPS speed on between its fixes, by the accelerometer. So braking shows at once, and not a second late. */
export class Reckoner {
  acceleration = 0;
  /** Undefined until a fix has come, and after one that contradicts it. */
  speed: number | undefined;
  private bias = 0;
  private correction = 0;
  private isStanding = false;

  sense(push: number, elapsed: number): void {
    this.acceleration += clamp(push - this.bias - this.acceleration, -MOST_JERK * elapsed, MOST_JERK * elapsed);
    this.isStanding &&= this.acceleration < PULLING_AWAY;
    const most = Math.max(Math.abs(this.acceleration), GENTLE_SLOPE);
    const slope = this.isStanding ? -MOST_CORRECTION : clamp(this.acceleration + this.correction, -most, most);
    if (this.speed !== undefined) this.speed = Math.max(0, this.speed + slope * elapsed);
  }

  /** The fix tells of a moment `lateness` seconds ago, and the pushes since then add up to `pushed`. */
  hearFix(fix: number, lateness: number, pushed: number): void {
    const gain = pushed - this.bias * lateness;
    const speed = this.speed ?? fix;
    const error = Math.max(0, fix + gain) - speed;
    this.isStanding = fix < STANDING;
    this.correction = clamp(error / CORRECTING_SECONDS, -MOST_CORRECTION, MOST_CORRECTION);
    this.bias = this.isStanding ? 0 : clamp(this.bias - BIAS_SHARE * this.correction, -MOST_BIAS, MOST_BIAS);
    this.speed = Math.abs(error) > CONTRADICTION + Math.abs(gain) ? undefined : speed;
  }
}

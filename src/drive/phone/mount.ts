// Rates are in degrees a second, and accelerations in m/s².

import { lateralFromYaw, TYRE_LIMIT } from "../car.js";
import { clamp, GRAVITY, KMH_PER_MPS, lagShare, RADIANS_PER_DEGREE } from "../units.js";
import type { Vector } from "./vector.js";
import { across, cross, direction, dot, plus, scaled, size, towards, ZERO } from "./vector.js";

/** What a phone senses at one moment. */
export interface PhoneReading {
  /** With gravity. */
  force: Vector;
  /** Where the phone has an estimate of its own. */
  gravity?: Vector;
  rotation: Vector;
}

/** Readings further apart than this many seconds may have missed a grab. */
export const LONGEST_STEP = 0.3;
/** Smoothing against vibration takes this many seconds, or this many readings of a slow logger. */
const SMOOTHING = { seconds: 0.06, readings: 2.5 };
/** Whether the phone is fixed is judged over this many seconds, in which a rattle cancels out. */
const WATCHING_SECONDS = 0.15;
/** A car pitches and rolls more slowly than this, and is never pushed harder than that. */
const MOST_TUMBLE = { fixed: 20, settling: 12 };
const MOST_PUSH = 1.6 * TYRE_LIMIT;
/** No car turns in a smaller circle, in metres. Beyond that, this rate is left for noise and for a late speed. */
const TURNING_RADIUS = 4;
const SPARE_RATE = 15;
/** A bend pushes the phone too. A turn counts for this much more than is felt, and one that claims that much was a twist. */
const UNFELT = { believed: 2, twist: 4.5 };
/** In m/s³: how fast a swerve builds up, and how fast one is believed while the phone shakes or tumbles too. */
const MOST_RISE = { steady: 50, shaken: 12 };
/** A rattle passes through rest twice in each swing, so the phone counts as shaken for this many seconds more. */
const SHAKEN_SECONDS = 0.15;
/** An accelerometer that has been the same to the digit for this many seconds is no witness. */
const STUCK_SECONDS = 2;
/** The phone has been moved once it has turned by this many degrees, or leans that far from where it has been lately. */
const MOVED_DEGREES = 12;
const LEANING_SECONDS = 8;
/** After a knock or a move, the phone must lie still for this many seconds. */
const SETTLING_SECONDS = 1.5;
/** Gravity is followed over this many seconds of calm driving. A push of `CALM` makes that four times as long. */
const GRAVITY_SECONDS = 8;
const CALM = 1;
const LEAST_CALMNESS = { sensed: 0.1, given: 0.3 };
/** Readings further apart than this many seconds catch the car's shaking at random, and add up to nothing true. */
const LONGEST_CARRIED_STEP = 0.06;
/** While the car stands, the gyroscope's drift is learned over this many seconds, up to this rate. */
const DRIFT = { seconds: 5, most: 3 };

/** Finds a car's turning and push with a phone that is fixed to it any way up, and notices when it is not fixed. */
export class Mount {
  /** How often the phone has been given another place. */
  moves = 0;
  /** Its direction is that of the force at rest. An iPhone gives that the other way round, which mirrors the turns. */
  up: Vector = ZERO;
  /** The car's acceleration, in the level plane. */
  push: Vector = ZERO;
  private turn = 0;
  /** The turn, as far as a car can have made it. */
  private believed = 0;
  private gravity: Vector | undefined;
  private usualUp: Vector = ZERO;
  private drift: Vector = ZERO;
  private tumble: Vector = ZERO;
  private lastForce: Vector = ZERO;
  private sameSeconds = 0;
  private stillSeconds = 0;
  private steadySeconds = 0;
  private calmSeconds = 0;
  private degreesMoved = 0;

  /** The rate of turn about `up`; undefined while the phone cannot be trusted. */
  get rate(): number | undefined {
    return this.stillSeconds >= SETTLING_SECONDS ? this.believed : undefined;
  }

  /** `speed` is the car's in km/h, as far as it is known, and `slope` how fast that has been changing. */
  sense(reading: PhoneReading, elapsed: number, speed: number | undefined, slope = 0): void {
    if (!this.gravity || elapsed > LONGEST_STEP) {
      this.startAfresh(reading);
      return;
    }
    const rotation = plus(reading.rotation, this.drift, -1);
    const load = Math.hypot(
      lateralFromYaw(speed ?? 0, this.turn),
      slope,
      this.rate === undefined ? 0 : size(this.push),
    );
    const gravity = this.followGravity(this.gravity, reading, rotation, elapsed, load);
    const share = lagShare(elapsed, Math.max(SMOOTHING.seconds, SMOOTHING.readings * elapsed));
    const watched = lagShare(elapsed, Math.max(WATCHING_SECONDS, SMOOTHING.readings * elapsed));
    this.push = towards(this.push, across(plus(reading.force, gravity, -1), this.up), share);
    this.tumble = towards(this.tumble, across(rotation, this.up), watched);
    this.turn += share * (dot(rotation, this.up) - this.turn);
    this.sameSeconds = size(plus(reading.force, this.lastForce, -1)) === 0 ? this.sameSeconds + elapsed : 0;
    this.lastForce = reading.force;

    if (this.isHandled(speed)) this.disturb(size(rotation) * elapsed);
    else this.stillSeconds += elapsed;
    this.steadySeconds = size(across(rotation, this.up)) > MOST_TUMBLE.settling ? 0 : this.steadySeconds + elapsed;
    this.believe(speed ?? 0, elapsed, this.steadySeconds < SHAKEN_SECONDS);
    if (this.rate === undefined) {
      this.usualUp = this.up;
      return;
    }
    this.degreesMoved = 0;
    this.watchLeaning(elapsed);
    if (speed === 0 && size(reading.rotation) < DRIFT.most)
      this.drift = towards(this.drift, reading.rotation, lagShare(elapsed, DRIFT.seconds));
  }

  /** So the first instant of a grab, which is not known for one yet, is no bend. */
  private believe(speed: number, elapsed: number, isShaken: boolean): void {
    const perLateral = 1 / lateralFromYaw(Math.max(speed, 1), 1);
    const felt = (this.feltPush + UNFELT.believed) * perLateral;
    const reach = MOST_RISE[isShaken ? "shaken" : "steady"] * elapsed * perLateral;
    this.believed = clamp(clamp(this.turn, -felt, felt), this.believed - reach, this.believed + reach);
  }

  private get feltPush(): number {
    return this.sameSeconds > STUCK_SECONDS ? TYRE_LIMIT : size(this.push);
  }

  private startAfresh({ force, gravity = force }: PhoneReading): void {
    const hasLeaned = dot(direction(gravity), this.up) < Math.cos(MOVED_DEGREES * RADIANS_PER_DEGREE);
    if (hasLeaned) this.moves++;
    this.up = this.usualUp = direction(gravity);
    this.gravity = scaled(this.up, GRAVITY);
    this.stillSeconds = 0;
  }

  /** The gyroscope carries gravity through hills and body roll. The force corrects it, while the car adds little to that. */
  private followGravity(
    before: Vector,
    reading: PhoneReading,
    rotation: Vector,
    elapsed: number,
    load: number,
  ): Vector {
    const source = reading.gravity ? "given" : "sensed";
    const calmness = Math.max(1 / (1 + (load / CALM) ** 2) ** 2, LEAST_CALMNESS[source]);
    this.calmSeconds = this.stillSeconds > 0 ? Math.min(this.calmSeconds + calmness * elapsed, GRAVITY_SECONDS) : 0;
    const carried = plus(
      before,
      cross(before, rotation),
      elapsed > LONGEST_CARRIED_STEP ? 0 : RADIANS_PER_DEGREE * elapsed,
    );
    this.up = direction(
      towards(carried, reading.gravity ?? reading.force, lagShare(calmness * elapsed, this.calmSeconds)),
    );
    this.gravity = scaled(this.up, GRAVITY);
    return this.gravity;
  }

  private isHandled(speed: number | undefined): boolean {
    const mostTumble = MOST_TUMBLE[this.rate === undefined ? "settling" : "fixed"];
    if (size(this.tumble) > mostTumble || size(this.push) > MOST_PUSH) return true;
    if (speed === undefined) return false;
    const rate = Math.abs(this.turn);
    const tightest = speed / KMH_PER_MPS / TURNING_RADIUS / RADIANS_PER_DEGREE;
    return rate > tightest + SPARE_RATE || lateralFromYaw(speed, rate) > this.feltPush + UNFELT.twist;
  }

  /** A phone that sags in its mount, or is tilted slowly by hand. */
  private watchLeaning(elapsed: number): void {
    this.usualUp = direction(towards(this.usualUp, this.up, lagShare(elapsed, LEANING_SECONDS)));
    if (dot(this.usualUp, this.up) < Math.cos(MOVED_DEGREES * RADIANS_PER_DEGREE)) this.disturb(2 * MOVED_DEGREES);
  }

  private disturb(degrees: number): void {
    if (this.degreesMoved <= MOVED_DEGREES && this.degreesMoved + degrees > MOVED_DEGREES) this.moves++;
    this.degreesMoved += degrees;
    this.stillSeconds = 0;
  }
}

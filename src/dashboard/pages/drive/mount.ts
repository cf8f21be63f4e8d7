import { lagShare } from "../../../drive/units.js";

/** In the phone's own axes. */
export type Vector = readonly [number, number, number];

const GRAVITY = 9.81;
// Rates are in degrees a second.
/** A car pitches and rolls more slowly than this, and turns more slowly than that. */
const MOST_TUMBLE = 22;
const MOST_TURN = 75;
/** A car's rate of turn does not leap by this much between two readings. */
const MOST_LEAP = 30;
/** In m/s², away from gravity: more than a bend and a bump together. */
const KNOCK = 7;
/** While the car turns, the force on the phone leans away from gravity, and must not be taken for it. */
const STRAIGHT = 3;
const GRAVITY_SECONDS = 4;
/** After being moved, the phone must lie still for this long. */
const SETTLING_SECONDS = 2;
/** A rate is held back this long, so that the first instant of a grab is never sent. */
const HOLD_SECONDS = 0.2;
const SMOOTHING_SECONDS = 0.12;

const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** Finds a car's rate of turn with a phone that is fixed to it any way up, and notices when it is not fixed. */
export class Mount {
  private up: Vector | undefined;
  private stillSeconds = 0;
  private lastRate = 0;
  private smoothed = 0;
  private held: { rate: number; age: number }[] = [];
  private ripe: number | null = null;

  /** The rate of turn about gravity, to the left; null while the phone cannot be trusted. */
  get rate(): number | null {
    return this.ripe;
  }

  /** `force` is what the accelerometer reads, with gravity. */
  sense(force: Vector, rotation: Vector, elapsed: number): void {
    const up = this.up ?? force;
    const rate = dot(rotation, up) / (Math.hypot(...up) || 1);
    const tumble = Math.sqrt(Math.max(0, dot(rotation, rotation) - rate ** 2));
    const isKnock = Math.abs(Math.hypot(...force) - GRAVITY) > KNOCK;
    if (isKnock || tumble > MOST_TUMBLE || Math.abs(rate) > MOST_TURN || Math.abs(rate - this.lastRate) > MOST_LEAP)
      this.disturb();
    this.lastRate = rate;
    this.stillSeconds += elapsed;

    const isSettling = this.stillSeconds < SETTLING_SECONDS;
    const share = isSettling
      ? lagShare(elapsed, SETTLING_SECONDS / 4)
      : Math.abs(rate) < STRAIGHT
        ? lagShare(elapsed, GRAVITY_SECONDS)
        : 0;
    this.up = up.map((value, axis) => value + share * (force[axis] - value)) as unknown as Vector;
    this.smoothed += (rate - this.smoothed) * lagShare(elapsed, SMOOTHING_SECONDS);
    if (isSettling) return;

    this.held.push({ rate: this.smoothed, age: 0 });
    for (const reading of this.held) reading.age += elapsed;
    while (this.held[0]?.age >= HOLD_SECONDS) this.ripe = this.held.shift()?.rate ?? null;
  }

  /** Also for a finger on the screen. */
  disturb(): void {
    this.stillSeconds = 0;
    this.held = [];
    this.ripe = null;
  }
}

import { normal, type Random } from "../cluster/random.js";
import { clamp, lagShare } from "../drive/units.js";
import type { Stretch } from "./route.js";
import { brakeFor, type Controls, fullPush, resistance, steeringFor, type Vehicle } from "./vehicle.js";

/** What a driver finds comfortable. Accelerations are in m/s². */
export interface Style {
  /** Their speed, as a share of the road's pace. */
  haste: number;
  cornering: number;
  braking: number;
  accelerating: number;
  /** How far their speed wanders, as a share of it. */
  restlessness: number;
}

export const STYLES = {
  calm: { haste: 1, cornering: 1.7, braking: 1.3, accelerating: 1.3, restlessness: 0.04 },
  aggressive: { haste: 1.15, cornering: 3.1, braking: 3.4, accelerating: 3.2, restlessness: 0.08 },
  racing: { haste: 1.6, cornering: 6.5, braking: 6, accelerating: 4.5, restlessness: 0.08 },
} as const satisfies Record<string, Style>;
export type StyleName = keyof typeof STYLES;

/** What the driver wants of the car just now. */
export interface Intent {
  acceleration: number;
  /** In 1/m. */
  curvature: number;
  /** The time constant of their hands, in seconds. */
  reaction: number;
}

/** In metres: how far the driver sees, and how far before a stop line they aim to halt. */
const LOOK_AHEAD = 450;
const STOP_MARGIN = 3;
const SPEED_CORRECTION_SECONDS = 2.5;
const FOOT_LAG = 0.25;
const HAND_LAG = 0.7;
const FULL_LOCK = 520;
/** Up to this much wanted deceleration beyond coasting, the foot stays off both pedals. */
const COASTING_BAND = 0.12;

export class Driver {
  readonly controls: Controls = { pedal: 0, brake: 0, steering: 0 };
  /** The present stretch, then those in sight. */
  private readonly ahead: Stretch[] = [];
  private waited = 0;
  private speedMood = 0;
  private footTremor = 0;
  private laneWander = 0;

  constructor(
    private readonly route: Iterator<Stretch, never>,
    private readonly style: Style,
    private readonly random: Random,
  ) {
    this.ahead.push(route.next().value);
  }

  get stretch(): Stretch {
    return this.ahead[0];
  }

  /** Follows the road, and slows in time for its bends and stops. */
  plan(car: Vehicle, seconds: number): Intent {
    this.moveOn(car, seconds);
    this.speedMood = this.drift(this.speedMood, seconds, 12);
    this.laneWander = this.drift(this.laneWander, seconds, 1.5);
    const { style, stretch } = this;
    const wanted = this.speedOn(stretch) * (1 + style.restlessness * clamp(this.speedMood, -2, 1.5));
    let acceleration = clamp((wanted - car.speed) / SPEED_CORRECTION_SECONDS, -0.7 * style.braking, style.accelerating);
    for (const next of this.ahead) {
      if (next !== stretch) acceleration = Math.min(acceleration, this.slowFor(car, this.speedOn(next), next.start));
      if (next.stop > 0)
        acceleration = Math.min(acceleration, this.slowFor(car, 0, next.start + next.length - STOP_MARGIN));
    }
    if (this.isAtStop(car)) acceleration = Math.min(acceleration, -1);

    // The wheel is turned a little before the bend, as the hands lag.
    const soon = car.distance + car.speed * HAND_LAG;
    const bend = this.ahead.findLast((next) => next.start <= soon) ?? stretch;
    const most = (1.1 * style.cornering) / Math.max(car.speed, 1) ** 2;
    const curvature = clamp(bend.curvature, -most, most) + (0.18 * this.laneWander) / Math.max(car.speed, 8) ** 2;
    return { acceleration, curvature, reaction: HAND_LAG };
  }

  act(car: Vehicle, { acceleration, curvature, reaction }: Intent, seconds: number): void {
    const { controls } = this;
    this.footTremor = this.drift(this.footTremor, seconds, 1.5);
    const push = acceleration + resistance(car.speed);
    const pedal = clamp((push / fullPush(car.speed)) * (1 + 0.08 * this.footTremor), 0, 1);
    const foot = lagShare(seconds, Math.min(FOOT_LAG, reaction));
    controls.pedal += (pedal - controls.pedal) * foot;
    controls.brake += ((push < -COASTING_BAND ? brakeFor(-push) : 0) - controls.brake) * foot;
    if (car.speed === 0) return;
    const steering = clamp(steeringFor(curvature, car.speed), -FULL_LOCK, FULL_LOCK);
    controls.steering += (steering - controls.steering) * lagShare(seconds, reaction);
  }

  private moveOn(car: Vehicle, seconds: number): void {
    const { ahead } = this;
    while ((ahead.at(-1) as Stretch).start < car.distance + LOOK_AHEAD) ahead.push(this.route.next().value);
    const halted = this.isAtStop(car) && car.speed === 0;
    this.waited = halted ? this.waited + seconds : 0;
    if (halted && this.waited >= ahead[0].stop) ahead[0] = { ...ahead[0], stop: 0 };
    if (car.distance >= ahead[0].start + ahead[0].length) ahead.shift();
  }

  private isAtStop(car: Vehicle): boolean {
    const { stop, start, length } = this.stretch;
    return stop > 0 && car.distance > start + length - 2 * STOP_MARGIN;
  }

  private speedOn({ pace, curvature }: Stretch): number {
    return Math.min(pace * this.style.haste, Math.sqrt(this.style.cornering / Math.abs(curvature)));
  }

  /** The braking that reaches `speed` at `place`, phased in as it nears what is comfortable. */
  private slowFor(car: Vehicle, speed: number, place: number): number {
    const { braking, accelerating } = this.style;
    const needed = (car.speed ** 2 - speed ** 2) / (2 * Math.max(place - car.distance, 0.5));
    const urgency = clamp((needed / braking - 0.45) / 0.4, 0, 1);
    return (1 - urgency) * accelerating - urgency * Math.min(needed, 1.1 * braking);
  }

  /** Noise of unit spread that forgets its past in `memory` seconds. */
  private drift(value: number, seconds: number, memory: number): number {
    return value * (1 - seconds / memory) + Math.sqrt((2 * seconds) / memory) * normal(this.random);
  }
}

import { between, normal, type Random } from "../cluster/random.js";
import type { Channel, Sample } from "../drive/channels.js";
import { KMH_PER_MPS, RADIANS_PER_DEGREE, roundTo } from "../drive/units.js";
import { headingOf } from "./receiver.js";
import type { Controls, Vehicle } from "./vehicle.js";

/** The channels that each kind of logger gives. */
export const LOGGERS = {
  /** A CAN adapter: fine readings, fresh on every row. */
  can: ["time", "speed", "throttle", "steering"],
  /** An OBD dongle: whole km/h, about one fresh reading a second, and no steering. */
  obd: ["time", "speed", "throttle"],
  /** A test car, which also measures what it does. */
  full: ["time", "speed", "throttle", "steering", "lateral", "longitudinal", "yaw", "heading"],
} as const satisfies Record<string, readonly Channel[]>;
export type LoggerName = keyof typeof LOGGERS;

const OBD_REFRESH = 0.9;
const PEDAL_FLOOR = 80;

/** Reads the car as real sensors would: off centre, in steps, and with noise. */
export class Instruments {
  private readonly pedalRest: number;
  private readonly steeringOffset: number;
  private held: Sample | undefined;

  constructor(
    private readonly logger: LoggerName,
    private readonly random: Random,
  ) {
    this.pedalRest = between(random, 7, 14);
    this.steeringOffset = between(random, -3, 3);
  }

  read(time: number, car: Vehicle, controls: Controls): Sample {
    const noisy = (value: number, spread: number, decimals: number) =>
      roundTo(value + (car.speed > 0 ? spread * normal(this.random) : 0), decimals);
    const speed = Math.max(0, noisy(car.speed * KMH_PER_MPS, 0.03, 2));
    const throttle = roundTo(this.pedalRest + controls.pedal * (PEDAL_FLOOR - this.pedalRest), 1);
    if (this.logger === "obd") {
      if (!this.held || time - this.held.time >= OBD_REFRESH) this.held = { time, speed: Math.round(speed), throttle };
      return { ...this.held, time };
    }
    const sample = { time, speed, throttle, steering: noisy(controls.steering + this.steeringOffset, 0.08, 1) };
    if (this.logger === "can") return sample;
    return {
      ...sample,
      lateral: noisy(car.lateral, 0.15, 2),
      longitudinal: noisy(car.longitudinal, 0.15, 2),
      yaw: noisy(car.yawRate / RADIANS_PER_DEGREE, 0.2, 2),
      heading: headingOf(car),
    };
  }
}

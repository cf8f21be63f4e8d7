// Accelerations are in m/s².

import type { Accelerometer } from "./accelerometer.js";
import { lateralSign, loggedLateral, readLateral } from "./accelerometer.js";
import type { Agreement } from "./agreement.js";
import { compare, fitLately, startAgreement } from "./agreement.js";
import type { Car } from "./car.js";
import { lateralDemand, lateralFromYaw, TYRE_LIMIT } from "./car.js";
import type { Sample } from "./channels.js";
import { CHANNELS } from "./channels.js";
import type { Compass } from "./compass.js";
import { readCompass, startCompass } from "./compass.js";
import type { Motion } from "./motion.js";
import type { Sensor } from "./sensor.js";
import { hasShownLife, hasStuck, isAbsent, readWithoutSpikes, startSensor } from "./sensor.js";
import type { Steering } from "./steering.js";
import { readSteering } from "./steering.js";
import { clamp } from "./units.js";

/** A yaw reading is doubted if it adds this much at a stroke. */
const SURPRISING_LATERAL = 4;
/** A turn is soon over, so its rate goes stale sooner than other readings do. */
const OLD_YAW = { seconds: 0.4, intervals: 3 };
/** Above this tyres saturate, and steering no longer foretells the load. */
const LINEAR_RANGE = 4;
/** Below this many km/h a bend says little of the steering. */
const SLOWEST_FITTED = 15;
/** In (m/s²)²·s: the start of one bend is enough to fit the steering, and it takes a few to condemn it. */
const FITTING_EVIDENCE = 1;
const CONDEMNING_EVIDENCE = 10;
const FITTING_CORRELATION = 0.8;
const CONDEMNING_CORRELATION = 0.4;
const LEAST_GAIN = 0.05;
const REVIEW_SECONDS = 0.25;
/** Steering that asks for this much more or less than the car does foretells nothing just then. */
const CONTRADICTION = 4;

/** The sensors by which bends are watched. What measures a bend outranks the steering, which is fitted to it. */
export interface Bends {
  yaw: Sensor;
  /** The km/h when that was last read. */
  yawSpeed: number;
  compass: Compass;
  agreement: Agreement;
  /** The lateral acceleration for each m/s² that the steering asks of the model's car; 0 if it tells nothing. */
  gain: number;
  /** The yaw rate follows the steering, but so faintly that it must be in another unit. */
  isYawTooSmall: boolean;
  reviewedAt: number;
}

export function startBends(): Bends {
  return {
    yaw: startSensor(),
    yawSpeed: 0,
    compass: startCompass(),
    agreement: startAgreement(),
    gain: 1,
    isYawTooSmall: false,
    reviewedAt: 0,
  };
}

export interface BendSensors {
  bends: Bends;
  steering: Steering;
  accelerometer: Accelerometer;
}

/** Fills in all that Motion has of bends. */
export function watchBends(state: BendSensors, motion: Motion, speed: number, sample: Sample, car: Car): void {
  const { bends, steering, accelerometer } = state;
  const { time } = motion;
  motion.steering = readSteering(steering, time, sample.steering, speed);
  motion.yaw = readYaw(bends.yaw, time, sample.yaw, speed);
  if (bends.yaw.heardAt === time) bends.yawSpeed = speed;
  // A driver who speeds up out of a corner unwinds the wheel, so an old angle or rate must not meet a new speed.
  const demand =
    motion.steering === undefined ? undefined : lateralDemand(car, Math.min(speed, steering.speed), motion.steering);
  // A yaw rate that has never moved is no witness against the steering.
  const isYawHeard = motion.yaw !== undefined && (demand === undefined || bends.yaw.resolution > 0);
  const byYaw = isYawHeard ? lateralFromYaw(Math.min(speed, bends.yawSpeed), motion.yaw as number) : undefined;
  const byHeading = isAbsent(bends.compass.sensor, sample.heading)
    ? undefined
    : readCompass(bends.compass, time, sample.heading, speed);

  if (sample.lateral !== undefined) {
    const steered = demand === undefined || bends.gain === 0 ? undefined : withinGrip(demand);
    readLateral(accelerometer, time, sample.lateral, byYaw ?? (steered === undefined ? byHeading : undefined), steered);
  }
  const logged = loggedLateral(accelerometer, time);
  const sign = logged === undefined || hasStuck(accelerometer.lateral.sensor, time) ? 0 : lateralSign(accelerometer);
  const measured = byYaw ?? (logged === undefined || sign === 0 ? undefined : sign * logged);
  motion.measuredLateral = byYaw ?? logged;

  if (demand !== undefined && measured !== undefined && sample.steering !== undefined && speed >= SLOWEST_FITTED)
    fitSteering(bends, time, demand, measured, steering.sensor.elapsed);
  const bySteering = demand === undefined || bends.gain === 0 ? undefined : withinGrip(bends.gain * demand);
  const trusted = bends.isYawTooSmall ? undefined : measured;
  if (bySteering !== undefined && Math.abs(bySteering - (trusted ?? bySteering)) < CONTRADICTION) {
    motion.steeringRate = steering.rate;
    motion.rise = Math.sign(bySteering) * bends.gain * lateralDemand(car, speed, steering.rate);
  }
  if (bends.isYawTooSmall) motion.setAside = "yaw";
  else if (bySteering === undefined && isFaulty(state, time, measured)) motion.setAside = "steering";

  motion.lateral = trusted ?? bySteering ?? byHeading;
  if (trusted !== undefined) motion.bendSource = byYaw === undefined ? "lateral" : "yaw";
  else if (bySteering !== undefined) motion.bendSource = "steering";
  else if (byHeading !== undefined) motion.bendSource = "heading";
}

const withinGrip = (lateral: number) => clamp(lateral, -TYRE_LIMIT, TYRE_LIMIT);

function isFaulty({ bends, steering }: BendSensors, time: number, measured = 0): boolean {
  const { sensor } = steering;
  const isDead = sensor.live && !hasShownLife(sensor) && Math.abs(measured) > LINEAR_RANGE / 2;
  // A log that begins in a turn has its first angle doubted, which is no fault.
  const hasLeapt = sensor.doubting && !sensor.live && sensor.heardAt >= 0 && time > sensor.suspectAt;
  return isDead || hasLeapt || bends.gain === 0 || steering.frozen;
}

function readYaw(sensor: Sensor, time: number, reading: number | undefined, speed: number): number | undefined {
  if (isAbsent(sensor, reading)) return undefined;
  const yaw = readWithoutSpikes(
    sensor,
    time,
    reading,
    CHANNELS.yaw.range,
    SURPRISING_LATERAL / lateralFromYaw(speed, 1),
  );
  const isOld = time - sensor.heardAt > Math.max(OLD_YAW.seconds, OLD_YAW.intervals * sensor.interval);
  return hasShownLife(sensor) && !hasStuck(sensor, time) && !isOld ? yaw : undefined;
}

function fitSteering(bends: Bends, time: number, demand: number, measured: number, seconds: number): void {
  if (Math.abs(measured) < LINEAR_RANGE) compare(bends.agreement, withinGrip(demand), measured, seconds);
  if (Math.abs(time - bends.reviewedAt) < REVIEW_SECONDS) return;
  bends.reviewedAt = time;
  const { gain, correlation, evidence, spread } = fitLately(bends.agreement);
  bends.isYawTooSmall =
    evidence >= FITTING_EVIDENCE && correlation >= FITTING_CORRELATION && Math.abs(gain) < LEAST_GAIN;
  if (bends.isYawTooSmall) return;
  if (spread >= FITTING_EVIDENCE && correlation >= FITTING_CORRELATION) bends.gain = gain;
  else if (Math.max(evidence, spread) >= CONDEMNING_EVIDENCE && correlation < CONDEMNING_CORRELATION) bends.gain = 0;
}

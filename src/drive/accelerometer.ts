// Accelerations are in m/s².

import type { Agreement } from "./agreement.js";
import { compare, fitLately, startAgreement } from "./agreement.js";
import type { Centre } from "./centre.js";
import { observeCentre, startCentre } from "./centre.js";
import { CHANNELS } from "./channels.js";
import type { Sensor } from "./sensor.js";
import { currentValue, hasStuck, readWithoutSpikes, startSensor } from "./sensor.js";
import { lagShare } from "./units.js";

const SURPRISING_LEAP = 4;
/** Seconds of smoothing against vibration. */
const SMOOTHING = 0.15;
/** A larger offset is gravity on a tilted device. */
const LARGEST_OFFSET = 1.5;
/** A level device reads close to zero for at least this share of the time, even on a race track. */
const LEVEL_SHARE = 0.1;
const LEVEL_MEMORY_SECONDS = 300;
/** In (m/s²)²·s: about half an ordinary stop. */
const ENOUGH_EVIDENCE = 3;
const LEAST_CORRELATION = 0.7;
const REVIEW_SECONDS = 0.25;
/** The gains at which an axis agrees with a measurement, and with steering, whose own gain is not known. */
const TO_SCALE = [0.6, 1.5] as const;
const TO_ANY_STEERING = [0.3, Infinity] as const;

interface AccelerometerAxis {
  sensor: Sensor;
  smoothed: number;
  agreement: Agreement;
  /** 1 or -1 while it agrees with its witness, otherwise 0. */
  sign: number;
  seconds: number;
  levelSeconds: number;
  reviewedAt: number;
}

/** A logged accelerometer, which may be inverted or a loose phone's, and has to earn trust. */
export interface Accelerometer {
  lateral: AccelerometerAxis;
  longitudinal: AccelerometerAxis;
  centre: Centre;
}

function startAxis(): AccelerometerAxis {
  return {
    sensor: startSensor(),
    smoothed: 0,
    agreement: startAgreement(),
    sign: 0,
    seconds: 0,
    levelSeconds: 0,
    reviewedAt: 0,
  };
}

export function startAccelerometer(): Accelerometer {
  return { lateral: startAxis(), longitudinal: startAxis(), centre: startCentre(LARGEST_OFFSET) };
}

/** `slope` is that of the speed, while it is trusted. */
export function readLongitudinal({ longitudinal }: Accelerometer, time: number, reading: number, slope?: number): void {
  if (readAxis(longitudinal, time, reading, "longitudinal")) check(longitudinal, time, slope, TO_SCALE);
}

/** `bend` is what another sensor reports, or else `demand` what the steering asks for. */
export function readLateral(
  device: Accelerometer,
  time: number,
  reading: number,
  bend?: number,
  demand?: number,
): void {
  const { lateral, centre } = device;
  if (!readAxis(lateral, time, reading, "lateral")) return;
  observeCentre(centre, lateral.smoothed, lateral.sensor.elapsed);
  check(lateral, time, bend ?? demand, bend === undefined ? TO_ANY_STEERING : TO_SCALE);
}

/** The lateral acceleration as logged, cleaned and centred, whether or not it is trusted. */
export function loggedLateral({ lateral, centre }: Accelerometer, time: number): number | undefined {
  return currentValue(lateral.sensor, time) === undefined ? undefined : lateral.smoothed - centre.offset;
}

/** What to multiply that by; 0 unless it is trusted. A forward axis that agrees shows that the device is square with the car. */
export function lateralSign({ lateral, longitudinal }: Accelerometer): number {
  return isLevel(lateral) ? lateral.sign || Math.abs(longitudinal.sign) : 0;
}

/** The forward acceleration, if it is trusted. One that has not earned that yet may bear out braking of at least `witnessed`. */
export function feltForwards(
  { longitudinal: axis }: Accelerometer,
  time: number,
  witnessed: number,
): number | undefined {
  if (currentValue(axis.sensor, time) === undefined || !isLevel(axis) || hasStuck(axis.sensor, time)) return undefined;
  if (axis.sign !== 0) return axis.sign * axis.smoothed;
  return axis.smoothed <= -witnessed ? axis.smoothed : undefined;
}

const isLevel = ({ levelSeconds, seconds }: AccelerometerAxis) => levelSeconds >= LEVEL_SHARE * seconds;

/** Tells whether the reading was taken. */
function readAxis(
  axis: AccelerometerAxis,
  time: number,
  reading: number,
  channel: "lateral" | "longitudinal",
): boolean {
  const { sensor } = axis;
  const { heardAt } = sensor;
  readWithoutSpikes(sensor, time, reading, CHANNELS[channel].range, SURPRISING_LEAP);
  if (sensor.heardAt === heardAt) return false;
  axis.smoothed += (reading - axis.smoothed) * lagShare(sensor.elapsed, SMOOTHING);
  const kept = 1 - lagShare(sensor.elapsed, LEVEL_MEMORY_SECONDS);
  axis.seconds = kept * axis.seconds + sensor.elapsed;
  axis.levelSeconds = kept * axis.levelSeconds + (Math.abs(axis.smoothed) <= LARGEST_OFFSET ? sensor.elapsed : 0);
  return true;
}

function check(
  axis: AccelerometerAxis,
  time: number,
  witness: number | undefined,
  gains: readonly [number, number],
): void {
  if (witness !== undefined) compare(axis.agreement, witness, axis.smoothed, axis.sensor.elapsed);
  if (Math.abs(time - axis.reviewedAt) < REVIEW_SECONDS) return;
  const { gain, correlation, evidence, spread } = fitLately(axis.agreement);
  const isToScale = Math.abs(gain) >= gains[0] && Math.abs(gain) <= gains[1];
  const agrees = Math.max(evidence, spread) >= ENOUGH_EVIDENCE && correlation >= LEAST_CORRELATION && isToScale;
  axis.sign = agrees ? Math.sign(gain) : 0;
  axis.reviewedAt = time;
}

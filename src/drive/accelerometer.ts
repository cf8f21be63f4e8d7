import { type Agreement, compare, fade, fitLine, startAgreement } from "./agreement.js";
import { type Centre, observeCentre, startCentre } from "./centre.js";
import type { Sample } from "./channels.js";
import { CHANNELS } from "./channels.js";
import { readWithoutSpikes, type Sensor, startSensor } from "./sensor.js";
import { lagShare } from "./units.js";

// Accelerations are in m/s².
const { range: LATERAL_RANGE } = CHANNELS.lateral;
const { range: FORWARD_RANGE } = CHANNELS.longitudinal;
const SURPRISING_LEAP = 4;
/** Seconds of smoothing against vibration. */
const SMOOTHING = 0.15;
/** A larger offset is gravity on a tilted device. */
const LARGEST_OFFSET = 1.5;
/** A level device reads close to zero sideways for at least this share of the time, even on a race track. */
const LEVEL_SHARE = 0.1;
/** In (m/s²)²·s: about one ordinary stop. */
const ENOUGH_EVIDENCE = 5;
const LEAST_CORRELATION = 0.7;
const LEAST_GAIN = 0.6;
const MOST_GAIN = 1.5;
const REVIEW_SECONDS = 0.25;
/** A phone can be moved in mid-trip, so trust rests on about this many of the latest seconds. */
const MEMORY_SECONDS = 300;

/** A logged accelerometer, which may be inverted or a loose phone's, and has to earn trust. */
export interface Accelerometer {
  lateralSensor: Sensor;
  longitudinalSensor: Sensor;
  centre: Centre;
  lateral: number;
  longitudinal: number;
  withSlope: Agreement;
  withBends: Agreement;
  seconds: number;
  levelSeconds: number;
  reviewedAt: number;
  /** 1 or -1 once trusted, otherwise 0. */
  sign: number;
}

export function startAccelerometer(): Accelerometer {
  return {
    lateralSensor: startSensor(),
    longitudinalSensor: startSensor(),
    centre: startCentre(LARGEST_OFFSET),
    lateral: 0,
    longitudinal: 0,
    withSlope: startAgreement(),
    withBends: startAgreement(),
    seconds: 0,
    levelSeconds: 0,
    reviewedAt: 0,
    sign: 0,
  };
}

/**
 * Lateral acceleration as logged, cleaned and centred. Whether to believe it is told by `sign`, after comparing the
 * device with the speed's `slope` and with the `bend` that another sensor reports.
 */
export function readAccelerometer(
  device: Accelerometer,
  time: number,
  elapsed: number,
  sample: Sample,
  slope: number | undefined,
  bend: number | undefined,
): number | undefined {
  const lateral = readWithoutSpikes(device.lateralSensor, time, sample.lateral, LATERAL_RANGE, SURPRISING_LEAP);
  if (lateral === undefined) return undefined;
  const longitudinal = readWithoutSpikes(
    device.longitudinalSensor,
    time,
    sample.longitudinal,
    FORWARD_RANGE,
    SURPRISING_LEAP,
  );

  const share = lagShare(elapsed, SMOOTHING);
  device.lateral += (lateral - device.lateral) * share;
  if (bend !== undefined) compare(device.withBends, bend, device.lateral, elapsed);
  if (longitudinal !== undefined) {
    device.longitudinal += (longitudinal - device.longitudinal) * share;
    if (slope !== undefined) compare(device.withSlope, slope, device.longitudinal, elapsed);
  }
  observeCentre(device.centre, device.lateral, elapsed);
  device.seconds += elapsed;
  if (Math.abs(device.lateral) <= LARGEST_OFFSET) device.levelSeconds += elapsed;
  if (Math.abs(time - device.reviewedAt) >= REVIEW_SECONDS) review(device, time);
  return device.lateral - device.centre.offset;
}

function review(device: Accelerometer, time: number): void {
  const level = device.levelSeconds >= LEVEL_SHARE * device.seconds;
  // Agreement in bends also settles the sign. The speed's slope shows only that the device is square with the car.
  const inBends = agreedSign(device.withBends);
  device.sign = level ? inBends || Math.abs(agreedSign(device.withSlope)) : 0;
  device.reviewedAt = time;
  if (device.seconds > 2 * MEMORY_SECONDS) {
    fade(device.withSlope, 0.5);
    fade(device.withBends, 0.5);
    device.seconds /= 2;
    device.levelSeconds /= 2;
  }
}

function agreedSign(sums: Agreement): number {
  const { gain, correlation, evidence } = fitLine(sums);
  const toScale = Math.abs(gain) >= LEAST_GAIN && Math.abs(gain) <= MOST_GAIN;
  return evidence >= ENOUGH_EVIDENCE && correlation >= LEAST_CORRELATION && toScale ? Math.sign(gain) : 0;
}

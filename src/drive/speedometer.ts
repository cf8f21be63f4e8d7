// Speeds are in km/h, and slopes in m/s².

import type { Accelerometer } from "./accelerometer.js";
import { feltForwards } from "./accelerometer.js";
import { CHANNELS } from "./channels.js";
import type { Motion } from "./motion.js";
import type { Sensor } from "./sensor.js";
import {
  accept,
  carriesOn,
  corroborates,
  currentValue,
  isPossible,
  REFRESH_MARGIN,
  refreshOf,
  startSensor,
} from "./sensor.js";
import type { Slope } from "./slope.js";
import { currentSlope, extendSlope, GENTLE_SLOPE, longestHold, STEEPEST_SLOPE, startSlope } from "./slope.js";
import type { Track } from "./track.js";
import { steadySpeed } from "./track.js";
import { KMH_PER_MPS } from "./units.js";

/** What OBD and CAN send for "not available". A car that really does such a speed has come from close by. */
const NOT_AVAILABLE = [255, 327.67, 409.5];
/** A source that has nothing to say, as GPS in a tunnel or a dongle with a lost reply, says 0 or -1. */
const NOTHING = 1;
/** A reading is doubted if it is this far from its trend, plus what a gentle slope or firm braking adds meanwhile. */
const JITTER = 2;
const FIRM_BRAKING = 4;
/** No road car gains speed with more watts a kilogram. */
const MOST_POWER = 200;
/** An accelerometer stands in for a speed that is in doubt for this many seconds at most. */
const LONGEST_RECKONING = 8;

/**
 * The speed, and how far it is trusted. A reading that leaves its trend is doubted until the next bears it out. If
 * physics or the positions then say that no car did that, the speed is lost until its readings are calm again.
 * Meanwhile an accelerometer stands in for it, or it is unknown.
 */
export interface Speedometer {
  sensor: Sensor;
  slope: Slope;
  isLost: boolean;
  /** The last speed that was trusted, carried on by the accelerometer from that moment up to `reckonedAt`. */
  reckoned: number;
  reckonedAt: number;
  trustedAt: number;
  /** The seconds between the last two readings, and the shorter of that and the step before, which no one gap moves. */
  step: number;
  pace: number;
}

export function startSpeedometer(): Speedometer {
  return {
    sensor: startSensor(),
    slope: startSlope(),
    isLost: false,
    reckoned: 0,
    reckonedAt: 0,
    trustedAt: 0,
    step: 0,
    pace: 0,
  };
}

export function readSpeed(meter: Speedometer, time: number, reading: number | undefined, track: Track): void {
  const { sensor } = meter;
  if (!isPossible(sensor, time, reading, CHANNELS.speed.range)) return;
  const speed = Math.abs(reading);
  const step = sensor.heardAt < 0 ? 0 : time - sensor.heardAt;
  meter.pace = Math.min(step, meter.step);
  meter.step = step;
  if (speed >= NOT_AVAILABLE[0] && NOT_AVAILABLE.includes(speed) && Math.abs(speed - sensor.value) > 2 * JITTER)
    sensor.dropped++;
  else if (currentValue(sensor, time) === undefined) resume(meter, time, speed);
  else if (meter.isLost) recover(meter, time, speed);
  else if (!isSurprising(meter, time, speed) && !carriesOn(sensor, speed) && !endsFall(sensor, speed))
    record(meter, time, speed);
  else if (corroborates(sensor, time, speed)) weighLeap(meter, time, speed, track);
}

export function trustedSlope({ sensor, slope, isLost }: Speedometer, time: number): number | undefined {
  return sensor.live && !sensor.doubting && !isLost ? currentSlope(slope, sensor, time) : undefined;
}

/** Fills in the speed and the longitudinal acceleration, by the speedometer and by what the accelerometer feels. */
export function estimateSpeed(meter: Speedometer, motion: Motion, device: Accelerometer): void {
  const { sensor } = meter;
  const { time } = motion;
  const speed = currentValue(sensor, time);
  if (speed === undefined) return;
  const isInDoubt = sensor.doubting || meter.isLost;
  const hasFallen = isInDoubt && (meter.isLost ? speed : sensor.suspect) < meter.reckoned;
  const felt = feltForwards(device, time, hasFallen ? FIRM_BRAKING : Infinity);

  if (isInDoubt) {
    const feltAt = Math.max(meter.reckonedAt, device.longitudinal.sensor.heardAt);
    meter.reckoned = Math.max(0, meter.reckoned + KMH_PER_MPS * (felt ?? 0) * (feltAt - meter.reckonedAt));
    meter.reckonedAt = feltAt;
  } else {
    meter.reckoned = speed;
    meter.reckonedAt = meter.trustedAt = sensor.heardAt;
  }
  if (isInDoubt && felt !== undefined && time - meter.trustedAt <= LONGEST_RECKONING) {
    motion.speed = meter.reckoned;
    motion.longitudinal = felt;
  } else if (meter.isLost) {
    motion.setAside = "speed";
  } else {
    const slope = currentSlope(meter.slope, sensor, time);
    // Wheels that gain much more speed than the car feels are spinning.
    const isSpinning = felt !== undefined && slope !== undefined && slope > Math.max(felt, 0) + GENTLE_SLOPE;
    motion.speed = speed;
    motion.longitudinal = isSpinning ? felt : slope;
  }
}

/** The first value after a gap or a jump may be stale, so it anchors no slope. */
function resume(meter: Speedometer, time: number, speed: number): void {
  accept(meter.sensor, time, speed);
  meter.slope = startSlope(time);
  meter.isLost = false;
}

function record({ sensor, slope }: Speedometer, time: number, speed: number): void {
  const isFresh = speed !== sensor.value;
  accept(sensor, time, speed);
  if (isFresh) extendSlope(slope, sensor);
}

/** The seconds in which the change to a reading at `time` has come about, unless the logger stalled. */
function timeToChange(sensor: Sensor, time: number): number {
  return Math.max(time - sensor.heardAt, Math.min(time - sensor.changedAt, longestHold(sensor)));
}

function isSurprising({ sensor, slope }: Speedometer, time: number, speed: number): boolean {
  const change = speed - sensor.value;
  if (Math.abs(change) <= JITTER) return false;
  const reach = KMH_PER_MPS * timeToChange(sensor, time);
  const trend = Math.max(0, Math.sign(change) * (currentSlope(slope, sensor, time) ?? 0));
  return Math.abs(change) > JITTER + reach * (trend + (change < 0 && speed > NOTHING ? FIRM_BRAKING : GENTLE_SLOPE));
}

/**
 * Whether the last good reading fell steeply enough to foretell the doubted one, so that no stall of a logger explains
 * it. A fall to nothing takes more, as a receiver that loses its fix looks the same.
 */
function isFalling({ changedAt, heardAt, lastChange, elapsed, suspect }: Sensor): boolean {
  const least = suspect > NOTHING ? GENTLE_SLOPE : FIRM_BRAKING;
  return changedAt === heardAt && -lastChange > JITTER + KMH_PER_MPS * least * elapsed;
}

/** Whether a reading repeats the doubted end of a fall. That was reached when it was first read, however gentle it looks by now. */
function endsFall(sensor: Sensor, speed: number): boolean {
  return sensor.doubting && speed === sensor.suspect && speed < sensor.value && isFalling(sensor);
}

/** Decides on a doubted reading, which the present one has borne out. */
function weighLeap(meter: Speedometer, time: number, speed: number, track: Track): void {
  const { sensor, slope } = meter;
  const { suspect, suspectAt } = sensor;
  const steady = steadySpeed(track, suspectAt, Math.abs(speed - sensor.value));
  if (steady !== undefined && Math.abs(speed - steady) > Math.abs(sensor.value - steady)) {
    // The positions go on as before, and so does the speed.
    sensor.dropped++;
    sensor.heardAt = time;
  } else if (steady === undefined && isDriven(meter)) {
    record(meter, suspectAt, suspect);
    const { value, isKnown } = slope;
    record(meter, time, speed);
    // The steeper of the two is the one to judge, and neither has been judged yet.
    if (isKnown && Math.abs(value) > Math.abs(slope.value)) slope.value = value;
    slope.takenAt = time;
  } else {
    accept(sensor, suspectAt, suspect);
    recover(meter, time, speed);
  }
}

/** Whether a car can have made the leap to the doubted reading. */
function isDriven({ sensor, slope }: Speedometer): boolean {
  const { suspect, suspectAt, value } = sensor;
  const before = currentSlope(slope, sensor, suspectAt) ?? 0;
  const seconds = timeToChange(sensor, suspectAt);
  const leap = (suspect - value) / KMH_PER_MPS / seconds;
  if (leap > 0) return leap <= STEEPEST_SLOPE && (leap * suspect) / KMH_PER_MPS <= MOST_POWER;
  // A fall straight after a steep rise is a spinning wheel that grips again, and one to nothing must have been foretold.
  if (before > 1.5 * GENTLE_SLOPE) return false;
  if (suspect > NOTHING || before <= -GENTLE_SLOPE || isFalling(sensor)) return -leap <= STEEPEST_SLOPE;
  return value - suspect <= KMH_PER_MPS * FIRM_BRAKING * Math.min(seconds, REFRESH_MARGIN * refreshOf(sensor));
}

/** A lost speed is trusted again once it changes gently, or meets what was reckoned. A steady nothing shows neither. */
function recover(meter: Speedometer, time: number, speed: number): void {
  const { sensor } = meter;
  const change = Math.abs(speed - sensor.value);
  const isCalm =
    change === 0
      ? time - sensor.changedAt > longestHold(sensor)
      : change <= JITTER + KMH_PER_MPS * GENTLE_SLOPE * timeToChange(sensor, time);
  resume(meter, time, speed);
  meter.isLost = !(isCalm && speed > NOTHING) && Math.abs(speed - meter.reckoned) > 2 * JITTER;
}

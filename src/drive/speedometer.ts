import { CHANNELS } from "./channels.js";
import { SLOWEST_INTERVAL } from "./clock.js";
import {
  accept,
  carriesOn,
  corroborates,
  currentValue,
  isPossible,
  REFRESH_MARGIN,
  type Sensor,
  startSensor,
} from "./sensor.js";
import { clamp, KMH_PER_MPS } from "./units.js";

// Speeds are in km/h, and slopes in m/s².
/** OBD's "not available". A car that really does this speed has come from close by. */
const NOT_AVAILABLE = 255;
/** Wheel sensors jump on pulling away, so a slope that starts below this speed means nothing. */
const SLOWEST_MEANINGFUL = 10;
/** A reading is doubted if it is this far from its trend, plus what a surprising slope adds meanwhile. */
const JITTER = 2;
const SURPRISING_FALL = 4;
const SURPRISING_RISE = 2;
/** No road car changes speed faster, or gains it with more watts a kilogram. */
const STEEPEST_SLOPE = 12;
const MOST_POWER = 200;
/** A sudden fall after a rise this steep is a spinning wheel that grips again, not braking. */
const WHEELSPIN_SLOPE = 3;
/** A lost reply reads 0 or -1. A fall to that is not braking, unless the car was already braking this hard. */
const LOST_REPLY = 1;
const STOPPING_SLOPE = -2;
/** The seconds over which a slope is taken: short for a fine, fast signal, and long for whole km/h. */
const SHORTEST_SPAN = 0.2;
const COARSE_SPAN = 0.7;
const READINGS_PER_SPAN = 5;
/** Bounds the history at any sample rate. */
const ANCHOR_SPACING = 0.015;
/** Dropping anchors one by one would move the whole list at every reading. */
const MOST_SPENT = 8;

interface Anchor {
  time: number;
  speed: number;
  /** When the speed before it was last logged. */
  previousHeardAt: number;
}

/** Cleans the speed, and takes its slope between fresh readings. */
export interface Speedometer {
  sensor: Sensor;
  /** The recent fresh readings, oldest first. Those before `oldest` are spent, and are dropped a few at a time. */
  anchors: Anchor[];
  oldest: number;
  slope: number;
  slopeKnown: boolean;
  slopeAt: number;
}

export function startSpeedometer(): Speedometer {
  return { sensor: startSensor(), anchors: [], oldest: 0, slope: 0, slopeKnown: false, slopeAt: 0 };
}

export function readSpeed(meter: Speedometer, time: number, reading: number | undefined): number | undefined {
  const { sensor } = meter;
  if (isPossible(sensor, time, reading, CHANNELS.speed.range)) {
    const speed = Math.abs(reading);
    if (speed >= NOT_AVAILABLE && isNotAvailable(sensor, speed)) sensor.dropped++;
    else if (currentValue(sensor, time) === undefined) resume(meter, time, speed);
    else if (!isSurprising(meter, time, speed) && !carriesOn(sensor, speed)) record(meter, time, speed);
    else if (corroborates(sensor, time, speed)) recordLeap(meter, time, speed);
  }
  return currentValue(sensor, time);
}

/** Longitudinal acceleration in m/s², where the readings allow one. */
export function currentSlope(meter: Speedometer, time: number): number | undefined {
  const { sensor } = meter;
  if (!sensor.live) return undefined;
  if (time === meter.slopeAt) return meter.slopeKnown ? meter.slope : undefined;
  const lasts = sensor.value === 0 ? 0 : 2 * Math.max(sensor.refresh, span(sensor));
  if (!sensor.doubting && time - meter.slopeAt > lasts) return 0;
  return meter.slopeKnown ? meter.slope : undefined;
}

function isNotAvailable(sensor: Sensor, speed: number): boolean {
  const isCode = speed === NOT_AVAILABLE || speed === 327.67 || speed === 409.5;
  return isCode && Math.abs(speed - sensor.value) > 2 * JITTER;
}

/** The first value after a gap or a jump may be stale, so it anchors no slope. */
function resume(meter: Speedometer, time: number, speed: number): void {
  accept(meter.sensor, time, speed);
  meter.anchors.length = meter.oldest = 0;
  meter.slopeKnown = false;
  meter.slopeAt = time;
}

/** The longest that the logger may have sat on a change. */
function longestHold(sensor: Sensor): number {
  return REFRESH_MARGIN * (sensor.refresh || SLOWEST_INTERVAL);
}

/** The seconds in which the change to a reading at `time` can have come about. */
function timeToChange(sensor: Sensor, time: number): number {
  return Math.max(time - sensor.heardAt, Math.min(time - sensor.changedAt, longestHold(sensor)));
}

function isSurprising(meter: Speedometer, time: number, speed: number): boolean {
  const { sensor } = meter;
  if (speed === sensor.value) return false;
  if (speed <= LOST_REPLY && sensor.value >= SLOWEST_MEANINGFUL) return true;
  if (Math.abs(speed - sensor.value) <= JITTER) return false;
  const reach = KMH_PER_MPS * timeToChange(sensor, time);
  const trend = (currentSlope(meter, time) ?? 0) * reach;
  const change = speed - sensor.value;
  if (change < 0) return change < Math.min(trend, 0) - JITTER - SURPRISING_FALL * reach;
  return change > Math.max(trend, 0) + JITTER + SURPRISING_RISE * reach;
}

/** Takes in a doubted reading, now borne out, together with the one that bore it out. */
function recordLeap(meter: Speedometer, time: number, speed: number): void {
  const { sensor } = meter;
  const { suspect, suspectAt } = sensor;
  const before = currentSlope(meter, suspectAt) ?? 0;
  const leap = (suspect - sensor.value) / KMH_PER_MPS / timeToChange(sensor, suspectAt);
  const driven =
    Math.abs(leap) <= STEEPEST_SLOPE &&
    (leap * suspect) / KMH_PER_MPS <= MOST_POWER &&
    !(leap < 0 && before > WHEELSPIN_SLOPE) &&
    !(suspect <= LOST_REPLY && before > STOPPING_SLOPE);
  if (!driven) {
    resume(meter, time, speed);
    return;
  }

  record(meter, suspectAt, suspect);
  const { slope, slopeKnown } = meter;
  record(meter, time, speed);
  // The steeper of the two is the one to judge, and neither has been judged yet.
  if (slopeKnown && Math.abs(slope) > Math.abs(meter.slope)) meter.slope = slope;
  meter.slopeAt = time;
}

function record(meter: Speedometer, time: number, speed: number): void {
  const { sensor, anchors } = meter;
  const changed = speed !== sensor.value;
  const previousHeardAt = sensor.heardAt;
  accept(sensor, time, speed);
  if (!changed) return;

  if (anchors.length === 0 || time - anchors[anchors.length - 1].time >= ANCHOR_SPACING) {
    anchors.push({ time, speed, previousHeardAt });
  }
  const spanStart = time - span(sensor);
  forgetBefore(meter, spanStart);
  const from = anchors[meter.oldest];
  meter.slopeAt = time;
  meter.slopeKnown = anchors.length > meter.oldest + 1 && from.time <= spanStart && from.speed >= SLOWEST_MEANINGFUL;
  if (!meter.slopeKnown) return;

  // A speed that was logged for long was still true until shortly before it changed.
  const next = anchors[meter.oldest + 1];
  const lastTrue = Math.min(next.previousHeardAt, next.time - longestHold(sensor), spanStart);
  const stoodLong = lastTrue - from.time > 2 * ANCHOR_SPACING;
  const seconds = time - (stoodLong ? lastTrue : earliestTimeOf(from, sensor));
  meter.slope = clamp((speed - from.speed) / KMH_PER_MPS / seconds, -STEEPEST_SLOPE, STEEPEST_SLOPE);
}

/** Keeps one anchor at or before `time`. */
function forgetBefore(meter: Speedometer, time: number): void {
  const { anchors } = meter;
  while (anchors.length > meter.oldest + 1 && anchors[meter.oldest + 1].time <= time) meter.oldest++;
  if (meter.oldest < MOST_SPENT) return;
  anchors.splice(0, meter.oldest);
  meter.oldest = 0;
}

/** Where a logger repeats its readings, one that follows lost rows may have been fresh on any of them. */
function earliestTimeOf({ time, previousHeardAt }: Anchor, { refresh, interval }: Sensor): number {
  return refresh > 2 * interval ? clamp(previousHeardAt + interval, time - refresh, time) : time;
}

function span({ resolution, refresh }: Sensor): number {
  const forNoise = Math.max(COARSE_SPAN * resolution, READINGS_PER_SPAN * refresh);
  // Never much less than one refresh: a reading that comes late makes the next interval look short.
  return Math.max(clamp(forNoise, SHORTEST_SPAN, COARSE_SPAN), 0.75 * refresh);
}

// Speeds are in km/h, and slopes in m/s².

import { SLOWEST_INTERVAL } from "./clock.js";
import type { Sensor } from "./sensor.js";
import { REFRESH_MARGIN } from "./sensor.js";
import { clamp, KMH_PER_MPS } from "./units.js";

/** Ordinary driving changes speed no faster. */
export const GENTLE_SLOPE = 2;
/** No road car changes speed faster. */
export const STEEPEST_SLOPE = 12;
/** Wheel sensors jump on pulling away, so a slope that starts below this speed means nothing. */
const SLOWEST_MEANINGFUL = 10;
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

/** The speed's slope, between fresh readings. */
export interface Slope {
  /** The recent fresh readings, oldest first. Those before `oldest` are spent, and are dropped a few at a time. */
  anchors: Anchor[];
  oldest: number;
  value: number;
  isKnown: boolean;
  takenAt: number;
}

export function startSlope(time = 0): Slope {
  return { anchors: [], oldest: 0, value: 0, isKnown: false, takenAt: time };
}

/** Where the readings allow one. A speed that stays the same has none to speak of. */
export function currentSlope(slope: Slope, sensor: Sensor, time: number): number | undefined {
  const isOver =
    time > slope.takenAt &&
    time - slope.takenAt > (sensor.value === 0 ? 0 : 2 * Math.max(sensor.refresh, span(sensor)));
  if (isOver && !sensor.doubting) return 0;
  return slope.isKnown ? slope.value : undefined;
}

/** Takes in the fresh reading that `sensor` has just accepted. */
export function extendSlope(slope: Slope, sensor: Sensor): void {
  const { anchors } = slope;
  const { heardAt: time, value: speed } = sensor;
  if (anchors.length === 0 || time - anchors[anchors.length - 1].time >= ANCHOR_SPACING) {
    anchors.push({ time, speed, previousHeardAt: time - sensor.elapsed });
  }
  const spanStart = time - span(sensor);
  forgetBefore(slope, spanStart);
  const from = anchors[slope.oldest];
  slope.takenAt = time;
  slope.isKnown = anchors.length > slope.oldest + 1 && from.time <= spanStart && from.speed >= SLOWEST_MEANINGFUL;
  if (!slope.isKnown) return;

  // A speed that was logged for long was true until it changed, or the logger had stalled on it. So that change is
  // taken to have come about gently, as far as there was time for it.
  const next = anchors[slope.oldest + 1];
  const changing = Math.max(longestHold(sensor), Math.abs(next.speed - from.speed) / KMH_PER_MPS / GENTLE_SLOPE);
  const lastTrue = Math.min(next.previousHeardAt, next.time - changing, spanStart);
  const stoodLong = lastTrue - from.time > 2 * ANCHOR_SPACING;
  const seconds = time - (stoodLong ? lastTrue : earliestTimeOf(from, sensor));
  slope.value = clamp((speed - from.speed) / KMH_PER_MPS / seconds, -STEEPEST_SLOPE, STEEPEST_SLOPE);
}

/** The longest that a working logger sits on a change. */
export function longestHold(sensor: Sensor): number {
  return REFRESH_MARGIN * (sensor.refresh || SLOWEST_INTERVAL);
}

/** Keeps one anchor at or before `time`. */
function forgetBefore(slope: Slope, time: number): void {
  const { anchors } = slope;
  while (anchors.length > slope.oldest + 1 && anchors[slope.oldest + 1].time <= time) slope.oldest++;
  if (slope.oldest < MOST_SPENT) return;
  anchors.splice(0, slope.oldest);
  slope.oldest = 0;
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

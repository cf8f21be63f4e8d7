import type { ChannelDefinition } from "./channels.js";
import { followInterval, isSilence, SLOWEST_INTERVAL } from "./clock.js";

type Range = ChannelDefinition["range"];

/** No logger repeats a changing value for longer than this many seconds. */
const LONGEST_REFRESH = 5;
/** A value that outlasts the refresh time by this factor has been read again. */
export const REFRESH_MARGIN = 1.5;
/** After this many turns a sensor's restlessness is known, and it is never still for this many of its swings. */
const LEAST_TURNS = 6;
const STILL_SWINGS = 3;
const SWINGS_REMEMBERED = 20;
/** A sensor that is sure to change within this many seconds is noisy. */
const NOISY = 6;

/** What is known of one channel: its last good reading, its rhythm, and a reading still in doubt. */
export interface Sensor {
  /** False before the first reading, after a gap, and once the channel is stale. */
  live: boolean;
  value: number;
  heardAt: number;
  /** The seconds between its last two readings, over which its filters move; 0 after a silence. */
  elapsed: number;
  changedAt: number;
  /** Whether the value has changed since the channel came alive. Until then it may be left over from before. */
  moved: boolean;
  /** The usual seconds between rows that hold this channel. */
  interval: number;
  /** The usual seconds between fresh readings, which loggers repeat on the rows between. 0 until known. */
  refresh: number;
  /** The smallest change seen. 0 until known. */
  resolution: number;
  /** With its sign. */
  lastChange: number;
  /** How often the value has turned from rising to falling or back, when it last did, and the usual seconds between. */
  turns: number;
  turnedAt: number;
  swing: number;
  doubting: boolean;
  suspect: number;
  suspectAt: number;
  /** Readings that were impossible, or that the next one belied. */
  dropped: number;
}

export function startSensor(): Sensor {
  return {
    live: false,
    value: 0,
    heardAt: -1,
    elapsed: 0,
    changedAt: 0,
    moved: false,
    interval: SLOWEST_INTERVAL,
    refresh: 0,
    resolution: 0,
    lastChange: 0,
    turns: 0,
    turnedAt: 0,
    swing: 0,
    doubting: false,
    suspect: 0,
    suspectAt: 0,
    dropped: 0,
  };
}

/** Forgets the reading, but not the rhythm. */
export function silence(sensor: Sensor): void {
  sensor.live = false;
  sensor.doubting = false;
}

/** Most logs lack most channels, and those should cost nothing. */
export function isAbsent(sensor: Sensor, reading: number | undefined): boolean {
  return reading === undefined && !sensor.live;
}

/** The last good reading, unless it is stale. */
export function currentValue(sensor: Sensor, time: number): number | undefined {
  if (!sensor.live) return undefined;
  if (!isSilence(time - sensor.heardAt, sensor.interval)) return sensor.value;
  sensor.live = false;
  return undefined;
}

/** Whether a reading is there, new, and within what the quantity can be. An impossible one is counted. */
export function isPossible(sensor: Sensor, time: number, reading: number | undefined, range: Range): reading is number {
  if (reading === undefined || (sensor.live && time <= sensor.heardAt)) return false;
  if (reading >= range[0] && reading <= range[1]) return true;
  sensor.dropped++;
  return false;
}

/**
 * Holds a surprising reading back until a second one bears it out, and tells whether this is that second one.
 * A mere repeat counts only after the logger has had time to read the sensor again.
 */
export function corroborates(sensor: Sensor, time: number, reading: number): boolean {
  if (sensor.doubting) {
    const repeated = reading === sensor.suspect;
    const borneOut = repeated ? time - sensor.suspectAt > REFRESH_MARGIN * sensor.refresh : carriesOn(sensor, reading);
    sensor.doubting = !borneOut;
    if (borneOut || repeated) return borneOut;
    sensor.dropped++;
  }
  sensor.doubting = true;
  sensor.suspect = reading;
  sensor.suspectAt = time;
  return false;
}

/** Whether a fresh reading stays with the one in doubt, without being a far wilder leap of its own. */
export function carriesOn({ doubting, live, value, suspect }: Sensor, reading: number): boolean {
  if (!doubting || reading === suspect) return false;
  const before = live ? value : 0;
  const progress = (reading - before) / (suspect - before);
  return progress > 0.5 && progress < 3.5;
}

export function accept(sensor: Sensor, time: number, reading: number): void {
  if (sensor.doubting && reading !== sensor.suspect) sensor.dropped++;
  sensor.doubting = false;
  if (sensor.heardAt >= 0 && time > sensor.heardAt) {
    sensor.interval = followInterval(sensor.interval, time - sensor.heardAt);
  }
  sensor.elapsed = sensor.live ? time - sensor.heardAt : 0;
  if (!sensor.live) {
    sensor.live = true;
    sensor.moved = false;
    sensor.changedAt = time;
  } else if (reading !== sensor.value) {
    const change = reading - sensor.value;
    if (change * sensor.lastChange < 0) noteTurn(sensor, time);
    learnRhythm(sensor, time - sensor.changedAt, Math.abs(change));
    sensor.lastChange = change;
    sensor.moved = true;
    sensor.changedAt = time;
  }
  sensor.value = reading;
  sensor.heardAt = time;
}

function noteTurn(sensor: Sensor, time: number): void {
  if (sensor.turns > 0)
    sensor.swing += (Math.abs(time - sensor.turnedAt) - sensor.swing) / Math.min(sensor.turns, SWINGS_REMEMBERED);
  sensor.turns++;
  sensor.turnedAt = time;
}

/** The seconds within which this sensor, while it works, is sure to change. */
export function stillnessLimit({ turns, swing }: Sensor): number {
  return turns > LEAST_TURNS ? STILL_SWINGS * swing : Infinity;
}

/** Whether a sensor has been still for longer than its own restlessness allows. */
export function hasStuck(sensor: Sensor, time: number): boolean {
  const still = time - sensor.changedAt;
  return still > NOISY && still > stillnessLimit(sensor);
}

/** The usual seconds between fresh readings. A value that changes seldom may still be read often. */
export function refreshOf({ refresh, elapsed, interval }: Sensor): number {
  return Math.max(refresh, Math.min(elapsed, interval));
}

/** Apps log a channel that the car lacks as 0 throughout. */
export function hasShownLife({ value, resolution }: Sensor): boolean {
  return value !== 0 || resolution > 0;
}

function learnRhythm(sensor: Sensor, held: number, change: number): void {
  if (sensor.resolution === 0 || change < sensor.resolution) sensor.resolution = change;
  // Between two large changes the quantity was moving, so it was the logger that held still.
  const loggerHeld = Math.min(change, Math.abs(sensor.lastChange)) > 2.5 * sensor.resolution;
  if (!sensor.moved || held > LONGEST_REFRESH) return;
  if (sensor.refresh === 0 || (held > sensor.refresh && loggerHeld)) sensor.refresh = held;
  else if (held < sensor.refresh) sensor.refresh += 0.25 * (held - sensor.refresh);
}

/** Cleans a channel that has a range and no other rule. */
export function readInRange(
  sensor: Sensor,
  time: number,
  reading: number | undefined,
  range: Range,
): number | undefined {
  if (isAbsent(sensor, reading)) return undefined;
  if (!isPossible(sensor, time, reading, range)) return currentValue(sensor, time);
  accept(sensor, time, reading);
  return reading;
}

/** Cleans a channel that rests at 0, and in which a leap of over `leap` must be borne out by the next reading. */
export function readWithoutSpikes(
  sensor: Sensor,
  time: number,
  reading: number | undefined,
  range: Range,
  leap: number,
): number | undefined {
  if (!isPossible(sensor, time, reading, range)) return currentValue(sensor, time);
  const surprising = Math.abs(reading - (sensor.live ? sensor.value : 0)) > leap;
  // A noisy sensor that leaps and then repeats itself to the digit has stuck.
  const isRepeat = sensor.doubting && reading === sensor.suspect && stillnessLimit(sensor) < NOISY;
  if (surprising && (isRepeat || !corroborates(sensor, time, reading))) return currentValue(sensor, time);
  accept(sensor, time, reading);
  return reading;
}

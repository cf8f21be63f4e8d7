import { roundTo } from "./units.js";

const DAY = 86_400;
/** The slowest source that can be watched, at 0.3 Hz; assumed until the real one is known. */
export const SLOWEST_INTERVAL = 3.4;
/** A source that is slower than this many seconds a reading misses brief events, and must look slow. */
export const SLOW_REFRESH = 1.3;
/** Between rows that are further apart than this, a whole hard stop can hide. */
export const LONGEST_WATCHED_STEP = 4.5;
/** The slowest rhythm that is followed, as of a tracker. */
const LONGEST_INTERVAL = 120;
const SHORTEST_SILENCE = 2;
const SILENT_INTERVALS = 3;
/** A step back within this many seconds, or this many intervals, is rows sent again and not a new clock. */
const REPEAT_SECONDS = 2;
const REPEAT_INTERVALS = 10;
/** A leap of this many seconds must be borne out by the next row, as it may be one corrupt timestamp. */
const FAR = 600;
/** No log lasts 30 years. A clock that leaps past that has been set, and so times stay small enough to count with. */
const LATEST_TIME = 1e9;

/** Turns a logger's timestamps into seconds since its first row. */
export interface Clock {
  /** The first row's timestamp. */
  first: number | undefined;
  now: number;
  /** The usual seconds between rows. */
  interval: number;
  /** The timestamp at which the log's time is zero. */
  origin: number;
  /** The time before the last row, if that row followed a gap: it may prove to be one wild timestamp. */
  beforeGap: number | undefined;
  /** The last row's timestamp, if it lay far from the clock: a row that follows on from it means that it was true. */
  doubted: number | undefined;
}

/**
 * How a row follows the one before it: in `step`, after a `gap`, after a `restart` of the logger, from the `past`, with
 * nothing new to say, or from so far `ahead` that it is not believed yet.
 */
export type Tick = "step" | "gap" | "restart" | "past" | "ahead";

export function startClock(): Clock {
  return { first: undefined, now: 0, interval: SLOWEST_INTERVAL, origin: 0, beforeGap: undefined, doubted: undefined };
}

/** How long a source that speaks every `interval` seconds may be quiet before it counts as gone. */
export function silenceLimit(interval: number): number {
  return Math.max(SHORTEST_SILENCE, SILENT_INTERVALS * interval);
}

/** Nearly every step is shorter than any limit, so here and in `followInterval` that is asked first. */
export function isSilence(seconds: number, interval: number): boolean {
  return seconds > SHORTEST_SILENCE && seconds > silenceLimit(interval);
}

/** Follows a source's usual interval. One long gap moves it little; a lasting slowdown is soon followed. */
export function followInterval(usual: number, latest: number, pace = 0.2): number {
  const counted = latest <= SHORTEST_SILENCE ? latest : Math.min(latest, silenceLimit(usual), LONGEST_INTERVAL);
  return usual + pace * (counted - usual);
}

export function tick(clock: Clock, timestamp: number): Tick {
  if (!Number.isFinite(timestamp)) return "past";
  if (clock.first === undefined) {
    clock.first = clock.origin = timestamp;
    return "gap";
  }
  // Epoch seconds carry binary noise below a microsecond.
  const time = roundTo(timestamp - clock.origin, 6);
  if (time < clock.now) return stepBack(clock, time, timestamp);
  return time - clock.now < FAR ? advance(clock, time) : leapAhead(clock, time, timestamp);
}

/** The time of a row that is `ahead`, if it can be true. */
export function claimedTime({ origin, now }: Clock, timestamp: number): number {
  return timestamp - origin < LATEST_TIME ? roundTo(timestamp - origin, 6) : now;
}

function advance(clock: Clock, time: number): Tick {
  const elapsed = time - clock.now;
  const gap = isSilence(elapsed, clock.interval);
  if (elapsed > 0) {
    // Loggers write in bursts, and it is the pause between bursts that must not pass for a gap.
    clock.interval = followInterval(clock.interval, elapsed, elapsed > clock.interval ? 0.5 : 0.04);
    clock.beforeGap = gap ? clock.now : undefined;
  }
  clock.doubted = undefined;
  clock.now = time;
  return gap ? "gap" : "step";
}

function leapAhead(clock: Clock, time: number, timestamp: number): Tick {
  if (follows(timestamp, clock.doubted, FAR))
    return time < LATEST_TIME ? advance(clock, time) : setClock(clock, timestamp, clock.now + FAR);
  clock.doubted = timestamp;
  return "ahead";
}

function stepBack(clock: Clock, time: number, timestamp: number): Tick {
  const silence = silenceLimit(clock.interval);
  if (follows(time, clock.beforeGap, silence)) {
    clock.now = time;
    clock.beforeGap = undefined;
    return "gap";
  }
  if (follows(time, clock.now - DAY, silence)) {
    clock.origin -= DAY;
    return advance(clock, roundTo(time + DAY, 6));
  }
  if (clock.now - time <= Math.max(REPEAT_SECONDS, REPEAT_INTERVALS * clock.interval)) return "past";
  const { doubted, first = 0 } = clock;
  clock.doubted = timestamp;
  if (doubted === undefined || !follows(timestamp, doubted, silence)) return "past";
  // The time carries on as if the first row of the new clock had come on time.
  setClock(clock, timestamp, clock.now + 2 * (timestamp - doubted));
  return Math.abs(doubted - first) <= silence ? "restart" : "gap";
}

function follows(time: number, earlier: number | undefined, within: number): boolean {
  return earlier !== undefined && time > earlier && time - earlier <= within;
}

function setClock(clock: Clock, timestamp: number, time: number): Tick {
  clock.now = roundTo(time, 6);
  clock.origin = timestamp - clock.now;
  clock.beforeGap = clock.doubted = undefined;
  return "gap";
}

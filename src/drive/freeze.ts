import type { Sensor } from "./sensor.js";

/** Below this many km/h a car may well be as still as its readings. */
const SLOWEST_SPEED = 3;
/** No logger is called frozen within this many seconds, or this many times the longest that it was rightly still. */
const SHORTEST_FREEZE = 5;
const STILLNESS_MARGIN = 3;
/** A stillness was right if the speed after it is within this many km/h. */
const SAME_SPEED = 2;
const LONGEST_RIGHT_STILLNESS = 40;

/** Notices a logger that repeats all its readings, by how restless they have been. Cruise control is still too. */
export interface Freeze {
  /** How long every reading has been the same, at what speed, and the longest that proved right. */
  stillSeconds: number;
  speed: number;
  longestStill: number;
}

export function startFreeze(): Freeze {
  return { stillSeconds: 0, speed: 0, longestStill: 0 };
}

/** Whether the speed has been the same for long enough to look at the other readings. */
export function isStill(speed: Sensor, time: number): boolean {
  return time - speed.changedAt >= SHORTEST_FREEZE / STILLNESS_MARGIN && speed.value >= SLOWEST_SPEED;
}

/** `still` is how long no reading has changed, and `limit` how long the most restless one can be still. */
export function isFrozen(freeze: Freeze, speed: number, still: number, limit: number): boolean {
  if (still < freeze.stillSeconds && Math.abs(speed - freeze.speed) <= SAME_SPEED)
    freeze.longestStill = Math.max(freeze.longestStill, Math.min(freeze.stillSeconds, LONGEST_RIGHT_STILLNESS));
  freeze.stillSeconds = still;
  freeze.speed = speed;
  return still > limit && still > Math.max(SHORTEST_FREEZE, STILLNESS_MARGIN * freeze.longestStill);
}

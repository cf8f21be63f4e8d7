// The same road, driven smoothly. Each step takes the speeds at the trip's own places, in m/s, and never raises one.
import { KMH_PER_MPS } from "../drive/units.js";

export const CRUISE = 120 / KMH_PER_MPS;
/** A peak of speed that lasts fewer seconds than twice this gained no time worth its fuel. */
const SURGE_REACH = 8;
/** A surge is cut down to no less than this share, as between two stops some speed is needed. */
const LEAST_SHARE = 0.7;
/** In m/s². */
const GENTLE_BRAKING = 0.7;
const GENTLE_ACCELERATION = 1;

export function capSpeed(speeds: Float64Array): Float64Array {
  return speeds.map((speed) => Math.min(speed, CRUISE));
}

/** The greatest of the least speeds around each second, which takes off short peaks and leaves all else. */
export function levelSurges(speeds: Float64Array): Float64Array {
  const opened = extremesOf(extremesOf(speeds, -1), 1);
  return opened.map((speed, at) => Math.max(speed, LEAST_SHARE * speeds[at]));
}

function extremesOf(speeds: Float64Array, sign: 1 | -1): Float64Array {
  const extremes = speeds.slice();
  for (let at = 0; at < speeds.length; at++) {
    for (
      let near = Math.max(0, at - SURGE_REACH), end = Math.min(speeds.length - 1, at + SURGE_REACH);
      near <= end;
      near++
    ) {
      if (sign * speeds[near] > sign * extremes[at]) extremes[at] = speeds[near];
    }
  }
  return extremes;
}

/** `metres` is the length of each second as it was driven. */
export function slowEarlier(speeds: Float64Array, metres: Float64Array): Float64Array {
  return limitChange(speeds, metres, GENTLE_BRAKING, -1);
}

export function speedUpGently(speeds: Float64Array, metres: Float64Array): Float64Array {
  return limitChange(speeds, metres, GENTLE_ACCELERATION, 1);
}

function limitChange(speeds: Float64Array, metres: Float64Array, most: number, direction: 1 | -1): Float64Array {
  const limited = speeds.slice();
  for (let step = 1, at = direction > 0 ? 1 : speeds.length - 2; step < speeds.length; step++, at += direction) {
    const before = at - direction;
    limited[at] = Math.min(limited[at], Math.sqrt(limited[before] ** 2 + most * (metres[at] + metres[before])));
  }
  return limited;
}

import { type Car, lateralDemand, TYRE_LIMIT } from "../drive/car.js";
import type { Limits } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { clamp } from "../drive/units.js";

/** How many seconds ahead the wheel's motion is followed. */
const HORIZON = 0.9;
/** Below this many m/s², or km/h, a quickly turned wheel is ordinary: it is how a town corner begins. */
const LEAST_LOAD = 2;
const LEAST_SPEED = 30;

/**
 * The lateral acceleration to judge. The wheel moves before the car does, so where the steering is heading past the
 * limit this is the load to come; otherwise it is the present one.
 */
export function anticipateLateral(motion: Motion, speed: number, car: Car, limits: Limits): number | undefined {
  const { lateral, steeringRate } = motion;
  if (lateral === undefined || speed < LEAST_SPEED || Math.abs(lateral) < LEAST_LOAD) return lateral;
  const growth = HORIZON * lateralDemand(car, speed, steeringRate);
  const ahead = clamp(lateral + growth, -TYRE_LIMIT, TYRE_LIMIT);
  return growth * lateral > 0 && Math.abs(ahead) >= limits.cornering ? ahead : lateral;
}

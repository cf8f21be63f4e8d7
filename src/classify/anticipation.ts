import { TYRE_LIMIT } from "../drive/car.js";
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
export function anticipateLateral(motion: Motion, speed: number, limits: Limits): number | undefined {
  const { lateral, steeredLateral: steered, lateralRate } = motion;
  if (steered === undefined || speed < LEAST_SPEED || Math.abs(steered) < LEAST_LOAD) return lateral;
  const ahead = clamp(steered + HORIZON * lateralRate, -TYRE_LIMIT, TYRE_LIMIT);
  return lateralRate * steered > 0 && Math.abs(ahead) >= limits.cornering ? ahead : lateral;
}

// The one rule for where a trip ends. Reports, pages and the fleet all go by it.

import type { Alert } from "../classify/assessment.js";
import type { Motion } from "../drive/motion.js";
import { KMH_PER_MPS, roundTo } from "../drive/units.js";

/** A stop or gap of this many seconds ends a trip, and so does a whole day's driving. */
export const LONG_STOP = 600;
const LONGEST_TRIP = 86_400;
/** Over a gap of up to this many seconds the car plausibly drove on as before and after. */
export const LONGEST_BRIDGE = 20;
/** In m/s. */
export const MOVING_SPEED = 0.3;

/** Where a log stands between its trips. It is plain data, with times in seconds since the log's first row. */
export interface Boundary {
  /** When the present trip began, and the one before it. */
  from: number;
  previousFrom: number;
  heardAt?: number;
  movedAt: number;
  /** How long the present trip has lasted. */
  seconds: number;
  /** Until the car first moves or its engine stops. A wait with the engine running is then part of the trip. */
  isWarmingUp: boolean;
  isEngineRunning: boolean;
}

export function startBoundary(): Boundary {
  return { from: 0, previousFrom: 0, movedAt: 0, seconds: 0, isWarmingUp: true, isEngineRunning: true };
}

/** Tells whether the present trip ended before this moment, which then begins the next. */
export function beginsTrip(boundary: Boundary, { time, order, speed, rpm, fuel, airflow }: Motion): boolean {
  // A logger that starts its clock again has started another drive.
  if (order === "restart") boundary.seconds = LONGEST_TRIP;
  if (speed === undefined) return false;
  const gap = time - (boundary.heardAt ?? time);
  const isMoving = speed / KMH_PER_MPS > MOVING_SPEED;
  const isBroken = gap >= LONG_STOP || boundary.seconds >= LONGEST_TRIP;
  const wasParked = time - boundary.movedAt >= LONG_STOP && !(boundary.isWarmingUp && boundary.isEngineRunning);
  const begins = isBroken || (isMoving && wasParked);

  if (begins) Object.assign(boundary, startBoundary(), { from: time, previousFrom: boundary.from });
  else boundary.seconds += Math.max(0, gap);
  const engine = rpm ?? fuel ?? airflow;
  if (isMoving || engine === 0 || (!begins && gap > LONGEST_BRIDGE)) boundary.isWarmingUp = false;
  if (isMoving || begins) boundary.movedAt = time;
  boundary.isEngineRunning = engine !== undefined;
  boundary.heardAt = time;
  return begins;
}

/** An alert belongs to the trip in which it was raised, though a gap may clear it only as the next one begins. */
export function startOfTripWith({ raisedAt }: Alert, { from, previousFrom, heardAt = 0 }: Boundary): number {
  // After a wild timestamp the clock steps back, to before the present trip began.
  return raisedAt < roundTo(from, 3) && from <= heardAt ? previousFrom : from;
}

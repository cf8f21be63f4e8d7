// Whether a driver must be told of a bend ahead. Accelerations are in m/s².

import type { Limits, Verdict } from "../drive/limits.js";
import { BRISK } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { KMH_PER_MPS } from "../drive/units.js";
import type { Corner } from "../roads/ahead.js";

export interface BendAhead {
  level: Exclude<Verdict, "safe">;
  /** In km/h: the speed at which to take it. */
  speed: number;
  /** What it would ask for at the present speed. */
  load: number;
}

const REACTION_SECONDS = 1;
/** Shares of the cornering limit: what a calm driver uses, and what the advice allows. */
const SHARE = { calm: 0.5, advised: 0.8 };
/** A road's curvature is not exact, so a bend must pass the limit by this share to raise a warning, and that to keep one. */
const MARGIN = { raised: 1.05, kept: 0.9 };
/** A driver who brakes this much has seen the bend. */
const SLOWING = 0.4;
/** A calm driver has begun to slow before it takes this much. One who is clearly faster than usual is told sooner. */
const LATE_BRAKING = { any: 1.7, hurried: 1.3 };
const HURRIED = 1.08;
/** The usual speed is that of the corners within this many metres of the car. */
const BESIDE = 6;

/** How many metres ahead a bend can matter, at a speed in km/h. */
export const sightAt = (speed: number) => (speed / KMH_PER_MPS) ** 2 / (2 * LATE_BRAKING.hurried);

/** `isWarned` says that a warning stands. */
export function bendAmong(
  corners: readonly Corner[],
  { speed: kmh = 0, longitudinal = 0 }: Motion,
  limits: Limits,
  isWarned: boolean,
): BendAhead | undefined {
  const speed = kmh / KMH_PER_MPS;
  const slowing = Math.max(0, -longitudinal);
  const haste = hasteOf(corners, kmh);
  let bend: BendAhead | undefined;
  for (const { metres, curvature, usualSpeed = Infinity } of corners) {
    // It is too late for a nearer one, and the load in it will speak for itself.
    if (metres < REACTION_SECONDS * speed) continue;
    const safeSquared = limits.cornering / curvature;
    if (speed ** 2 - 2 * slowing * metres <= MARGIN[isWarned ? "kept" : "raised"] * safeSquared) continue;

    const room = slowing >= SLOWING ? metres : Math.max(metres - REACTION_SECONDS * speed, REACTION_SECONDS * speed);
    const toBeSafe = (speed ** 2 - safeSquared) / (2 * room);
    const toBeCalm = (speed ** 2 - SHARE.calm * safeSquared) / (2 * metres);
    const isSafeHabit = haste <= 1 && (usualSpeed / KMH_PER_MPS) ** 2 <= safeSquared;
    const isLate = !isSafeHabit && toBeCalm >= LATE_BRAKING[haste > HURRIED ? "hurried" : "any"];
    if (toBeSafe < BRISK.braking && toBeSafe < limits.braking && (slowing >= SLOWING || !(isLate || isWarned)))
      continue;

    bend ??= { level: "caution", speed: Infinity, load: 0 };
    if (toBeSafe >= limits.braking) bend.level = "unsafe";
    bend.speed = Math.min(bend.speed, KMH_PER_MPS * Math.sqrt(SHARE.advised * safeSquared));
    bend.load = Math.max(bend.load, speed ** 2 * curvature);
  }
  return bend;
}

/** The car's speed as a share of the usual one here; NaN where that is not known. */
function hasteOf(corners: readonly Corner[], speed: number): number {
  let usual = 0;
  for (const { metres, usualSpeed = 0 } of corners) if (Math.abs(metres) <= BESIDE) usual = Math.max(usual, usualSpeed);
  return usual > 0 ? speed / usual : Number.NaN;
}

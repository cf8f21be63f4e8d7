import { BRISK, LIMIT_PRESETS } from "../drive/limits.js";
import { SPEED_UNITS, type SpeedUnit } from "../drive/units.js";
import type { AlertKind } from "./assessment.js";
import type { Setup } from "./setup.js";
import { LOAD_RELEASE, type Situation } from "./situation.js";

/** At this multiple of the limit the tyres have little left, and a number would invite braking in the bend. */
const NEAR_SLIDING = 1.6;
/** The wheel is being wound or unwound once the load changes by this many m/s² a second. */
const WINDING = 2;
/** The load to aim for is this share of the limit, so that a stricter limit never asks for less slowing. */
const CALM_SHARE = BRISK.cornering / LIMIT_PRESETS.dry.cornering;
const SPEED_STEP = 5;

/** What to tell the driver for each kind of alert, in four words at most. */
export const ADVICE: Record<AlertKind, (situation: Situation, setup: Setup) => string> = {
  cornering: adviseOnBend,
  swerving: () => "Steer smoothly",
  // Never "brake less": the brake may be what prevents a crash.
  braking: () => "Leave more room",
  accelerating: () => "Ease off the throttle",
  speeding: ({ speed, road }, { limits: { topSpeed = Infinity }, units }) => {
    const allowed = Math.min(topSpeed, road?.speedLimit ?? Infinity);
    return speed > allowed ? `Slow to ${Math.round(allowed / SPEED_UNITS[units])}` : "Slow down";
  },
  "bend-ahead": ({ road }, { units }) => {
    const shown = roundedDown(road?.bend?.speed ?? 0, units);
    return shown > 0 ? `Bend ahead: ${shown}` : "Bend ahead";
  },
  mode: ({ mode }) => mode.advice ?? mode.name,
};

function adviseOnBend({ motion, speed, loads }: Situation, { limits, units }: Setup): string {
  const { lateral = 0, rise } = motion;
  // Said in mid-bend, "straighten" would send the car off the road.
  if (rise < -WINDING) return "Straighten gently";
  if (Math.abs(lateral) >= NEAR_SLIDING * limits.cornering) return "Ease off";
  // A warning that comes before the limit is of a bend that will reach it.
  const load = rise > WINDING ? Math.max(loads.cornering, limits.cornering) : loads.cornering;
  const calmLoad = Math.min(BRISK.cornering, CALM_SHARE * limits.cornering, LOAD_RELEASE * load);
  return slowTo(speed * Math.sqrt(calmLoad / load), units);
}

const roundedDown = (speed: number, units: SpeedUnit) =>
  SPEED_STEP * Math.floor(speed / SPEED_UNITS[units] / SPEED_STEP);

function slowTo(speed: number, units: SpeedUnit): string {
  const shown = roundedDown(speed, units);
  return shown >= SPEED_STEP ? `Slow to ${shown}` : "Slow down";
}

import { type Axis, type Loads, SEVERITY, type Verdict, verdictOn } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import type { Mode } from "../model/model.js";
import type { Setup } from "./setup.js";

/** The things that are watched apart. Each has at most one alert at a time. */
export const CONCERNS = ["cornering", "braking", "accelerating", "speeding"] as const;
export type Concern = Axis | "speeding";

/** All that alerts and advice are decided on. */
export interface Situation {
  motion: Motion;
  /** Seconds since the last one. */
  elapsed: number;
  speed: number;
  loads: Loads;
  mode: Mode;
  /** A second manoeuvre that goes on at the same time. */
  companion: Mode | undefined;
  swerving: boolean;
}

/** A level is kept until the load falls to this share of what raised it, or the speed to this share of the top speed. */
export const LOAD_RELEASE = 0.8;
const SPEED_RELEASE = 0.97;
/** Over the top speed is a caution, and over it by this factor is unsafe. */
const UNSAFE_SPEED = 1.1;

export function worse(first: Verdict, second: Verdict): Verdict {
  return SEVERITY[second] > SEVERITY[first] ? second : first;
}

/** The mode whose verdict bears on a concern. An everyday mode that a user has marked is a matter of speed. */
export function modeFor(concern: Concern, { mode, companion }: Situation): Mode | undefined {
  if (companion?.manoeuvre?.axis === concern) return companion;
  return (mode.manoeuvre?.axis ?? "speeding") === concern ? mode : undefined;
}

/** What the limits say of one concern: whether a level is reached or, if `standing`, whether it is kept. */
export function limitVerdict(concern: Concern, { loads, speed }: Situation, setup: Setup, standing: boolean): Verdict {
  const { limits, modesOnly } = setup;
  if (modesOnly) return "safe";
  if (concern !== "speeding") return verdictOn(concern, loads, limits, standing ? LOAD_RELEASE : 1);
  const topSpeed = (limits.topSpeed ?? Infinity) * (standing ? SPEED_RELEASE : 1);
  if (speed > UNSAFE_SPEED * topSpeed) return "unsafe";
  return speed > topSpeed ? "caution" : "safe";
}

/** A quick way to see that no concern can raise an alert, which is so nearly all of the time. */
export function isCalm(mode: Mode, loads: Loads, speed: number, { limits, calmGrip }: Setup): boolean {
  const grip = loads.cornering + loads.braking + loads.accelerating;
  return mode.verdict === "safe" && grip < calmGrip && speed <= (limits.topSpeed ?? Infinity);
}

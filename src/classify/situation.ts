import { AXES, type Axis, type Loads, type Verdict, verdictOn } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import type { Mode } from "../model/model.js";
import { isMarked } from "../model/model.js";
import type { Warning, Warnings } from "./foresight.js";
import type { RoadWatch } from "./road-watch.js";
import { verdictOnSpeed } from "./road-watch.js";
import type { Setup } from "./setup.js";

/** The things that are watched apart. Each has at most one alert at a time. */
export const CONCERNS = ["cornering", "braking", "accelerating", "speeding", "mode", "bend-ahead"] as const;
export type Concern = (typeof CONCERNS)[number];

/** All that alerts and advice are decided on. */
export interface Situation {
  motion: Motion;
  /** Seconds since the last one. */
  elapsed: number;
  speed: number;
  loads: Loads;
  mode: Mode;
  warnings: Warnings | undefined;
  swerving: boolean;
  /** Only where roads are known. */
  road: RoadWatch | undefined;
}

/** A level is kept until the load falls to this share of what raised it, or the speed to this share of the top speed. */
export const LOAD_RELEASE = 0.8;
const SPEED_RELEASE = 0.97;
/** Over the top speed is a caution, and over it by this factor is unsafe. */
const UNSAFE_SPEED = 1.1;

export const isAxis = (concern: Concern): concern is Axis => AXES.some((axis) => axis === concern);

/** What the modes say of one concern. A mode that the user has marked is a concern of its own. */
export function warningOn(concern: Concern, { mode, warnings }: Situation): Warning | undefined {
  if (concern === "mode") return mode.verdict !== "safe" && isMarked(mode) ? { level: mode.verdict, mode } : undefined;
  return isAxis(concern) ? warnings?.[concern] : undefined;
}

/** What the limits say of one concern: whether a level is reached or, if `standing`, whether it is kept. */
export function limitVerdict(concern: Concern, { loads, speed }: Situation, setup: Setup, standing: boolean): Verdict {
  const { limits, modesOnly } = setup;
  if (modesOnly || concern === "mode" || concern === "bend-ahead") return "safe";
  if (concern !== "speeding") return verdictOn(concern, loads, limits, standing ? LOAD_RELEASE : 1);
  const topSpeed = (limits.topSpeed ?? Infinity) * (standing ? SPEED_RELEASE : 1);
  if (speed > UNSAFE_SPEED * topSpeed) return "unsafe";
  return speed > topSpeed ? "caution" : "safe";
}

/** What the known road says of one concern. */
export function roadVerdict(concern: Concern, { road, speed, motion }: Situation, standing: boolean): Verdict {
  if (road && concern === "speeding") return verdictOnSpeed(road, speed / (standing ? SPEED_RELEASE : 1), motion.time);
  return (concern === "bend-ahead" && road?.bend?.level) || "safe";
}

/** A quick way to see that no concern can raise an alert, which is so nearly all of the time. */
export function isCalm(mode: Mode, loads: Loads, speed: number, { limits, calmGrip }: Setup): boolean {
  const grip = loads.cornering + loads.braking + loads.accelerating;
  return mode.verdict === "safe" && grip < calmGrip && speed <= (limits.topSpeed ?? Infinity);
}

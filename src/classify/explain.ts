import { BRISK, type Limits } from "../drive/limits.js";
import { type SpeedUnit, speedIn } from "../drive/units.js";
import type { Alert } from "./assessment.js";

const DOING = {
  cornering: "the bend was asking for",
  swerving: "the car was thrown from side to side, at",
  braking: "the car was braking at",
  accelerating: "the car was gaining speed at",
};

/** Why an alert was raised, in a sentence or two. */
export function explainAlert(
  { kind, level, cause, mode, speed, load, combinedLoad, speedLimit }: Alert,
  limits: Limits,
  units: SpeedUnit,
): string {
  const inUnits = (kmh: number) => speedIn(kmh, units);
  if (kind === "mode") return `At ${inUnits(speed)} the car was in the mode “${mode}”, which is marked ${level}.`;
  if (kind === "bend-ahead")
    return `At ${inUnits(speed)} the bend ahead would have asked for ${load.toFixed(1)} m/s². The limit is ${limits.cornering} m/s².`;
  if (speedLimit) return `The car was doing ${inUnits(speed)}. The speed limit is ${inUnits(speedLimit)}.`;
  if (kind === "speeding")
    return `The car was doing ${inUnits(speed)}. The top speed is ${inUnits(limits.topSpeed ?? 0)}.`;
  const byMode = `That is the mode “${mode}”, and such driving tends to pass the limit within a second.`;
  const axis = kind === "swerving" ? "cornering" : kind;
  const threshold = (level === "unsafe" ? limits : BRISK)[axis];
  const other = axis === "cornering" ? "the change of speed" : "the bend";
  const together = combinedLoad === undefined ? "" : `With ${other}, that came to ${combinedLoad.toFixed(1)}. `;
  const byLimit = `${together}${level === "unsafe" ? "The limit is" : "Caution begins at"} ${threshold} m/s².`;
  return `At ${inUnits(speed)} ${DOING[kind]} ${load.toFixed(1)} m/s². ${cause === "mode" ? byMode : byLimit}`;
}

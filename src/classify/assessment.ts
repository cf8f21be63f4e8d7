import type { Axis, Verdict } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";

/** No data is a state of its own, and never looks like safe. */
export type Level = Verdict | "no-data";
export type AlertKind = Axis | "swerving" | "speeding";

export interface Alert {
  level: Exclude<Verdict, "safe">;
  kind: AlertKind;
  /** `mode` if the mode's verdict calls for this level, and `limit` if only a limit does. */
  cause: "mode" | "limit";
  mode: string;
  advice: string;
  /** Seconds since the trip's first row. */
  raisedAt: number;
  /** Null while it lasts. */
  clearedAt: number | null;
  /** The speed when it was raised, in km/h. */
  speed: number;
  /** The load that raised it, in m/s²; for a bend, the load to which the steering was heading. */
  load: number;
}

/** What the monitor makes of one sample. */
export interface Assessment {
  motion: Motion;
  level: Level;
  /** The mode's name; undefined when there is no data. */
  mode: string | undefined;
  /** How much the sample belongs to each of the model's modes. */
  memberships: readonly number[];
  /** Far from every mode. That is not by itself unsafe. */
  unfamiliar: boolean;
  /** The kind of the gravest alert that stands. */
  kind: AlertKind | undefined;
  /** What to tell the driver now. Nothing is said while they brake hard. */
  advice: string | undefined;
  /** The alerts that this sample cleared or raised. */
  alerts: readonly Alert[];
}

export function isAlert(event: Assessment | Alert): event is Alert {
  return "raisedAt" in event;
}

export function isAssessment(event: Assessment | Alert): event is Assessment {
  return "motion" in event;
}

export const BENDS_NOT_WATCHED = "no steering: bends are not watched";

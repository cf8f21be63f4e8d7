import type { Sample } from "../drive/channels.js";
import type { Axis, Verdict } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";

/** No data is a state of its own, and never looks like safe. */
export type Level = Verdict | "no-data";
/** `mode` is for a mode that the user has marked. */
export type AlertKind = Axis | "swerving" | "speeding" | "bend-ahead" | "mode";

export interface Alert {
  /** An alert is printed and stored as it is, so it bears no tag. */
  type?: never;
  level: Exclude<Verdict, "safe">;
  kind: AlertKind;
  /** `limit` if a limit alone calls for this level just then, `road` if the known road does, and otherwise `mode`. */
  cause: "mode" | "limit" | "road";
  mode: string;
  advice: string;
  /** Seconds since the log's first row. */
  raisedAt: number;
  /** Null while it lasts. */
  clearedAt: number | null;
  /** The speed when it was raised, in km/h. */
  speed: number;
  /** The load when it was raised, in m/s². */
  load: number;
  /** Where only turning and changing speed together passed the limit: what they came to, on the scale of `load`. */
  combinedLoad?: number;
  /** Of speeding that the road called for, in km/h. */
  speedLimit?: number;
}

/** What the monitor makes of one sample. */
export interface Assessment {
  type: "assessment";
  sample: Sample;
  motion: Motion;
  level: Level;
  /** The mode's name; undefined when there is no data. */
  mode: string | undefined;
  /** Its place among the model's modes; -1 when there is no data. */
  modeIndex: number;
  /** How much the sample belongs to each of the model's modes. */
  memberships: readonly number[];
  /** Far from every mode. That is not by itself unsafe. */
  unfamiliar: boolean;
  /** The kind of the gravest alert that stands. */
  kind: AlertKind | undefined;
  /** What to tell the driver now. Nothing is said while they brake hard. */
  advice: string | undefined;
  /** In km/h, where the map is sure of one. */
  speedLimit: number | undefined;
  /** The alerts that this sample cleared or raised. */
  alerts: readonly Alert[];
}

export function isAlert(event: Assessment | Alert): event is Alert {
  return !isAssessment(event);
}

export function isAssessment(event: Assessment | Alert): event is Assessment {
  return event.type === "assessment";
}

export const BENDS_NOT_WATCHED = "no steering: bends are not watched";

import { InputError } from "../drive/input-error.js";
import type { MotionState } from "../drive/motion.js";
import { startMotion } from "../drive/motion.js";
import { startSensor } from "../drive/sensor.js";
import type { Belief } from "../model/tracker.js";
import { startBelief } from "../model/tracker.js";
import type { Alerting } from "./alerting.js";
import { startAlerting } from "./alerting.js";
import type { Swerve } from "./swerve.js";
import { startSwerve } from "./swerve.js";

export const STATE_VERSION = 2;

/** All that the monitor remembers of a drive. It is plain and bounded, and survives JSON. */
export interface TripState {
  version: typeof STATE_VERSION;
  motion: MotionState;
  belief: Belief;
  swerve: Swerve;
  alerting: Alerting;
}

export function startTrip(): TripState {
  return {
    version: STATE_VERSION,
    motion: startMotion(),
    belief: startBelief(),
    swerve: startSwerve(),
    alerting: startAlerting(),
  };
}

/** Checks state that has been through JSON, and brings it up from an earlier version. */
export function restoreTrip(stored: unknown): TripState {
  const { version = 1 } = Object(stored);
  if (version > STATE_VERSION) throw new InputError(`stored state of version ${version} needs a newer modewatch`);
  const state = checkedAgainst(startTrip(), version === 1 ? fromVersion1(Object(stored)) : stored, "state");
  for (const [channel, sensor] of Object.entries(state.motion.plain ?? {}))
    checkedAgainst(startSensor(), sensor, channel);
  return state;
}

function fromVersion1(stored: Fields) {
  const { rpm, fuel, airflow, ...motion } = Object(stored.motion);
  const { stirred: isActive, isAfterword: outlastsAlert, ...alerting } = Object(stored.alerting);
  return {
    ...stored,
    version: 2,
    motion: { ...motion, plain: { rpm, fuel, airflow } },
    alerting: { ...alerting, isActive, outlastsAlert },
  };
}

type Fields = Record<string, unknown>;

/** Stored state must have all that a fresh one has, and of the same types. */
export function checkedAgainst<State>(fresh: State, stored: unknown, path: string): State {
  const isAlike = stored !== null && typeof stored === typeof fresh && Array.isArray(stored) === Array.isArray(fresh);
  if (fresh !== undefined && !isAlike) throw new InputError(`broken stored state at ${path}`);
  if (typeof fresh === "object")
    for (const [key, part] of Object.entries(fresh as Fields))
      checkedAgainst(part, (stored as Fields)[key], `${path}.${key}`);
  return stored as State;
}

import type { MotionState } from "../drive/estimate.js";
import { startMotion } from "../drive/estimate.js";
import { InputError } from "../drive/input-error.js";
import { startSensor } from "../drive/sensor.js";
import type { Belief } from "../model/tracker.js";
import { startBelief } from "../model/tracker.js";
import type { Alerting } from "./alerting.js";
import { startAlerting } from "./alerting.js";
import type { Instant } from "./instant.js";
import { startInstant } from "./instant.js";
import type { RoadWatch } from "./road-watch.js";
import { startRoadWatch } from "./road-watch.js";
import type { Swerve } from "./swerve.js";
import { startSwerve } from "./swerve.js";

export const STATE_VERSION = 2;

/** All that the monitor remembers of a drive. It is plain and bounded, and survives JSON. */
export interface TripState {
  version: typeof STATE_VERSION;
  instant: Instant;
  motion: MotionState;
  unjudgedSeconds: number;
  belief: Belief;
  swerve: Swerve;
  road: RoadWatch;
  alerting: Alerting;
}

export function startTrip(): TripState {
  return {
    version: STATE_VERSION,
    instant: startInstant(),
    motion: startMotion(),
    unjudgedSeconds: 0,
    belief: startBelief(),
    swerve: startSwerve(),
    road: startRoadWatch(),
    alerting: startAlerting(),
  };
}

/** Checks state that has been through JSON, and brings it up from an earlier version. */
export function restoreTrip(stored: unknown): TripState {
  const { version = 1 } = Object(stored);
  if (version > STATE_VERSION) throw new InputError(`stored state of version ${version} needs a newer modewatch`);
  const state = checkedAgainst(startTrip(), version === 1 ? fromVersion1(Object(stored)) : stored, "state");
  for (const [channel, sensor] of Object.entries({ ...state.motion.plain, ...state.motion.signals }))
    checkedAgainst(startSensor(), sensor, channel);
  return state;
}

/** The clock, what was learned of each sensor and the alerts go on. The modes have changed, so the belief starts afresh. */
function fromVersion1(stored: Fields): unknown {
  const { clock, speedometer, accelerometer, yaw, compass, rpm, fuel, airflow, ...same } = Object(stored.motion);
  const { stirred: isActive, isAfterword: outlastsAlert, ...alerting } = Object(stored.alerting);
  const { started, origin } = Object(clock);
  const { sensor, anchors, oldest, slope: value, slopeKnown: isKnown, slopeAt: takenAt } = Object(speedometer);
  if (typeof started !== "boolean" || !sensor) throw new InputError("broken stored state at state.motion");
  if (!Array.isArray(alerting.watches)) throw new InputError("broken stored state at state.alerting");
  const plain = Object.entries({ rpm, fuel, airflow }).map(([name, own]) => [name, filledIn(startSensor(), own)]);
  const motion = {
    ...same,
    clock: { ...clock, first: started ? origin : undefined },
    speedometer: { sensor, slope: { anchors, oldest, value, isKnown, takenAt } },
    accelerometer: { centre: Object(accelerometer).centre },
    bends: { yaw, compass },
    plain: Object.fromEntries(plain),
  };
  const watches = [...alerting.watches, ...startAlerting().watches.slice(alerting.watches.length)];
  return filledIn(startTrip(), {
    motion,
    swerve: stored.swerve,
    alerting: { ...alerting, level: Object(alerting.leading).level, watches, isActive, outlastsAlert },
  });
}

/** What is stored, with whatever it lacks taken from a fresh one. */
function filledIn(fresh: unknown, stored: unknown): unknown {
  if (stored === undefined) return fresh;
  if (typeof fresh !== "object" || Array.isArray(fresh) || stored !== Object(stored)) return stored;
  return Object.fromEntries(
    Object.entries(fresh as Fields).map(([key, part]) => [key, filledIn(part, (stored as Fields)[key])]),
  );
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

import type { MonoTypeOperatorFunction } from "rxjs";
import type { Assessment } from "../classify/assessment.js";
import { economyHint, startHints } from "../classify/economy-hint.js";
import { SLOW_REFRESH } from "../drive/clock.js";
import { BRISK, SEVERITY } from "../drive/limits.js";
import { movesOn } from "../drive/motion.js";
import type { Position } from "../drive/track.js";
import { positionOf } from "../drive/track.js";
import { roundTo } from "../drive/units.js";
import type { Fuel } from "../model/fuel.js";
import { fuelOf } from "../model/model.js";
import type { Moment } from "../trip/timeline.js";
import type { DriverStatus, MonitorEvent } from "./events.js";
import { addEvents, NO_DATA } from "./events.js";

/** The traces get a row this often, in seconds, and whenever the status changes. */
const ROW_SPACING = 0.095;
/** Unless the level changes, the driver's label waits until a mode has lasted this many seconds, so that it does not flicker. */
const SETTLING_SECONDS = 3;

/** Adds what pages show: the driver's `status` whenever it changes, and each `moment` of the traces. */
export function display(): MonoTypeOperatorFunction<MonitorEvent> {
  return addEvents((emit) => {
    const hints = startHints();
    let fuel: Fuel = "petrol";
    let shown = NO_DATA;
    let isSilent = true;
    let drawnAt: number | undefined;
    let undrawn: Assessment | undefined;
    let undrawnFix: Position | undefined;
    let entered = { mode: -1, at: 0 };

    const draw = (assessment: Assessment) => {
      const { time, afterGap } = assessment.motion;
      // An empty moment breaks the traces.
      if (afterGap && drawnAt !== undefined && time > drawnAt)
        emit({ type: "moment", moment: { time: drawnAt + ROW_SPACING } });
      emit({ type: "moment", moment: Object.assign(momentOf(assessment), undrawnFix) });
      drawnAt = time;
      undrawn = undrawnFix = undefined;
    };
    const show = (status: DriverStatus) => {
      shown = status;
      emit({ type: "status", status });
    };

    return (event) => {
      if (event.type === "settings") fuel = fuelOf(event.settings.model);
      // A row that is sent again must not end a silence.
      if (event.type === "assessment" && event.motion.order !== "ahead" && (!isSilent || movesOn(event.motion))) {
        const status = statusOf(event, economyHint(hints, event.motion, fuel));
        if (event.modeIndex !== entered.mode) entered = { mode: event.modeIndex, at: event.motion.time };
        const hasSettled = Math.abs(event.motion.time - entered.at) >= SETTLING_SECONDS;
        if (status.level === shown.level && status.kind === shown.kind && !hasSettled) status.mode = shown.mode;
        const hasChanged = isSilent || !isSame(status, shown);
        isSilent = false;
        undrawn = event;
        undrawnFix = positionOf(event.sample) ?? undrawnFix;
        if (hasChanged || Math.abs(event.motion.time - (drawnAt ?? Infinity)) >= ROW_SPACING) draw(event);
        if (hasChanged) show(status);
      }
      if (event.type === "ended" && undrawn) draw(undrawn);
      if (event.type === "silence" || event.type === "outage") {
        show({ ...NO_DATA, reason: event.type === "outage" ? event.reason : shown.reason });
        isSilent = true;
      }
    };
  });
}

function statusOf(
  { motion, level, mode, kind, advice, unfamiliar, speedLimit }: Assessment,
  dueHint?: string,
): DriverStatus {
  const hint = level === "safe" && advice === undefined ? dueHint : undefined;
  const { bendSource, refresh, setAside } = motion;
  const slowSeconds = refresh > SLOW_REFRESH ? Math.max(2, Math.round(refresh)) : undefined;
  const brakingHard = (motion.longitudinal ?? 0) <= -BRISK.braking;
  return { level, mode, kind, advice, hint, unfamiliar, brakingHard, bendSource, slowSeconds, setAside, speedLimit };
}

function isSame(status: DriverStatus, other: DriverStatus): boolean {
  return (
    status.level === other.level &&
    status.mode === other.mode &&
    status.kind === other.kind &&
    status.advice === other.advice &&
    status.hint === other.hint &&
    status.unfamiliar === other.unfamiliar &&
    status.brakingHard === other.brakingHard &&
    status.bendSource === other.bendSource &&
    status.slowSeconds === other.slowSeconds &&
    status.setAside === other.setAside &&
    status.speedLimit === other.speedLimit
  );
}

const rounded = (value: number | undefined) => value && roundTo(value, 2);

function momentOf({ motion, modeIndex, level }: Assessment): Moment {
  if (modeIndex < 0) return { time: motion.time };
  return {
    time: motion.time,
    speed: rounded(motion.speed),
    throttle: rounded(motion.throttle),
    steering: rounded(motion.steering),
    lateral: rounded(motion.lateral),
    longitudinal: rounded(motion.longitudinal),
    mode: modeIndex,
    level: level === "no-data" ? undefined : SEVERITY[level],
  };
}

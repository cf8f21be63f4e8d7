import type { Sample } from "../drive/channels.js";
import type { Loads } from "../drive/limits.js";
import { loadsOf } from "../drive/limits.js";
import { estimateMotion, type Motion } from "../drive/motion.js";
import { FEATURES, SLOT, writeFeatures } from "../model/features.js";
import type { Belief } from "../model/tracker.js";
import { clearAll, NO_ALERTS, updateAlerts } from "./alerting.js";
import { anticipateLateral } from "./anticipation.js";
import type { Alert, Assessment } from "./assessment.js";
import type { Setup } from "./setup.js";
import { isCalm } from "./situation.js";
import type { TripState } from "./state.js";
import { restoreTrip, STATE_VERSION } from "./state.js";
import { isSwerving } from "./swerve.js";

/** The whole monitor, for one sample. It changes `state`, and reads no clock. */
export function step(state: TripState, sample: Sample, setup: Setup): Assessment {
  upgradeInPlace(state);
  const lastTime = state.motion.clock.now;
  const motion = estimateMotion(state.motion, sample, setup.model.car);
  const interrupted = motion.afterGap || motion.speed === undefined ? interrupt(state, lastTime) : NO_ALERTS;
  if (motion.speed === undefined) return noData(sample, motion, interrupted);

  const { belief, alerting } = state;
  const loads = trackMode(belief, motion, motion.speed, setup);
  const mode = setup.model.modes[belief.mode];
  const swerving = isSwerving(state.swerve, motion.time, motion.lateral);
  const isQuiet = !alerting.isActive && isCalm(mode, loads, motion.speed, setup);
  const companion = belief.companion < 0 ? undefined : setup.model.modes[belief.companion];
  const alerts = isQuiet
    ? NO_ALERTS
    : updateAlerts(alerting, { motion, speed: motion.speed, loads, mode, companion, swerving }, setup);
  return {
    type: "assessment",
    sample,
    motion,
    level: alerting.leading?.level ?? "safe",
    mode: mode.name,
    modeIndex: belief.mode,
    memberships: belief.memberships,
    unfamiliar: belief.unfamiliar,
    kind: alerting.leading?.kind,
    advice: alerting.advice,
    alerts: interrupted.length > 0 ? [...interrupted, ...alerts] : alerts,
  };
}

/** Ends the trip, and gives the alerts that still stood. */
export function finish(state: TripState): readonly Alert[] {
  upgradeInPlace(state);
  return clearAll(state.alerting, state.motion.clock.now);
}

/** A program may resume from state that an earlier release stored. */
function upgradeInPlace(state: TripState): void {
  if (state.version !== STATE_VERSION) Object.assign(state, restoreTrip(state));
}

/** Scratch space; it carries nothing from one sample to the next. */
const row = new Float64Array(FEATURES.length);

/** Gives the loads that the sample is judged by. */
function trackMode(belief: Belief, motion: Motion, speed: number, { model, limits, tracker }: Setup): Loads {
  const lateral = anticipateLateral(motion, speed, model.car, limits);
  const loads = loadsOf(speed, lateral, motion.longitudinal);
  if (tracker.isDue(belief, motion.elapsed, loads)) {
    writeFeatures(motion, row, tracker.densities.slots);
    if (lateral !== undefined) row[SLOT.lateral] = Math.abs(lateral);
    tracker.weigh(belief, row, loads);
  }
  return loads;
}

/** What was believed before a break in the data says nothing of what comes after it. */
function interrupt(state: TripState, lastTime: number): readonly Alert[] {
  state.belief.mode = -1;
  return clearAll(state.alerting, lastTime);
}

function noData(sample: Sample, motion: Motion, alerts: readonly Alert[]): Assessment {
  return {
    type: "assessment",
    sample,
    motion,
    level: "no-data",
    mode: undefined,
    modeIndex: -1,
    memberships: [],
    unfamiliar: false,
    kind: undefined,
    advice: undefined,
    alerts,
  };
}

import type { Sample } from "../drive/channels.js";
import { blankSample, CHANNELS } from "../drive/channels.js";
import { estimateMotion } from "../drive/estimate.js";
import { InputError } from "../drive/input-error.js";
import { loadsOf } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { isMarked } from "../model/model.js";
import { clearAll, NO_ALERTS, updateAlerts } from "./alerting.js";
import type { Alert, Assessment } from "./assessment.js";
import { channelsIn, gather, isSameInstant } from "./instant.js";
import { mayWarn, watchRoad } from "./road-watch.js";
import type { Setup } from "./setup.js";
import { isCalm } from "./situation.js";
import type { TripState } from "./state.js";
import { restoreTrip, STATE_VERSION } from "./state.js";
import { isSwerving } from "./swerve.js";

/** The whole monitor, for one sample. It changes `state`, and reads no clock. */
export function step(state: TripState, sample: Sample, setup: Setup): Assessment {
  if (typeof sample.time !== "number" || (sample.speed === undefined && CHANNELS.speed.column in sample))
    throw new InputError("a sample's keys are the channels, as in { time: 12.5, speed: 48 }, and not a log's columns");
  upgradeInPlace(state);
  const { instant } = state;
  // An instant that waited in vain for a reading is judged without it.
  const overdue =
    instant.waiting && !isSameInstant(instant, sample) ? assess(state, instant.waiting, true, setup) : undefined;
  const readings = gather(instant, sample);
  const assessment = assess(
    state,
    readings ?? { ...blankSample(), time: instant.timestamp },
    readings !== undefined,
    setup,
  );
  if (overdue) assessment.alerts = [...overdue.alerts, ...assessment.alerts];
  if (readings !== sample) {
    assessment.sample = sample;
    if (isSameInstant(instant, sample)) assessment.motion.time += sample.time - instant.timestamp;
  }
  return assessment;
}

/** Ends the drive, and gives the alerts that still stood. */
export function finish(state: TripState): readonly Alert[] {
  upgradeInPlace(state);
  return clearAll(state.alerting, state.motion.clock.now);
}

/** A program may resume from state that an earlier release stored. */
function upgradeInPlace(state: TripState): void {
  if (state.version !== STATE_VERSION) Object.assign(state, restoreTrip(state));
}

function assess(state: TripState, sample: Sample, isWhole: boolean, setup: Setup): Assessment {
  const { belief, alerting } = state;
  const lastTime = state.motion.clock.now;
  const motion = estimateMotion(state.motion, sample, setup.model.car);
  const { speed, order } = motion;
  let alerts = NO_ALERTS;
  state.unjudgedSeconds += motion.elapsed;
  if (motion.afterGap || (isWhole && speed === undefined && order !== "ahead")) {
    // What was believed before a break in the data says nothing of what comes after it.
    belief.mode = -1;
    state.unjudgedSeconds = 0;
    alerts = clearAll(alerting, lastTime);
  }
  if (setup.roads && isWhole && speed !== undefined) watchRoad(state.road, setup.roads, sample, motion, setup.limits);
  if (isWhole && speed !== undefined && (state.unjudgedSeconds > 0 || belief.mode < 0 || channelsIn(sample) !== 0)) {
    const news = judge(state, motion, speed, setup);
    alerts = alerts.length > 0 ? [...alerts, ...news] : news;
  }

  const hasData = speed !== undefined && belief.mode >= 0;
  // Readings too sparse to show a hard stop can raise an alert, but are no evidence of safety.
  const level = hasData ? (alerting.level ?? (motion.isSparse ? "no-data" : "safe")) : "no-data";
  return {
    type: "assessment",
    sample,
    motion,
    level,
    mode: hasData ? setup.model.modes[belief.mode].name : undefined,
    modeIndex: hasData ? belief.mode : -1,
    memberships: hasData ? belief.memberships : [],
    unfamiliar: hasData && belief.unfamiliar,
    kind: alerting.leading?.kind,
    advice: alerting.advice,
    speedLimit: hasData && setup.roads ? state.road.speedLimit : undefined,
    alerts,
  };
}

/** Follows the modes, and gives the alerts that are cleared or raised. */
function judge(state: TripState, motion: Motion, speed: number, setup: Setup): readonly Alert[] {
  const { belief, alerting, unjudgedSeconds: elapsed } = state;
  const { model, tracker, foresight } = setup;
  state.unjudgedSeconds = 0;
  const loads = loadsOf(speed, motion.lateral, motion.longitudinal);
  tracker.follow(belief, motion, elapsed);
  const warnings = foresight.warn(motion, loads, belief.mode);
  if (warnings && !isMarked(model.modes[belief.mode])) tracker.startAfresh(belief, motion);
  const mode = model.modes[belief.mode];
  const swerving = isSwerving(state.swerve, motion.time, motion.lateral);
  const road = setup.roads && state.road;
  if (!alerting.isActive && !warnings && isCalm(mode, loads, speed, setup) && !(road && mayWarn(road, speed)))
    return NO_ALERTS;
  return updateAlerts(alerting, { motion, elapsed, speed, loads, mode, warnings, swerving, road }, setup);
}

import { BRISK, SEVERITY, shareOfLimit, type Verdict, worse } from "../drive/limits.js";
import { roundTo } from "../drive/units.js";
import { ADVICE } from "./advice.js";
import type { Alert } from "./assessment.js";
import type { Setup } from "./setup.js";
import type { Concern, Situation } from "./situation.js";
import { CONCERNS, isAxis, limitVerdict, roadVerdict, warningOn } from "./situation.js";

/** An alert is cleared after this many calm seconds, so that one event is one alert. */
const CLEARING_SECONDS = 1.5;
/** The filter has already steadied the label. */
const MODE_CLEARING_SECONDS = 0.5;
/** A caution must last this long to be worth saying. An unsafe alert never waits. */
const CAUTION_SECONDS = 0.3;
/** Words stay up at least this long, to be read. */
const READING_SECONDS = 1;
/** Advice on braking can be given only afterwards, so it outlasts its alert by this long. */
const BRAKING_ADVICE_SECONDS = 3;
export const NO_ALERTS: readonly Alert[] = Object.freeze([]);

interface Watch {
  alert: Alert | undefined;
  calmSeconds: number;
  cautionSeconds: number;
}

export interface Alerting {
  /** One for each of `CONCERNS`. */
  watches: Watch[];
  /** False while every watch is at rest. */
  isActive: boolean;
  /** That of the gravest alert that stands, and the alert that the driver is told of. */
  level: Verdict | undefined;
  leading: Alert | undefined;
  advice: string | undefined;
  adviceUntil: number;
  outlastsAlert: boolean;
}

export function startAlerting(): Alerting {
  const watches = CONCERNS.map(() => ({ alert: undefined, calmSeconds: 0, cautionSeconds: 0 }));
  return {
    watches,
    isActive: false,
    level: undefined,
    leading: undefined,
    advice: undefined,
    adviceUntil: 0,
    outlastsAlert: false,
  };
}

/** Gives the alerts that this situation clears or raises. */
export function updateAlerts(state: Alerting, situation: Situation, setup: Setup): readonly Alert[] {
  const changes: Alert[] = [];
  let leading: Alert | undefined;
  state.isActive = false;
  state.level = undefined;
  for (let index = 0; index < CONCERNS.length; index++) {
    const watch = state.watches[index];
    updateWatch(watch, CONCERNS[index], situation, setup, changes);
    if (watch.alert) state.level = worse(watch.alert.level, state.level ?? "safe");
    if (watch.alert && (!leading || isMoreUrgent(watch.alert, leading))) leading = watch.alert;
    state.isActive ||= watch.alert !== undefined || watch.cautionSeconds > 0;
  }
  state.leading = leading;
  updateAdvice(state, situation, setup, changes.length > 0);
  state.isActive ||= state.advice !== undefined;
  return changes;
}

/** Speeding can last for minutes, and must not hide a bend. */
const isMoreUrgent = (alert: Alert, other: Alert) =>
  SEVERITY[alert.level] > SEVERITY[other.level] || (alert.kind === "bend-ahead" && other.kind === "speeding");

/** Clears whatever stands, as at a trip's end or when the data stops. */
export function clearAll(state: Alerting, time: number): readonly Alert[] {
  if (!state.isActive) return NO_ALERTS;
  const standing = state.watches.flatMap(({ alert }) => (alert ? [cleared(alert, time)] : []));
  Object.assign(state, startAlerting());
  return standing;
}

function updateWatch(watch: Watch, concern: Concern, situation: Situation, setup: Setup, changes: Alert[]): void {
  const { elapsed } = situation;
  const { time } = situation.motion;
  const { level: byMode = "safe", mode = situation.mode } = warningOn(concern, situation) ?? {};
  const byLimit = limitVerdict(concern, situation, setup, false);
  const byRoad = roadVerdict(concern, situation, false);
  const level = worse(worse(byMode, byLimit), byRoad);
  const swerving = concern === "cornering" && situation.swerving;

  if (watch.alert) {
    const standing = SEVERITY[watch.alert.level];
    // An alert of a marked mode bears that mode's name, and so ends with it.
    const isOther = concern === "mode" && mode.name !== watch.alert.mode;
    const held = worse(limitVerdict(concern, situation, setup, true), roadVerdict(concern, situation, true));
    const kept = !isOther && SEVERITY[worse(byMode, held)] >= standing;
    watch.calmSeconds = kept ? 0 : watch.calmSeconds + elapsed;
    const becameSwerve = swerving && watch.alert.kind === "cornering" && SEVERITY[level] === standing;
    const clearing = concern === "mode" ? MODE_CLEARING_SECONDS : CLEARING_SECONDS;
    if (SEVERITY[level] <= standing && !becameSwerve && watch.calmSeconds < clearing) return;
    changes.push(cleared(watch.alert, time));
    watch.alert = undefined;
    if (becameSwerve) watch.cautionSeconds = CAUTION_SECONDS;
  }

  watch.cautionSeconds = level === "caution" ? watch.cautionSeconds + elapsed : 0;
  if (!isDue(level, watch)) return;
  const kind = swerving ? "swerving" : concern;
  watch.alert = {
    level,
    kind,
    cause: byLimit === level ? "limit" : byRoad === level ? "road" : "mode",
    mode: mode.name,
    advice: ADVICE[kind](situation, setup),
    raisedAt: roundTo(time, 3),
    clearedAt: null,
    speed: roundTo(situation.speed, 1),
    load: roundTo(
      isAxis(concern) ? situation.loads[concern] : concern === "bend-ahead" ? (situation.road?.bend?.load ?? 0) : 0,
      1,
    ),
  };
  if (concern === "speeding" && watch.alert.cause === "road") watch.alert.speedLimit = situation.road?.speedLimit;
  if (byLimit === "unsafe" && isAxis(concern) && situation.loads[concern] < setup.limits[concern])
    watch.alert.combinedLoad = roundTo(shareOfLimit(concern, situation.loads, setup.limits) * setup.limits[concern], 1);
  watch.calmSeconds = 0;
  watch.cautionSeconds = 0;
  changes.push(watch.alert);
}

function isDue(level: Verdict, watch: Watch): level is Alert["level"] {
  return level === "unsafe" || (level === "caution" && watch.cautionSeconds >= CAUTION_SECONDS);
}

function cleared(alert: Alert, time: number): Alert {
  return { ...alert, clearedAt: Math.max(alert.raisedAt, roundTo(time, 3)) };
}

function updateAdvice(state: Alerting, situation: Situation, setup: Setup, changed: boolean): void {
  const { leading } = state;
  const { time } = situation.motion;
  if (!leading) {
    if (time >= state.adviceUntil || !state.outlastsAlert) state.advice = undefined;
  } else if (leading.kind === "braking") {
    state.advice = situation.loads.braking >= BRISK.braking ? undefined : leading.advice;
    state.adviceUntil = time + BRAKING_ADVICE_SECONDS;
  } else if (changed || time >= state.adviceUntil) {
    const easing = state.watches.some((watch) => watch.alert === leading && watch.calmSeconds > 0);
    // Once the load is back down, the driver has done as told and needs no new number.
    if (changed || !easing) state.advice = ADVICE[leading.kind](situation, setup);
    state.adviceUntil = time + READING_SECONDS;
  }
  if (leading) state.outlastsAlert = leading.kind === "braking";
}

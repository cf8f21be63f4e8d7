import type { AlertKind } from "../classify/assessment.js";
import { SEVERITY } from "../drive/limits.js";
import { KMH_PER_MPS } from "../drive/units.js";
import type { Burdens, Habit } from "../trip/summary.js";
import type { Trip } from "../trip/trip.js";
import { total } from "./habits.js";
import type { Usual } from "./usual-driving.js";

type SafetyHabit = Extract<Habit, "bends" | "braking" | "accelerating" | "speeding" | "marked">;
const HABIT_OF: Record<AlertKind, SafetyHabit> = {
  cornering: "bends",
  swerving: "bends",
  "bend-ahead": "bends",
  braking: "braking",
  accelerating: "accelerating",
  speeding: "speeding",
  mode: "marked",
};

/** Demerits for an alert, and for each second that it stands. */
const DEMERITS = { caution: { each: 0.3, perSecond: 0.1 }, unsafe: { each: 1.5, perSecond: 0.5 } };
/** Below an alert, each second still earns a demerit for each m/s² above this, as grip used is margin gone. */
const COMFORT = { bends: 1.5, braking: 1.5, accelerating: 1.3 };
/** Each second that is `excess` km/h above `speed` earns so many demerits. They go by the square, as stopping distance does. */
const FAST = { speed: 130, excess: 70, demerits: 0.3 };
/** The event of an alert begins up to this many seconds before it is raised. */
const LEAD_SECONDS = 2;
/** Half of the points are lost at this many demerits for each kilometre of motorway, or its like. */
const HALVING_DEMERITS = 2;

export interface Safety {
  burdens: Burdens;
  /** For each habit, the demerits of each second. */
  demerits: Record<SafetyHabit, Float64Array>;
  /** The share of the distance on which bends were watched. */
  bendsWatched: number;
}

export function judgeSafety(trip: Trip, accelerations: Float64Array, { exposure }: Usual): Safety {
  const { series, alerts, excused = [] } = trip;
  const [times, speeds] = [series.column("time"), series.column("speed")];
  const [laterals, levels] = [series.column("lateral"), series.column("level")];
  const [bends, braking, accelerating, speeding, marked] = [0, 1, 2, 3, 4].map(() => new Float64Array(speeds.length));
  const demerits = { bends, braking, accelerating, speeding, marked };
  const metres = { all: 0, bends: 0, exposed: 0, exposedInBends: 0 };
  for (let at = 0; at < speeds.length; at++) {
    metres.all += speeds[at];
    speeding[at] = FAST.demerits * (Math.max(0, KMH_PER_MPS * speeds[at] - FAST.speed) / FAST.excess) ** 2;
    // What was not watched counts neither for the driver nor against.
    if (!(levels[at] >= SEVERITY.safe)) continue;
    metres.exposed += speeds[at] * exposure[at];
    braking[at] = Math.max(0, -accelerations[at] - COMFORT.braking);
    accelerating[at] = Math.max(0, accelerations[at] - COMFORT.accelerating);
    if (Number.isNaN(laterals[at])) continue;
    metres.bends += speeds[at];
    metres.exposedInBends += speeds[at] * exposure[at];
    bends[at] = Math.max(0, laterals[at] - COMFORT.bends);
  }

  for (const { kind, raisedAt, clearedAt } of excused)
    demerits[HABIT_OF[kind]].fill(
      0,
      series.indexAt(raisedAt - LEAD_SECONDS),
      series.indexAt(clearedAt ?? raisedAt) + 1,
    );

  let at = 0;
  for (const { kind, level, raisedAt, clearedAt } of alerts.toSorted((a, b) => a.raisedAt - b.raisedAt)) {
    // A driver who heeds an early word has done nothing wrong, and one who does not pays in the bend.
    if (kind === "bend-ahead" && level === "caution") continue;
    while (at + 1 < times.length && times[at + 1] <= raisedAt) at++;
    demerits[HABIT_OF[kind]][at] +=
      DEMERITS[level].each + DEMERITS[level].perSecond * ((clearedAt ?? raisedAt) - raisedAt);
  }

  const burdenOf = (list: Float64Array, exposed: number) =>
    total(list) / (HALVING_DEMERITS * Math.max(1, exposed / 1000));
  const burdens = {
    bends: burdenOf(bends, metres.exposedInBends),
    braking: burdenOf(braking, metres.exposed),
    accelerating: burdenOf(accelerating, metres.exposed),
    speeding: burdenOf(speeding, metres.exposed),
    marked: burdenOf(marked, metres.exposed),
  };
  return { burdens, demerits, bendsWatched: metres.bends / (metres.all || 1) };
}

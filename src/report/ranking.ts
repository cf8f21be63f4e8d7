import { group } from "d3-array";
import { SLOW_REFRESH } from "../drive/clock.js";
import { type Energy, energyOf } from "../trip/energy.js";
import type { Scores } from "../trip/logbook.js";
import type { TripTotals } from "../trip/summary.js";
import { SCORE_NAMES } from "../trip/summary.js";
import { overallOf, total } from "./habits.js";

export interface Standing extends Energy {
  driver: string;
  trips: number;
  scores: Scores;
  overall: number;
  /** What their car could not watch, and so may have flattered them. */
  unwatched: string[];
}

/** A driver's bends, or their fast logging, count as watched from this share of their distance. */
const ENOUGH_WATCHED = 0.8;

export const isScored = ({ scores }: TripTotals) => scores.safety !== null;

/** Trips count by their time, so that the town weighs as much as the motorway. */
export function meanScores(reports: readonly TripTotals[]): Scores {
  const seconds = total(reports.map((report) => report.seconds));
  return Object.fromEntries(
    SCORE_NAMES.map((name) => [
      name,
      Math.round(total(reports.map((own) => own.seconds * (own.scores[name] as number))) / seconds),
    ]),
  ) as Scores;
}

export function unwatchedIn(reports: readonly TripTotals[]): string[] {
  const kmOf = (share: (report: TripTotals) => number) => total(reports.map((report) => report.km * share(report)));
  const enough = ENOUGH_WATCHED * kmOf(() => 1);
  return [
    ...(kmOf(({ watched }) => watched.bends) < enough ? ["bends"] : []),
    ...(kmOf(({ watched: { refresh = 0 } }) => Number(refresh <= SLOW_REFRESH)) < enough ? ["brief events"] : []),
  ];
}

/** An alert that was seen always counts. Undefined with fewer than two drivers. */
export function rankDrivers(reports: readonly TripTotals[]): Standing[] | undefined {
  const groups = [...group(reports.filter(isScored), ({ driver = "" }) => driver)];
  if (groups.length < 2) return undefined;
  return groups.map(([driver, own]) => standingOf(driver || "(unnamed)", own)).sort((a, b) => b.overall - a.overall);
}

export function standingOf(driver: string, scored: readonly TripTotals[]): Standing {
  const scores = meanScores(scored);
  const overall = Math.round(overallOf((name) => scores[name]));
  return { driver, trips: scored.length, ...energyOf(scored), scores, overall, unwatched: unwatchedIn(scored) };
}

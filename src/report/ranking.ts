import { SLOW_REFRESH } from "../drive/clock.js";
import { roundTo } from "../drive/units.js";
import type { ScoreName, TripSummary, TripTotals } from "../trip/summary.js";
import { SCORE_NAMES } from "../trip/summary.js";
import { byName } from "../ui/words.js";
import { overallOf, total } from "./habits.js";

export type Scores = Record<ScoreName, number>;

export interface Standing {
  driver: string;
  trips: number;
  km: number;
  litres: number;
  scores: Scores;
  overall: number;
  /** What their car could not watch, and so may have flattered them. */
  unwatched: string[];
}

/** A driver's bends, or their fast logging, count as watched from this share of their distance. */
const ENOUGH_WATCHED = 0.8;

const isScored = ({ scores }: TripTotals) => scores.safety !== null;

/** Trips count by their time, so that the town weighs as much as the motorway. */
function meanScores(reports: readonly TripTotals[]): Scores {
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

function byDriver<Report extends TripTotals>(reports: readonly Report[]): Map<string, Report[]> {
  const groups = new Map<string, Report[]>();
  for (const report of reports.filter(isScored)) {
    const driver = report.driver ?? "";
    const group = groups.get(driver) ?? [];
    group.push(report);
    groups.set(driver, group);
  }
  return groups;
}

/** An alert that was seen always counts. Undefined with fewer than two drivers. */
export function rankDrivers(reports: readonly TripTotals[]): Standing[] | undefined {
  const groups = [...byDriver(reports)];
  if (groups.length < 2) return undefined;
  const standings = groups.map(([driver, own]) => {
    const scores = meanScores(own);
    const overall = Math.round(overallOf((name) => scores[name]));
    return {
      driver: driver || "(unnamed)",
      trips: own.length,
      km: roundTo(total(own.map(({ km }) => km)), 1),
      litres: roundTo(total(own.map(({ litres }) => litres)), 2),
      scores,
      overall,
      unwatched: unwatchedIn(own),
    };
  });
  return standings.sort((a, b) => b.overall - a.overall);
}

export interface Trend {
  driver: string;
  /** Each trip's scores, by date where all have one, and otherwise by the names of their files. */
  scores: Scores[];
  isByDate: boolean;
  earlier: Scores;
  later: Scores;
}

/** One for each driver who has at least two scored trips. */
export function trendsOf(reports: readonly TripSummary[]): Trend[] {
  return [...byDriver(reports)].flatMap(([driver, own]) => {
    if (own.length < 2) return [];
    const isByDate = own.every(({ started }) => started !== undefined);
    const trips = own.toSorted((a, b) => (isByDate ? byName(`${a.started}`, `${b.started}`) : byName(a.file, b.file)));
    const half = trips.length >> 1;
    const [earlier, later] = [trips.slice(0, half), trips.slice(half)].map(meanScores);
    return [{ driver, scores: trips.map((trip) => meanScores([trip])), isByDate, earlier, later }];
  });
}

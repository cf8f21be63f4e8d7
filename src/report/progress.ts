import { group } from "d3-array";
import type { Progress, Scores } from "../trip/logbook.js";
import type { Habit, ScoreName, TripSummary, TripTotals } from "../trip/summary.js";
import { HABITS, SCORE_NAMES } from "../trip/summary.js";
import { byName } from "../ui/words.js";
import { overallOf, total } from "./habits.js";
import { isScored, meanScores } from "./ranking.js";

type Scored = TripTotals & Pick<TripSummary, "losses">;

/** Fewer trips than this show nothing of the scatter between them. */
export const FEWEST_TRIPS = 6;
/** Scores are whole numbers, so a smaller scatter than this is chance. */
const LEAST_SCATTER = 1;
const MOST_POINTS = 100;
const RECENT_TRIPS = 10;
const HABITS_TO_PRACTISE = 3;

/** Of one driver's scored trips, oldest first. */
export function progressOf(trips: readonly Scored[]): Progress {
  const half = trips.length >> 1;
  const [earlier, later] = [trips.slice(0, Math.max(1, half)), trips.slice(half)];
  const stride = Math.ceil(trips.length / MOST_POINTS);
  const runs = Array.from({ length: Math.ceil(trips.length / stride) }, (_, at) =>
    trips.slice(at * stride, (at + 1) * stride),
  );
  const [before, after] = [earlier, later].map(meanScores);
  const changes = SCORE_NAMES.map((name) => [name, changeOf(name, earlier, later, before, after)]);
  return {
    driver: trips[0].driver ?? "",
    trips: trips.length,
    scores: runs.map(meanScores),
    earlier: before,
    later: after,
    changes: Object.fromEntries(changes),
    practise: costliestIn(trips.slice(-RECENT_TRIPS)),
  };
}

/** For each driver with two scored trips or more: by date where all have one, and otherwise by the names of their files. */
export function progressIn(reports: readonly TripSummary[]): Progress[] {
  return [...group(reports.filter(isScored), ({ driver = "" }) => driver).values()]
    .filter((own) => own.length > 1)
    .map((own) => {
      const key = own.every(({ started }) => started !== undefined) ? "started" : "file";
      return progressOf(own.toSorted((a, b) => byName(`${a[key]}`, `${b[key]}`)));
    });
}

/** Student's t-test, at about 1%. */
function changeOf(name: ScoreName, earlier: Scored[], later: Scored[], before: Scores, after: Scores) {
  const freedom = earlier.length + later.length - 2;
  const squares = (trips: Scored[], mean: Scores) =>
    total(trips.map(({ scores }) => ((scores[name] ?? 0) - mean[name]) ** 2));
  const scatter = Math.max(LEAST_SCATTER, Math.sqrt((squares(earlier, before) + squares(later, after)) / freedom));
  const change = (after[name] - before[name]) / (scatter * Math.sqrt(1 / earlier.length + 1 / later.length));
  if (freedom + 2 < FEWEST_TRIPS || Math.abs(change) < 2.58 + 8 / freedom) return "unclear";
  return change > 0 ? "better" : "worse";
}

export function costliestIn(trips: readonly Scored[]): Habit[] {
  const seconds = total(trips.map((trip) => trip.seconds));
  const costOf = (habit: Habit) =>
    total(trips.map((trip) => trip.seconds * overallOf((name) => trip.losses[name][habit] ?? 0))) / seconds;
  return (Object.keys(HABITS) as Habit[])
    .filter((habit) => costOf(habit) > 0)
    .sort((a, b) => costOf(b) - costOf(a))
    .slice(0, HABITS_TO_PRACTISE);
}

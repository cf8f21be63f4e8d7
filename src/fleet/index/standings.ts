// Who drives how well, and whom to coach.

import type { Alert } from "../../classify/assessment.js";
import { LONGEST_WATCHED_STEP } from "../../drive/clock.js";
import { SEVERITY } from "../../drive/limits.js";
import { folded, periodOf } from "../../logbook/overview.js";
import { overallOf, total } from "../../report/habits.js";
import { costliestIn } from "../../report/progress.js";
import { isScored, standingOf } from "../../report/ranking.js";
import { energyOf } from "../../trip/energy.js";
import { type ListedTrip, tripOfAlert } from "../../trip/logbook.js";
import { SCORE_NAMES } from "../../trip/summary.js";
import { sortKeyOf } from "../../ui/words.js";
import type { Placing, RankingQuestion } from "../placing.js";
import { alertsWhere } from "./alerts.js";
import type { IndexDatabase } from "./database.js";
import { UNNAMED } from "./indexer.js";

/** Without a period, each is ranked by so many latest trips. */
const RANKED_TRIPS = 30;
const MOMENTS = 3;

/** Enough of a driver or a vehicle to put it in its place. */
export interface Contestant {
  key: string;
  name: string;
  place: number | null;
}

export class Standings {
  private readonly column: "who" | "vehicle";
  private readonly period: [from: number, to: number];
  private readonly most: number;

  constructor(
    private readonly database: IndexDatabase,
    question: RankingQuestion,
  ) {
    this.column = question.by === "driver" ? "who" : "vehicle";
    this.period = periodOf(question).map((time) => Math.max(0, Math.min(time, Number.MAX_SAFE_INTEGER))) as [
      number,
      number,
    ];
    this.most = question.since || question.until ? -1 : RANKED_TRIPS;
  }

  /** The best first, and then those that cannot be scored. A driver who has not driven in the period is left out. */
  order(search = ""): Contestant[] {
    const means = SCORE_NAMES.map((name) => `round(1.0 * sum(seconds * ${name}) / sum(seconds))`);
    const scores = `SELECT json_array(count(*), ${means}) FROM (${this.trips(`seconds, ${SCORE_NAMES}`, "names.key")})`;
    const rows = this.database.all<[key: string, name: string, [trips: number, ...scores: (number | null)[]]]>(
      `SELECT json_array(key, name, json((${scores}))) AS json FROM names WHERE kind = '${this.column}'`,
      ...[...this.period, this.most],
    );
    const marked = rows
      .filter(([, , [trips]]) => trips > 0 || this.column === "vehicle")
      .map(([key, name, [, ...own]]) => {
        const overall =
          own[0] === null ? -1 : Math.round(overallOf((score) => own[SCORE_NAMES.indexOf(score)] as number));
        return { key, name, overall, sortKey: sortKeyOf(key) };
      });
    return marked
      .sort((a, b) => b.overall - a.overall || (a.sortKey < b.sortKey ? -1 : 1))
      .map(({ key, name, overall }, at) => ({ key, name, place: overall < 0 ? null : at + 1 }))
      .filter(({ name }) => folded(name).includes(folded(search)));
  }

  placingOf({ key, name, place }: Contestant): Placing {
    const { database, column, period } = this;
    const trips = database.all<ListedTrip>(this.trips("json", "?4"), ...period, this.most, key);
    const scored = trips.filter(isScored);
    const ids = new Set(trips.map(({ id }) => id));
    const moments = alertsWhere(database, `${column} = ? AND time >= ?`, key, trips.at(-1)?.startedAt ?? period[1])
      .filter(({ excused, id }) => !excused && ids.has(tripOfAlert(id)))
      .sort((a, b) => SEVERITY[b.level] - SEVERITY[a.level] || lengthOf(b) - lengthOf(a))
      .slice(0, MOMENTS)
      .map(({ id, time, level, kind, speed }) => ({ id, time, level, kind, speed }));
    const driverless = key.startsWith(UNNAMED) ? key.slice(UNNAMED.length) : undefined;
    const common = { name, driverless, place, unsafe: total(trips.map(({ alerts }) => alerts.unsafe)), moments };
    if (scored.length === 0)
      return {
        ...common,
        ...energyOf(trips),
        trips: trips.length,
        scores: null,
        overall: null,
        unwatched: [],
        practise: [],
        reason: whyUnscored(trips),
      };
    const { driver: _, ...standing } = standingOf(name, scored);
    return { ...common, ...standing, practise: costliestIn(scored) };
  }

  private trips(columns: string, key: string): string {
    return `SELECT ${columns} FROM trips WHERE ${this.column} = ${key} AND startedAt >= ?1 AND startedAt < ?2 ORDER BY startedAt DESC LIMIT ?3`;
  }
}

const lengthOf = ({ raisedAt, clearedAt }: Alert) => (clearedAt ?? raisedAt) - raisedAt;

function whyUnscored(trips: readonly ListedTrip[]): string {
  if (trips.length === 0) return "no trip of it has ended in this period";
  const refresh = Math.min(...trips.map(({ watched }) => watched.refresh || Infinity));
  if (refresh > LONGEST_WATCHED_STEP && refresh < Infinity)
    return `its speed comes only every ${Math.round(refresh)} s, and a score takes a reading at least every 4 s`;
  return "none of its trips has 1 km and 2 minutes of readings that come at least every 4 s";
}

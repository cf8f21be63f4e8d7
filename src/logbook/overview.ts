import { group } from "d3-array";
import { InputError } from "../drive/input-error.js";
import { roundTo } from "../drive/units.js";
import { total } from "../report/habits.js";
import { progressOf } from "../report/progress.js";
import { isScored, meanScores } from "../report/ranking.js";
import { energyOf } from "../trip/energy.js";
import type { ListedTrip, Overview, Totals, TripFilter } from "../trip/logbook.js";
import { byName, localDay } from "../ui/words.js";
import { listedOf } from "./records.js";

export const folded = (name = "") => name.trim().toLowerCase();

/** The start of a day in local time, some days after one that is given as 2027-01-31. */
function startOf(day: string, later = 0): number {
  const date = new Date(`${day}T00:00`);
  if (localDay(date) !== day) throw new InputError(`${JSON.stringify(day)} is no date. Write it as 2027-01-31`);
  return date.setDate(date.getDate() + later);
}

/** In milliseconds since 1970. The end does not belong to it. */
export function periodOf({ since, until }: TripFilter): [from: number, to: number] {
  return [since ? startOf(since) : -Infinity, until ? startOf(until, 1) : Infinity];
}

/** Newest first. */
export function matching<Own extends ListedTrip>(entries: readonly Own[], filter: TripFilter): Own[] {
  const { driver, vehicle } = filter;
  const [from, to] = periodOf(filter);
  const fits = (wanted: string | undefined, name?: string) => wanted === undefined || folded(wanted) === folded(name);
  return entries
    .filter(
      (own) => own.startedAt >= from && own.startedAt < to && fits(driver, own.driver) && fits(vehicle, own.vehicle),
    )
    .sort((a, b) => b.startedAt - a.startedAt || byName(b.file, a.file));
}

export function overviewOf(entries: readonly ListedTrip[], filter: TripFilter, count: number): Overview {
  const trips = matching(entries, filter);
  const namesOf = (field: "driver" | "vehicle") =>
    [...group(entries, (own) => folded(own[field])).values()].map(([first]) => first[field] ?? "").sort(byName);
  const totalsBy = (firstDay: (date: Date) => number) =>
    [...group(trips, ({ startedAt }) => firstDay(new Date(startedAt)))].map(([day, own]) => totalsOf(own, day));
  const midnightOn = (date: Date, day: number) => new Date(date.getFullYear(), date.getMonth(), day).getTime();
  const drivers = group(trips.filter(isScored).reverse(), ({ driver }) => folded(driver));
  return {
    totals: totalsOf(trips, trips.at(-1)?.startedAt ?? Date.now()),
    trips: trips.slice(0, count).map(listedOf),
    // A week begins on Monday.
    weeks: totalsBy((date) => midnightOn(date, date.getDate() - ((date.getDay() + 6) % 7))),
    months: totalsBy((date) => midnightOn(date, 1)),
    progress: [...drivers.values()].map(progressOf).sort((a, b) => byName(a.driver, b.driver)),
    drivers: namesOf("driver"),
    vehicles: namesOf("vehicle"),
  };
}

function totalsOf(trips: readonly ListedTrip[], from: number): Totals {
  const sum = (figure: (trip: ListedTrip) => number) => roundTo(total(trips.map(figure)), 3);
  const scored = trips.filter(isScored);
  return {
    from: localDay(new Date(from)),
    trips: trips.length,
    ...energyOf(trips),
    seconds: sum(({ seconds }) => seconds),
    unsafe: sum(({ alerts }) => alerts.unsafe),
    scores: scored.length > 0 ? meanScores(scored) : undefined,
  };
}

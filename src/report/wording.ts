// What a report says, for the terminal and the pages alike.

import { BENDS_NOT_WATCHED } from "../classify/assessment.js";
import { SLOW_REFRESH } from "../drive/clock.js";
import type { Units } from "../drive/units.js";
import { roundTo, SPEED_UNITS, speedIn } from "../drive/units.js";
import { amountOf, isElectric } from "../trip/energy.js";
import type { ListedTrip, Progress, Totals } from "../trip/logbook.js";
import type { Habit, ScoreName, Tip, TripSummary } from "../trip/summary.js";
import { HABITS, SCORE_NAMES } from "../trip/summary.js";
import { capitalise, clockTime, counted, localDay, localTime, percent } from "../ui/words.js";
import { secondsAway } from "./departures.js";
import { describeAmount, describeUse, energyColumns } from "./energy-words.js";
import { total } from "./habits.js";
import { FEWEST_TRIPS } from "./progress.js";
import type { Standing } from "./ranking.js";
import { unwatchedIn } from "./ranking.js";

export const tooShort = ({ units }: Units) =>
  `Too little to score: that takes ${units === "mph" ? "0.6 miles" : "1 km"} and 2 minutes, with a reading at least every 4 s.`;
export const ESTIMATE_NOTE = "~ marks an amount that is estimated from speed.";
const SHOWN_DEPARTURES = 8;
const NOTABLE_SHARE = 0.05;

export function distanceIn(km: number, { units }: Units): string {
  return `${(km / SPEED_UNITS[units]).toFixed(1)} ${units === "mph" ? "mi" : "km"}`;
}

export function titleOf({ file, trip, trips = 1, started, driver }: TripSummary): string {
  const moment = started && `${started.slice(0, 16).replace("T", " ")}${started.endsWith("Z") ? " UTC" : ""}`;
  return [trips > 1 ? `${file}, trip ${trip}` : file, driver, moment].filter(Boolean).join(" · ");
}

/** The habits that cost a score at least a point, once rounded. */
export function lossesIn({ losses }: TripSummary, name: ScoreName): { title: string; points: number }[] {
  return Object.entries(losses[name])
    .map(([habit, points]) => ({ title: HABITS[habit as Habit].title, points: Math.round(points) }))
    .filter(({ points }) => points > 0);
}

/** The trip's figures, each with its name. */
export function factsOf(summary: TripSummary, units: Units): [string, string][] {
  const {
    km,
    seconds,
    fuel,
    smoothLitres,
    smoothKWh,
    co2Kg,
    regenerated = 0,
    alerts,
    idleSeconds,
    highPowerSeconds,
    topSpeed,
  } = summary;
  const use = km >= 1 ? `, ${describeUse(summary, units)}` : "";
  const ofItsKind: [string, string][] = isElectric(summary)
    ? [["Won back", percent(regenerated)]]
    : [
        ["CO₂", `${co2Kg.toFixed(1)} kg`],
        ["Long idling", clockTime(idleSeconds)],
      ];
  return [
    ["Driven", `${distanceIn(km, units)} in ${clockTime(seconds)}`],
    ["Top speed", speedIn(topSpeed, units.units)],
    ["Alerts", `${alerts.unsafe} unsafe, ${alerts.caution} caution`],
    [isElectric(summary) ? "Energy" : "Fuel", `${describeAmount(summary)} ${fuel}${use}`],
    ["Driven smoothly", describeAmount({ litres: smoothLitres, kWh: smoothKWh })],
    ...ofItsKind,
    ["High power", clockTime(highPowerSeconds)],
  ];
}

/** A header, and a row for each mode that took a notable part of the trip. */
export function modeRows(summary: TripSummary): string[][] {
  const { seconds } = summary;
  const whole = amountOf(summary);
  const modes = summary.modes.map((mode) => ({ ...mode, amount: amountOf(mode) }));
  const notable = modes.filter(
    (mode) => mode.seconds >= NOTABLE_SHARE * seconds || Math.abs(mode.amount) >= NOTABLE_SHARE * whole,
  );
  const rest = modes.filter((mode) => !notable.includes(mode));
  const others = {
    name: `${rest.length} more`,
    seconds: total(rest.map((own) => own.seconds)),
    amount: total(rest.map((own) => own.amount)),
  };
  return [
    ["Mode", "Time", ...(isElectric(summary) ? ["Energy", "kWh"] : ["Fuel", "Litres"])],
    ...[...notable, ...(rest.length > 1 ? [others] : rest)].map((mode) => [
      mode.name,
      percent(mode.seconds / seconds),
      percent(mode.amount / (whole || 1)),
      mode.amount.toFixed(2),
    ]),
  ];
}

export function blindSpotsOf({ watched: { bends, time, refresh = 0 } }: TripSummary): string[] {
  const spots: string[] = [];
  if (bends < 0.05) spots.push(`${BENDS_NOT_WATCHED}, so safety rests on braking and acceleration alone`);
  else if (bends < 0.9 * time) spots.push(`bends were watched for only ${percent(bends)} of the way`);
  if (refresh > SLOW_REFRESH)
    spots.push(
      `readings came only every ${roundTo(refresh, 1)} s, so brief hard braking and swerves could not be seen`,
    );
  if (time < 0.95) spots.push(`${percent(1 - time)} of the time has no data or too little, and was not judged`);
  return spots;
}

export function describeTip({ moments, points, ...saved }: Tip): { where: string; gain: string } {
  const gains = SCORE_NAMES.filter((name) => points[name] > 0).map((name) => `${name} +${points[name]}`);
  const times = moments.map((moment) => clockTime(moment)).join(", ");
  // With hours before it, a moment looks like a time of day.
  const where = `most at ${times}${moments.some((moment) => moment >= 3600) ? " into the log" : ""}`;
  return {
    where: moments.length > 0 ? where : "all along",
    gain: [...(amountOf(saved) > 0 ? [`saves ${describeAmount(saved)}`] : []), ...gains].join(", "),
  };
}

/** A heading, and a line for each of the furthest departures, in order of time. */
export function describeDepartures({ departures, seconds, baseline, reference }: TripSummary): string[] {
  if (!departures) return [];
  const usual = baseline === undefined ? "" : `; the reference's own drives do for up to ${percent(baseline)}`;
  const furthest = departures
    .toSorted((a, b) => b.distance - a.distance)
    .slice(0, SHOWN_DEPARTURES)
    .sort((a, b) => a.from - b.from);
  const modes = `the reference modes${reference ? ` of ${reference}` : ""}`;
  const times = departures.length === 1 ? "once" : `${departures.length} times`;
  return [
    departures.length === 0
      ? `Never left ${modes}`
      : `Left ${modes} ${times}, for ${percent(secondsAway(departures) / seconds)} of the time${usual}`,
    ...furthest.map(
      ({ from, to, what, mode }) => `${clockTime(from)} for ${Math.round(to - from)} s: ${what} than in “${mode}”`,
    ),
    ...(departures.length > furthest.length
      ? [`and ${departures.length - furthest.length} lesser, which --json lists`]
      : []),
  ];
}

export function describeScores({ trips, earlier, later }: Progress): string {
  const changes = SCORE_NAMES.map((name) => `${name} ${earlier[name]} → ${later[name]}`).join(", ");
  return `${changes}, from the first half of ${trips} trips to the second`;
}

/** What may be claimed. */
export function describeProgress({ trips, changes }: Progress): string {
  if (trips < FEWEST_TRIPS)
    return `It takes ${FEWEST_TRIPS} scored trips to tell a trend, and there ${trips === 1 ? "is" : "are"} ${trips}.`;
  const clear = SCORE_NAMES.filter((name) => changes[name] !== "unclear");
  if (clear.length === 0) return "No change beyond the usual scatter between trips.";
  return clear.map((name) => `${capitalise(name)} is getting ${changes[name]}.`).join(" ");
}

export function describeTotals({ trips, km, seconds, unsafe }: Totals, units: Units): string {
  return `${counted(trips, "trip")}, ${distanceIn(km, units)} in ${hoursOf(seconds)}, ${counted(unsafe, "unsafe alert")}`;
}

const hoursOf = (seconds: number) =>
  seconds < 3600 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
const SCORE_TITLES = SCORE_NAMES.map(capitalise);
export const scoreCells = (scores?: TripSummary["scores"]) => SCORE_NAMES.map((name) => `${scores?.[name] ?? "-"}`);

export function periodRows(periods: readonly Totals[], kind: "Week" | "Month", units: Units): string[][] {
  const energy = energyColumns(periods, units, false);
  return [
    [kind === "Week" ? "Week of" : kind, "Trips", "Distance", ...energy.titles, "Unsafe", ...SCORE_TITLES],
    ...periods.map((period) => [
      kind === "Month" ? period.from.slice(0, 7) : period.from,
      `${period.trips}`,
      distanceIn(period.km, units),
      ...energy.cellsOf(period),
      `${period.unsafe}`,
      ...scoreCells(period.scores),
    ]),
  ];
}

/** In local time. */
export const whenAt = (time: string | number, hasSeconds = false) =>
  `${localDay(new Date(time))} ${localTime(new Date(time), hasSeconds)}`;

/** A log with no clock has only the time at which it was added. */
export function whenOf({ started, startedAt }: ListedTrip): string {
  return `${started ? "" : "added "}${whenAt(startedAt)}`;
}

export function listedRows(trips: readonly ListedTrip[], units: Units): string[][] {
  return [
    ["When", "Driver", "Distance", "Unsafe", ...SCORE_TITLES],
    ...trips.map((trip) => [
      whenOf(trip),
      [trip.driver, trip.vehicle].filter(Boolean).join(" · "),
      distanceIn(trip.km, units),
      `${trip.alerts.unsafe}`,
      ...scoreCells(trip.scores),
    ]),
  ];
}

export function rankingRows(standings: readonly Standing[], units: Units): string[][] {
  const energy = energyColumns(standings, units, true);
  return [
    ["Driver", "Overall", ...SCORE_TITLES, "Trips", "Distance", ...energy.titles, "Not watched"],
    ...standings.map((own) => [
      own.driver,
      `${own.overall}`,
      ...scoreCells(own.scores),
      `${own.trips}`,
      distanceIn(own.km, units),
      ...energy.cellsOf(own),
      own.unwatched.join(", "),
    ]),
  ];
}

export const RANKING_NOTE =
  "Fuel or charge that was not logged is estimated from speed. What a car could not watch costs no points, and may flatter it.";

export function tripRows(reports: readonly TripSummary[], units: Units): string[][] {
  return [
    ["Trip", "Distance", "Used", "Unsafe", "Not watched", ...SCORE_TITLES],
    ...reports.map((report) => [
      titleOf(report),
      distanceIn(report.km, units),
      `${report.fuel === "estimated" ? "~" : ""}${describeAmount(report)}`,
      `${report.alerts.unsafe}`,
      unwatchedIn([report]).join(", "),
      ...scoreCells(report.scores),
    ]),
  ];
}

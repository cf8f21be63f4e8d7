// What a report says, for the terminal and the pages alike.

import { BENDS_NOT_WATCHED } from "../classify/assessment.js";
import { SLOW_REFRESH } from "../drive/clock.js";
import { roundTo, SPEED_UNITS, type SpeedUnit } from "../drive/units.js";
import type { Habit, ScoreName, Tip, TripSummary } from "../trip/summary.js";
import { HABITS, SCORE_NAMES } from "../trip/summary.js";
import { clockTime, percent } from "../ui/words.js";
import { secondsAway } from "./departures.js";
import { total } from "./habits.js";
import type { Standing, Trend } from "./ranking.js";
import { unwatchedIn } from "./ranking.js";

export const TOO_SHORT = "Too little to score: that takes 1 km and 2 minutes, with a reading at least every 4 s.";
export const ESTIMATE_NOTE = "~ marks litres that are estimated from speed.";
const SHOWN_DEPARTURES = 8;
const NOTABLE_SHARE = 0.05;

export function distanceIn(km: number, units: SpeedUnit): string {
  return `${(km / SPEED_UNITS[units]).toFixed(1)} ${units === "mph" ? "mi" : "km"}`;
}

export const litresPer100Km = ({ litres, km }: Pick<TripSummary, "litres" | "km">) => ((100 * litres) / km).toFixed(1);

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
export function factsOf(summary: TripSummary, units: SpeedUnit): [string, string][] {
  const { km, seconds, litres, fuel, smoothLitres, co2Kg, alerts, idleSeconds, highPowerSeconds, topSpeed } = summary;
  const perHundred = km >= 1 ? `, ${litresPer100Km(summary)} L/100 km` : "";
  return [
    ["Driven", `${distanceIn(km, units)} in ${clockTime(seconds)}`],
    ["Top speed", `${Math.round(topSpeed / SPEED_UNITS[units])} ${units}`],
    ["Alerts", `${alerts.unsafe} unsafe, ${alerts.caution} caution`],
    ["Fuel", `${litres.toFixed(2)} L ${fuel}${perHundred}`],
    ["Driven smoothly", `${smoothLitres.toFixed(2)} L`],
    ["CO₂", `${co2Kg.toFixed(1)} kg`],
    ["Long idling", clockTime(idleSeconds)],
    ["High power", clockTime(highPowerSeconds)],
  ];
}

/** A header, and a row for each mode that took a notable part of the trip. */
export function modeRows({ modes, seconds, litres }: TripSummary): string[][] {
  const notable = modes.filter(
    (mode) => mode.seconds >= NOTABLE_SHARE * seconds || mode.litres >= NOTABLE_SHARE * litres,
  );
  const rest = modes.filter((mode) => !notable.includes(mode));
  const others = {
    name: `${rest.length} more`,
    seconds: total(rest.map((own) => own.seconds)),
    litres: total(rest.map((own) => own.litres)),
  };
  return [
    ["Mode", "Time", "Fuel", "Litres"],
    ...[...notable, ...(rest.length > 1 ? [others] : rest)].map((mode) => [
      mode.name,
      percent(mode.seconds / seconds),
      percent(mode.litres / (litres || 1)),
      mode.litres.toFixed(2),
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

export function describeTip({ moments, points, litres }: Tip): { where: string; gain: string } {
  const gains = SCORE_NAMES.filter((name) => points[name] > 0).map((name) => `${name} +${points[name]}`);
  const times = moments.map((moment) => clockTime(moment)).join(", ");
  // With hours before it, a moment looks like a time of day.
  const where = `most at ${times}${moments.some((moment) => moment >= 3600) ? " into the log" : ""}`;
  return {
    where: moments.length > 0 ? where : "all along",
    gain: [...(litres > 0 ? [`saves ${litres.toFixed(2)} L`] : []), ...gains].join(", "),
  };
}

/** A heading, and a line for each of the furthest departures, in order of time. */
export function describeDepartures({ departures, seconds, baseline }: TripSummary): string[] {
  if (!departures) return [];
  const usual = baseline === undefined ? "" : `; the reference's own drives do for up to ${percent(baseline)}`;
  const furthest = departures
    .toSorted((a, b) => b.distance - a.distance)
    .slice(0, SHOWN_DEPARTURES)
    .sort((a, b) => a.from - b.from);
  const times = departures.length === 1 ? "once" : `${departures.length} times`;
  return [
    departures.length === 0
      ? "Never left the reference modes"
      : `Left the reference modes ${times}, for ${percent(secondsAway(departures) / seconds)} of the time${usual}`,
    ...furthest.map(
      ({ from, to, what, mode }) => `${clockTime(from)} for ${Math.round(to - from)} s: ${what} than in “${mode}”`,
    ),
    ...(departures.length > furthest.length
      ? [`and ${departures.length - furthest.length} lesser, which --json lists`]
      : []),
  ];
}

export function describeTrend({ driver, scores, earlier, later, isByDate }: Trend): string {
  const changes = SCORE_NAMES.map((name) => `${name} ${earlier[name]} → ${later[name]}`).join(", ");
  return `${driver ? `${driver}: ` : ""}${changes}, from the first half of ${scores.length} trips to the second, by ${isByDate ? "date" : "file name"}`;
}

export function rankingRows(standings: readonly Standing[], units: SpeedUnit, who = "Driver"): string[][] {
  return [
    [who, "Overall", "Safety", "Economy", "Ecology", "Trips", "Distance", "Litres", "L/100 km", "Not watched"],
    ...standings.map(({ driver, trips, km, litres, scores, overall, unwatched }) => [
      driver,
      `${overall}`,
      ...SCORE_NAMES.map((name) => `${scores[name]}`),
      `${trips}`,
      distanceIn(km, units),
      litres.toFixed(1),
      litresPer100Km({ litres, km }),
      unwatched.join(", "),
    ]),
  ];
}

export const RANKING_NOTE =
  "Litres that were not logged are estimated from speed. What a car could not watch costs no points, and may flatter it.";

export function tripRows(reports: readonly TripSummary[], units: SpeedUnit): string[][] {
  return [
    ["Trip", "Distance", "Litres", "Unsafe", "Not watched", "Safety", "Economy", "Ecology"],
    ...reports.map((report) => [
      titleOf(report),
      distanceIn(report.km, units),
      `${report.fuel === "estimated" ? "~" : ""}${report.litres.toFixed(2)}`,
      `${report.alerts.unsafe}`,
      unwatchedIn([report]).join(", "),
      ...SCORE_NAMES.map((name) => `${report.scores[name] ?? "-"}`),
    ]),
  ];
}

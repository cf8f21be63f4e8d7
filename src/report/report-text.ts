import { csvText } from "../drive/native-log.js";
import type { SpeedUnit } from "../drive/units.js";
import { formatTable } from "../ui/text-table.js";
import { capitalise } from "../ui/words.js";
import { HABITS, type Habit, SCORE_NAMES } from "./habits.js";
import { rankDrivers, trendsOf } from "./ranking.js";
import type { TripReport } from "./report.js";
import {
  blindSpotsOf,
  describeDepartures,
  describeTip,
  describeTrend,
  factsOf,
  rankingNote,
  rankingRows,
  TOO_SHORT,
  titleOf,
  tripRows,
} from "./wording.js";

/** Up to this many trips are each told in full. */
const MOST_IN_FULL = 3;

export function reportText(reports: readonly TripReport[], units: SpeedUnit): string {
  const ranking = rankDrivers(reports);
  const inFull = reports.length <= MOST_IN_FULL;
  const departures = (report: TripReport) =>
    report.departures ? describeDepartures(report.departures, report.seconds) : [];
  const parts = [
    ...(inFull ? reports.map((report) => describeTrip(report, reports, units, departures(report))) : []),
    ...(inFull
      ? []
      : [
          `${formatTable(tripRows(reports, units), [1, 2, 3, 5, 6, 7])}\n~ marks litres that are estimated from speed.`,
        ]),
    inFull
      ? ""
      : reports
          .flatMap((report) =>
            departures(report)
              .slice(0, 1)
              .map((heading) => `${titleOf(report, reports)}: ${heading}`),
          )
          .join("\n"),
    trendsOf(reports)
      .map((trend) => `Trend: ${describeTrend(trend)}`)
      .join("\n"),
    ranking ? `${formatTable(rankingRows(ranking, units), [1, 2, 3, 4, 5, 6])}\n${rankingNote(ranking)}`.trim() : "",
  ];
  return parts
    .filter(Boolean)
    .join("\n\n")
    .replace(/[^\P{Cc}\n]/gu, " ");
}

function describeTrip(
  report: TripReport,
  all: readonly TripReport[],
  units: SpeedUnit,
  [heading, ...departures]: string[],
): string {
  const scores = SCORE_NAMES.map((name) => {
    const lost = Object.entries(report.losses[name]).filter(([, points]) => points >= 0.5);
    const why = lost.map(([habit, points]) => `${HABITS[habit as Habit].title.toLowerCase()} −${Math.round(points)}`);
    return [capitalise(name), `${report.scores[name]}${why.length > 0 ? `  (${why.join(", ")})` : ""}`];
  });
  const isScored = report.scores.safety !== null;
  return [
    titleOf(report, all),
    formatTable([...(isScored ? scores : []), ...factsOf(report, units)], []),
    ...(isScored ? [] : [TOO_SHORT]),
    ...blindSpotsOf(report).map((spot) => `${capitalise(spot)}.`),
    ...report.coaching.map(
      (tip, at) => `${at + 1}. ${tip.advice}: ${describeTip(tip).where}; ${describeTip(tip).gain}.`,
    ),
    ...(heading ? [heading, ...departures.map((line) => `  ${line}`)] : []),
  ].join("\n");
}

export function reportCsv(reports: readonly TripReport[]): string {
  const columns: Record<string, (report: TripReport) => string | number | null | undefined> = {
    file: ({ file }) => file,
    trip: ({ trip }) => trip,
    started: ({ started }) => started,
    driver: ({ driver }) => driver,
    km: ({ km }) => km,
    seconds: ({ seconds }) => seconds,
    litres: ({ litres }) => litres,
    fuel: ({ fuel }) => fuel,
    co2_kg: ({ co2Kg }) => co2Kg,
    ...Object.fromEntries(SCORE_NAMES.map((name) => [name, ({ scores }: TripReport) => scores[name]])),
    unsafe_alerts: ({ alerts }) => alerts.unsafe,
    caution_alerts: ({ alerts }) => alerts.caution,
    bends_watched: ({ watched }) => watched.bends,
    advice: ({ coaching }) => coaching[0]?.advice,
  };
  const cellOf = (value: string | number | null | undefined) =>
    typeof value === "string" ? csvText(value) : `${value ?? ""}`;
  return [
    Object.keys(columns),
    ...reports.map((report) => Object.values(columns).map((column) => cellOf(column(report)))),
  ]
    .map((row) => row.join(","))
    .join("\n");
}

import { csvText } from "../drive/native-log.js";
import type { Units } from "../drive/units.js";
import type { TripSummary } from "../trip/summary.js";
import { SCORE_NAMES } from "../trip/summary.js";
import { formatTable } from "../ui/text-table.js";
import { capitalise } from "../ui/words.js";
import { secondsAway } from "./departures.js";
import { progressIn } from "./progress.js";
import type { Standing } from "./ranking.js";
import { isScored, rankDrivers } from "./ranking.js";
import {
  blindSpotsOf,
  describeDepartures,
  describeProgress,
  describeScores,
  describeTip,
  ESTIMATE_NOTE,
  factsOf,
  lossesIn,
  modeRows,
  RANKING_NOTE,
  rankingRows,
  titleOf,
  tooShort,
  tripRows,
} from "./wording.js";

/** Up to this many trips are each told in full. */
const MOST_IN_FULL = 3;

export function reportText(reports: readonly TripSummary[], units: Units): string {
  const ranking = rankDrivers(reports);
  const trips =
    reports.length <= MOST_IN_FULL ? reports.map((report) => describeTrip(report, units)) : listTrips(reports, units);
  const trends = progressIn(reports).map(
    (own) => `Trend: ${own.driver && `${own.driver}: `}${describeScores(own)}. ${describeProgress(own)}`,
  );
  return [...trips, trends.join("\n"), ranking && rankingText(ranking, units)].filter(Boolean).join("\n\n");
}

function rankingText(ranking: readonly Standing[], units: Units): string {
  const rows = rankingRows(ranking, units);
  return `${formatTable(rows, [...rows[0].keys()].slice(1, -1))}\n${RANKING_NOTE}`;
}

function listTrips(reports: readonly TripSummary[], units: Units): string[] {
  const compared = reports.filter(({ departures }) => departures);
  return [
    `${formatTable(tripRows(reports, units), [1, 2, 3, 5, 6, 7])}\n${ESTIMATE_NOTE}`,
    compared.map((report) => `${titleOf(report)}: ${describeDepartures(report)[0]}`).join("\n"),
  ];
}

function describeTrip(report: TripSummary, units: Units): string {
  const [heading, ...departures] = describeDepartures(report);
  const scores = SCORE_NAMES.map((name) => {
    const why = lossesIn(report, name).map(({ title, points }) => `${title.toLowerCase()} −${points}`);
    return [capitalise(name), `${report.scores[name]}${why.length > 0 ? `  (${why.join(", ")})` : ""}`];
  });
  return [
    titleOf(report),
    formatTable([...(isScored(report) ? scores : []), ...factsOf(report, units)], []),
    ...(isScored(report) ? [] : [tooShort(units)]),
    ...blindSpotsOf(report).map((spot) => `${capitalise(spot)}.`),
    ...report.coaching.map(
      (tip, at) => `${at + 1}. ${tip.advice}: ${describeTip(tip).where}; ${describeTip(tip).gain}.`,
    ),
    ...(report.modes.length > 0 ? [`\n${formatTable(modeRows(report), [1, 2, 3])}`] : []),
    ...(heading ? [`\n${heading}`, ...departures.map((line) => `  ${line}`)] : []),
  ].join("\n");
}

export function reportCsv(reports: readonly TripSummary[]): string {
  const columns: Record<string, (report: TripSummary) => string | number | null | undefined> = {
    file: ({ file }) => file,
    trip: ({ trip }) => trip,
    started: ({ started }) => started,
    driver: ({ driver }) => driver,
    km: ({ km }) => km,
    seconds: ({ seconds }) => seconds,
    litres: ({ litres }) => litres,
    fuel: ({ fuel }) => fuel,
    co2_kg: ({ co2Kg }) => co2Kg,
    ...Object.fromEntries(SCORE_NAMES.map((name) => [name, ({ scores }: TripSummary) => scores[name]])),
    unsafe_alerts: ({ alerts }) => alerts.unsafe,
    caution_alerts: ({ alerts }) => alerts.caution,
    bends_watched: ({ watched }) => watched.bends,
    advice: ({ coaching }) => coaching[0]?.advice,
    departures: ({ departures }) => departures?.length,
    departure_seconds: ({ departures }) => departures && Math.round(secondsAway(departures)),
    top_speed_kmh: ({ topSpeed }) => topSpeed,
    kwh: ({ kWh }) => kWh,
    regenerated: ({ regenerated }) => regenerated,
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

// A fleet's ranking, which is also its coaching list, and its words for the terminal, the page and a spreadsheet.

import type { Alert } from "../classify/assessment.js";
import { csvText } from "../drive/native-log.js";
import type { Units } from "../drive/units.js";
import { speedIn } from "../drive/units.js";
import { energyColumns } from "../report/energy-words.js";
import type { Standing } from "../report/ranking.js";
import { distanceIn, scoreCells, whenAt } from "../report/wording.js";
import type { Scores, TripFilter } from "../trip/logbook.js";
import { HABITS, type Habit, SCORE_NAMES } from "../trip/summary.js";
import { capitalise } from "../ui/words.js";

export const RANKED_BY = ["vehicle", "driver"] as const;

export interface RankingQuestion extends Pick<TripFilter, "since" | "until"> {
  by: (typeof RANKED_BY)[number];
}

export interface Placing extends Omit<Standing, "driver" | "scores" | "overall"> {
  name: string;
  /** In a ranking by driver: the vehicle whose trips these are, as they name no driver. */
  driverless?: string;
  /** These three are null where `reason` says why it cannot be scored. */
  place: number | null;
  scores: Scores | null;
  overall: number | null;
  reason?: string;
  unsafe: number;
  /** What has cost the most points. */
  practise: Habit[];
  /** Its gravest alerts that are not excused. */
  moments: (Pick<Alert, "level" | "kind" | "speed"> & { id: string; time: string })[];
}

export function describeMoment({ time, level, kind, speed }: Placing["moments"][number], { units }: Units): string {
  return `${whenAt(time)} ${level} ${kind} at ${speedIn(speed, units)}`;
}

export const describePractice = ({ practise }: Placing) =>
  practise.map((habit) => HABITS[habit].title.toLowerCase()).join(", ");

export function placingRows(placings: readonly Placing[], by: string, units: Units): string[][] {
  const energy = energyColumns(placings, units, true);
  return [
    [
      capitalise(by),
      "Place",
      "Overall",
      ...SCORE_NAMES.map(capitalise),
      "Trips",
      "Unsafe",
      "Distance",
      ...energy.titles,
      "Not watched",
    ],
    ...placings.map((own) => [
      own.name,
      ...[own.place, own.overall].map((figure) => `${figure ?? "-"}`),
      ...scoreCells(own.scores ?? undefined),
      ...[`${own.trips}`, `${own.unsafe}`, distanceIn(own.km, units), ...energy.cellsOf(own), own.unwatched.join(", ")],
    ]),
  ];
}

export const placingHeader = (by: string) =>
  `${by},place,overall,${SCORE_NAMES},trips,unsafe_alerts,km,litres,kwh,not_watched,coach_for,worst_moments,not_scored_because\n`;

export function placingLine(own: Placing, units: Units): string {
  const figures = [
    own.place,
    own.overall,
    ...SCORE_NAMES.map((name) => own.scores?.[name]),
    own.trips,
    own.unsafe,
    own.km,
    own.litres,
    own.kWh,
  ];
  const moments = own.moments.map((moment) => describeMoment(moment, units)).join("; ");
  const texts = [own.unwatched.join(", "), describePractice(own), moments, own.reason ?? ""];
  return `${[csvText(own.name), ...figures, ...texts.map(csvText)].join(",")}\n`;
}

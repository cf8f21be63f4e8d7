import { present } from "../drive/channels.js";
import { Series } from "../drive/series.js";

/** In the units of Motion. `mode` is an index, and `level` a severity. Only a row with a fresh fix has a position. */
export const TIMELINE_COLUMNS = [
  "speed",
  "throttle",
  "steering",
  "lateral",
  "longitudinal",
  "mode",
  "level",
  "latitude",
  "longitude",
] as const;
type Column = (typeof TIMELINE_COLUMNS)[number];

/** The series that pages draw, with some ten rows a second. */
export type Timeline = Series<Column>;
export type Moment = { time: number } & Partial<Record<Column, number>>;

export const startTimeline = (): Timeline => new Series(TIMELINE_COLUMNS);

export function addMoment(timeline: Timeline, moment: Moment): void {
  // Time steps back after a wild timestamp, which a chart cannot draw.
  while (timeline.length > 0 && timeline.end >= moment.time) timeline.length--;
  timeline.push(
    moment.time,
    TIMELINE_COLUMNS.map((column) => moment[column] ?? Number.NaN),
  );
}

export function momentAt(timeline: Timeline, row: number): Moment {
  const values = TIMELINE_COLUMNS.map((column, slot) => [column, present(timeline.at(row, slot))]);
  return { time: timeline.column("time")[row], ...Object.fromEntries(values) };
}

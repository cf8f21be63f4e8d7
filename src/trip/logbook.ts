// The logbook, as its views and commands know it. All but the traces is plain data.

import type { Alert } from "../classify/assessment.js";
import type { Settings } from "../classify/setup.js";
import type { Position } from "../drive/track.js";
import type { Energy } from "./energy.js";
import { alertKey } from "./identity.js";
import type { Habit, ScoreName, TripSummary, TripTotals } from "./summary.js";
import type { Timeline } from "./timeline.js";

export interface Logbook {
  /** `count` is how many of the trips to list, newest first. The totals and trends are of them all. */
  overview(filter: TripFilter, count: number): Promise<Overview>;
  /** Where alerts have come on more than one trip, worst first. */
  places(filter: TripFilter): Promise<Place[]>;
  trip(id: string): Promise<LoggedTrip>;
  traces(id: string): Promise<Timeline>;
  /** Takes an alert out of the scores. Without a note, it counts again. */
  excuse(alertId: string, note: string | null): Promise<void>;
  setDriver(id: string, driver: string): Promise<void>;
  /** Removes the trip's positions for good. */
  makePrivate(id: string): Promise<void>;
  exportTrip(id: string, format: ExportFormat): Promise<string>;
  delete(id: string): Promise<void>;
}

export const EXPORT_FORMATS = ["csv", "gpx"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface TripFilter {
  /** In any letter case. An empty one stands for trips that name none. */
  driver?: string;
  vehicle?: string;
  /** Days in local time, as 2027-01-31. Both belong to the period. */
  since?: string;
  until?: string;
}

/** A trip's line in the list. */
export interface ListedTrip
  extends TripTotals,
    Pick<TripSummary, "id" | "file" | "started" | "vehicle" | "fuel" | "co2Kg" | "alerts" | "losses"> {
  /** In milliseconds since 1970. A log with no clock has the time at which it was added. */
  startedAt: number;
  isPrivate: boolean;
}

export interface LoggedAlert extends Alert, Partial<Position> {
  id: string;
  trip: string;
  driver?: string;
  excused: boolean;
  note?: string;
}

export interface LoggedTrip {
  listed: ListedTrip;
  summary: TripSummary;
  alerts: LoggedAlert[];
  /** What judged it. */
  settings: Settings & { modelPath?: string; modelName?: string; roadsPath?: string };
  remarks: string[];
}

export type Scores = Record<ScoreName, number>;

export interface Totals extends Energy {
  /** Of a week or a month: its first day. */
  from: string;
  trips: number;
  seconds: number;
  unsafe: number;
  /** Unless no trip was long enough to score. */
  scores?: Scores;
}

/** How one driver's scores have gone. */
export interface Progress {
  driver: string;
  /** How many were scored. */
  trips: number;
  /** Oldest first: of each trip, or of runs of them where there are many. */
  scores: Scores[];
  /** Of the first half of the trips, and of the second. */
  earlier: Scores;
  later: Scores;
  /** A change is claimed only beyond the usual scatter between trips. */
  changes: Record<ScoreName, "better" | "worse" | "unclear">;
  /** What has lately cost the most points. */
  practise: Habit[];
}

export interface Overview {
  totals: Totals;
  trips: ListedTrip[];
  /** Newest first. */
  weeks: Totals[];
  months: Totals[];
  progress: Progress[];
  /** More trips match than can be added up, so all of this is of the latest only. */
  isCut?: boolean;
  /** Of the whole logbook, to filter by. */
  drivers: string[];
  vehicles: string[];
}

export interface Place extends Position {
  kind: Alert["kind"];
  trips: number;
  alerts: number;
  unsafe: number;
  /** The latest alert there: its trip's id, and its key. */
  latest: { trip: string; alert: string };
}

export const alertId = (trip: string, alert: Parameters<typeof alertKey>[0]) => `${trip}:${alertKey(alert)}`;
export const tripOfAlert = (id: string) => id.slice(0, Math.max(0, id.lastIndexOf(":")));

// What is said of vehicles in the stream of events.

import type { Alert, Level } from "../classify/assessment.js";
import type { Position } from "../drive/track.js";
import type { Excuse } from "../logbook/store.js";
import { alertKey, recordingOf } from "../trip/identity.js";
import { alertId } from "../trip/logbook.js";
import type { TripSummary, TripTotals } from "../trip/summary.js";

/** Where a recording lies in its vehicle's stream, and how it was judged. Streams of version 1 have only the first two. */
export interface StoredRecording {
  /** Its id, which is that of its first trip. */
  trip: string;
  /** The sequence numbers of its first batch and of its last so far. */
  from: number;
  to?: number;
  /** Of a tracker's: the times of its first and last reports. */
  span?: [number, number];
  /** In milliseconds since 1970: when it began, and when the broker last heard of it. */
  startedAt?: number;
  heardAt?: number;
  driver?: string;
  /** Each is in force from its row on. */
  settings?: { row: number; id: string }[];
}

/** Stored when raised, and again when cleared. */
export interface FleetAlert extends Alert, Partial<Position> {
  vehicle: string;
  trip: string;
  driver?: string;
  /** When it happened, in ISO 8601. */
  time?: string;
  recording?: StoredRecording;
}

/** The same for an alert however often its samples are handled, and whether or not it has been cleared. */
export const lastingId = (alert: FleetAlert) => `${alert.vehicle} ${recordingOf(alert.trip)} ${alertKey(alert)}`;

/** A trip's id in the fleet's logbook. */
export const fleetTripId = (vehicle: string, trip: string) => `${vehicle}/${trip}`;

/** Stored when a recording has ended or paused, and again after each excuse. Version 1 has only `trip` and totals. */
export interface RatedRecording {
  trip: string;
  /** Each of its trips. */
  legs: (TripTotals & Partial<TripSummary>)[];
  recording?: StoredRecording;
  /** Of two ratings, the one that has seen more rows holds, and then the one that has seen more notes. */
  rows?: number;
  notes?: number;
}

/** What a manager has said of a trip: who drove it, or that an alert is excused, or with a null `note` counts again. */
export type Note = { trip: string } & ({ driver: string } | { alert: NotedAlert; note: string | null });
export type NotedAlert = Omit<Excuse, "note"> & Pick<FleetAlert, "time">;

/** The ids of a tracker's recordings end so. */
export const TRACKED = "-tracker";

/** What a note on an alert is kept under. A late report can move a tracker's first row, so there it goes by the clock. */
export function noteKey(vehicle: string, trip: string, alert: NotedAlert): string {
  return recordingOf(trip).endsWith(TRACKED)
    ? `${vehicle} ${alert.kind} ${alert.level} ${alert.time}`
    : alertId(fleetTripId(vehicle, trip), alert);
}

/** How a vehicle was when it was last heard. */
export interface Sighting extends Partial<Position> {
  vehicle: string;
  driver?: string;
  status: Level | "catching up" | "parked";
  /** The kind of alert, or else the mode. */
  doing?: string;
  speed?: number;
  /** The trip under way, or the last. */
  trip?: string;
  /** By the broker's clock, in milliseconds. */
  heardAt: number;
  /** Of a tracker: the usual seconds between its reports. */
  interval?: number;
  /** Two devices are sending under its id. */
  isDoubled?: boolean;
}

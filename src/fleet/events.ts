// What workers say of vehicles.

import type { Alert, Level } from "../classify/assessment.js";
import { alertKey, recordingOf } from "../trip/identity.js";
import type { TripTotals } from "../trip/summary.js";

/** Stored when raised, and again when cleared. */
export interface FleetAlert extends Alert {
  vehicle: string;
  trip: string;
}

/** The same for an alert however often its samples are handled, and whether or not it has been cleared. */
export const alertId = (alert: FleetAlert) => `${alert.vehicle} ${recordingOf(alert.trip)} ${alertKey(alert)}`;

/** Where a recording lies in its vehicle's stream. */
export interface StoredRecording {
  /** Its id, which is that of its first trip. */
  trip: string;
  /** The sequence number of its first batch. */
  from: number;
}

/** Stored when a recording has ended. `legs` has each of its trips. */
export interface RatedRecording {
  trip: string;
  legs: TripTotals[];
}

/** How a vehicle was when it was last heard. */
export interface Sighting {
  vehicle: string;
  driver?: string;
  status: Level | "catching up" | "parked";
  /** The kind of alert, or else the mode. */
  doing?: string;
  speed?: number;
  /** By the broker's clock, in milliseconds. */
  heardAt: number;
}

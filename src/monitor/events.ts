import type { MonoTypeOperatorFunction } from "rxjs";
import { Observable, tap } from "rxjs";
import type { Alert, AlertKind, Assessment, Level } from "../classify/assessment.js";
import type { Settings } from "../classify/setup.js";
import type { BendSource, Motion } from "../drive/motion.js";
import type { Units } from "../drive/units.js";
import type { TripSummary } from "../trip/summary.js";
import type { Moment, Timeline } from "../trip/timeline.js";

/** What a monitor judges by. */
export interface MonitorSettings extends Settings, Units {
  /** Where the model is saved, unless it is the built-in one. */
  modelPath?: string;
  /** What to call one that is neither. */
  modelName?: string;
  /** Where the roads are saved, if they are of a file. */
  roadsPath?: string;
  /** The roads include what the logbook's trips before this time show, in milliseconds since 1970. */
  learnedBefore?: number;
  /** Of the trips that name none. */
  driver?: string;
}

/** What the driver is shown. */
export interface DriverStatus {
  level: Level;
  mode?: string;
  kind?: AlertKind;
  advice?: string;
  /** On saving fuel; only while all is safe. */
  hint?: string;
  unfamiliar?: boolean;
  /** No sound is made while this is so. */
  brakingHard?: boolean;
  bendSource?: BendSource;
  /** Where readings come slowly: the whole seconds between them. */
  slowSeconds?: number;
  setAside?: Motion["setAside"];
  /** In km/h. */
  speedLimit?: number;
  /** Why there is no data, where the source has said. */
  reason?: string;
}

export const NO_DATA: DriverStatus = { level: "no-data" };

export interface Playback {
  position: number;
  playing: boolean;
  speed: number;
}

/** All that a monitor says. */
export type MonitorEvent =
  /** A source begins. A replayed one has been judged whole, and begins anew with each change of settings. */
  | {
      type: "opened";
      source: string;
      replayed?: Pick<JudgedLog, "settings" | "timeline" | "alerts" | "trips" | "remarks">;
    }
  /** The log could not be read. Whatever was playing plays on. */
  | { type: "failed"; error: unknown }
  | { type: "settings"; settings: MonitorSettings }
  /** Live: of each sample. */
  | Assessment
  /** Live: when it is raised, and again when it is cleared. Replayed: once, as it is passed. */
  | { type: "alert"; alert: Alert }
  /** Live: the next row of the traces. */
  | { type: "moment"; moment: Moment }
  /** Live: the source has stopped sending, so nothing is known of the present. */
  | { type: "silence"; seconds: number }
  | { type: "outage"; reason: string }
  | { type: "status"; status: DriverStatus }
  | { type: "playback"; playback: Playback; now: Moment; status: DriverStatus }
  /** A trip has ended, as the next has begun. */
  | { type: "trip"; summary: TripSummary }
  /** Of the latest trip, at the end, or when the car has fallen silent. */
  | { type: "summary"; summary: TripSummary }
  | { type: "ended" };

export type Subscriber = (event: MonitorEvent) => void;

export function onAssessment(hear: (assessment: Assessment) => void): Subscriber {
  return (event) => event.type === "assessment" && hear(event);
}

export function onAlert(hear: (alert: Alert) => void): Subscriber {
  return (event) => event.type === "alert" && hear(event.alert);
}

/** All of a log that a replay shows. */
export interface JudgedLog {
  source: string;
  settings: MonitorSettings;
  timeline: Timeline;
  /** For each row of the timeline. */
  statuses: DriverStatus[];
  alerts: Alert[];
  trips: TripSummary[];
  /** What was odd about it. */
  remarks: string[];
}

/** An operator that adds events. `start` gives what hears each one, and may emit others ahead of it. */
export function addEvents(start: (emit: Subscriber) => Subscriber): MonoTypeOperatorFunction<MonitorEvent> {
  return (events) =>
    new Observable((output) => events.pipe(tap(start((event) => output.next(event)))).subscribe(output));
}

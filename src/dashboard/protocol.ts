import type { Alert, AlertKind, Level } from "../classify/assessment.js";
import type { SpeedUnit } from "../drive/units.js";

/** What the driver is shown. */
export interface Status {
  level: Level;
  mode?: string;
  kind?: AlertKind;
  advice?: string;
  /** In km/h. */
  speed?: number;
  unfamiliar?: boolean;
  bendsWatched?: boolean;
}

export const NO_DATA: Status = { level: "no-data" };

/** A moment of the traces, in the units of Motion. What is missing is null. */
export interface TracePoint {
  time: number;
  speed: number | null;
  throttle: number | null;
  steering: number | null;
  grip: number | null;
}

export interface Update {
  status: Status;
  points: TracePoint[];
  /** Each alert comes when raised, and again when cleared. */
  alerts: Alert[];
  ended: boolean;
}

/** Everything that a page needs, as it connects or a new trip starts. */
export interface Snapshot extends Update {
  source: string;
  units: SpeedUnit;
}

export interface ServerEvents {
  snapshot(snapshot: Snapshot): void;
  update(update: Update): void;
}

/** The server speaks at least this often, so that a page can tell when it has frozen. */
export const HEARTBEAT_MILLISECONDS = 500;
export const TRACE_SECONDS = 90;
const MOST_ALERTS = 200;

/** Brings a snapshot up to date, within bounds. The server and the pages both keep theirs this way. */
export function applyUpdate(snapshot: Snapshot, update: Update): Snapshot {
  const points = snapshot.points.slice();
  for (const point of update.points) {
    // Time steps back only after a wild timestamp, which a chart cannot draw.
    while (points.length > 0 && points[points.length - 1].time >= point.time) points.pop();
    points.push(point);
  }
  const since = (points.at(-1)?.time ?? 0) - TRACE_SECONDS;
  const isSame = (a: Alert, b: Alert) => a.raisedAt === b.raisedAt && a.kind === b.kind && a.level === b.level;
  const alerts = [...snapshot.alerts, ...update.alerts]
    .filter((alert, index, all) => !all.some((later, at) => at > index && isSame(alert, later)))
    .sort((a, b) => a.raisedAt - b.raisedAt)
    .slice(-MOST_ALERTS);
  return { ...snapshot, ...update, alerts, points: points.filter((point) => point.time >= since) };
}

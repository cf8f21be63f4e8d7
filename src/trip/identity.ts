import type { Alert } from "../classify/assessment.js";

/** It sorts by date, and is safe as a file's name and in a broker's subject. */
export function newRecordingId(started: Date): string {
  const random = crypto.getRandomValues(new Uint32Array(1))[0];
  return `${stampOf(started)}-${random.toString(16).padStart(8, "0")}`;
}

export function stampOf(date: Date): string {
  return `${date.toISOString().slice(0, 19).replaceAll(":", "-")}Z`;
}

/** A recording's first trip has its id, and a later one adds the second at which it begins. */
export function tripId(recording: string, from: number): string {
  return from === 0 ? recording : `${recording}+${Math.round(from)}`;
}

export const recordingOf = (trip: string) => trip.split("+")[0];

/** Stands in for the id of a trip in another program's log. It follows from the speeds and the length, so a copy has the same. */
export class Fingerprint {
  private high = 0;
  private low = 0;
  private count = 0;

  add(speed: number): void {
    this.high = Math.imul(this.high ^ Math.round(100 * speed), 0x9e3779b1) ^ (this.low >>> 15);
    this.low = Math.imul(this.low ^ this.high, 0x85ebca6b) ^ ++this.count;
  }

  lasting(steps: number): string {
    return [this.high ^ steps, this.low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}

/** Tells an alert from the others of its log. It is the same when raised and when cleared. */
export const alertKey = ({ kind, level, raisedAt }: Pick<Alert, "kind" | "level" | "raisedAt">) =>
  `${kind}-${level}-${raisedAt}`;

/** The alerts so far, in the order raised, with one that has just been raised or cleared. */
export function noteAlert(alerts: Alert[], alert: Alert): Alert[] {
  const at = alerts.findLastIndex((other) => other.raisedAt < alert.raisedAt || alertKey(other) === alertKey(alert));
  if (at >= 0 && alerts[at].raisedAt === alert.raisedAt) alerts[at] = alert;
  else alerts.push(alert);
  return alerts;
}

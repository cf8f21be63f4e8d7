import type { Alert, AlertKind, Level } from "../classify/assessment.js";
import type { Limits, Verdict } from "../drive/limits.js";
import type { BendSource } from "../drive/motion.js";
import type { SpeedUnit } from "../drive/units.js";
import type { Model } from "../model/model.js";
import type { Rating } from "../report/rating.js";
import type { Row } from "./timeline.js";

/** What the driver is shown. */
export interface Status {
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
}

export const NO_DATA: Status = { level: "no-data" };

export interface Playback {
  position: number;
  playing: boolean;
  speed: number;
}

export interface Update {
  status: Status;
  /** The present moment. */
  now: Row | null;
  /** Of a live trip: what is new. Each alert comes when raised, and again when cleared. */
  rows: Row[];
  alerts: Alert[];
  /** Only in a replay. */
  playback?: Playback;
  ended: boolean;
  /** Of the latest trip, once it has ended. */
  rating?: Rating;
}

/** All that a page needs, as it connects or something big changes. It fetches the timeline apart, as that can be large. */
export interface Snapshot extends Update {
  /** The trip's name; empty if there is none yet. */
  source: string;
  isLive: boolean;
  units: SpeedUnit;
  limits: Limits;
  model: Model;
  /** Where the model is saved, unless it is the built-in one. */
  modelPath?: string;
}

/** `sentAt` is in milliseconds on the server's clock, from which a page can tell that it is being fed late. */
export interface ServerEvents {
  snapshot(snapshot: Snapshot, sentAt: number): void;
  update(update: Update, sentAt: number): void;
}

export type Command =
  | ({ type: "control" } & Partial<Playback>)
  | { type: "edit"; modes: { name: string; verdict: Verdict }[] }
  | { type: "learn" | "replay"; uploads: string[] };

export interface Outcome {
  ok: boolean;
  /** For the user to read. */
  messages: string[];
}

export interface ClientEvents {
  command(command: Command, done: (outcome: Outcome) => void): void;
  /** A phone's rate of turn in degrees a second, or null while it cannot be trusted. */
  yaw(rate: number | null): void;
  /** For `monitor push`: a sample with the native log's names, or a list of them. */
  sample(message: unknown): void;
}

/** The server speaks at least this often, so that a page can tell when it has frozen. */
export const HEARTBEAT_MILLISECONDS = 500;
/** A live trip keeps this many of its latest seconds and alerts, on the server and in a page. */
export const LIVE_SECONDS = 900;
const LIVE_ALERTS = 200;
export const LARGEST_UPLOAD_MB = 200;

export function mergeAlerts(known: readonly Alert[], news: readonly Alert[]): Alert[] {
  const isSame = (a: Alert, b: Alert) => a.raisedAt === b.raisedAt && a.kind === b.kind && a.level === b.level;
  return news
    .reduce((all, alert) => [...all.filter((other) => !isSame(alert, other)), alert], [...known])
    .sort((a, b) => a.raisedAt - b.raisedAt)
    .slice(-LIVE_ALERTS);
}

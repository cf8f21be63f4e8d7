// What a logbook stores, and what it needs of SQLite with files, or of IndexedDB.

import type { Alert } from "../classify/assessment.js";
import type { Position } from "../drive/track.js";
import type { Bytes } from "../ingest/bytes.js";
import type { MonitorSettings } from "../monitor/events.js";
import type { Pass } from "../roads/pass.js";
import type { Roads } from "../roads/roads.js";
import type { ListedTrip } from "../trip/logbook.js";
import type { TripSummary } from "../trip/summary.js";

/** Of the tables and of all that is in them. */
export const SCHEMA_VERSION = 1;

/** The ids of copies of other logs begin so. */
export const COPY = "added/";

/** Some rows of a recording, counted from 0 below its header. The row `to` is not among them. */
export type Rows = readonly [from: number, to: number];

/** The model is the id of one in the table of models. */
export type StoredSettings = Omit<MonitorSettings, "model" | "roads" | "driver"> & { model: string };

/** A native log that holds the readings of one or more trips. Rows are added to it or blanked, and never move. */
export interface Recording {
  /** What the store calls it. */
  id: string;
  /** What the user calls it. */
  name: string;
  /** Each is in force from its row on. */
  settings: { row: number; settings: StoredSettings }[];
  /** While it may still grow: who writes it, and its size when its trips were last filed. */
  open?: { writer: string; filedSize: number };
  /** The rows of deleted trips, and of private ones. */
  erased: Rows[];
  stripped: Rows[];
  /** They have yet to be blanked. */
  isDirty: boolean;
}

/** What the list and the places need of a trip. */
export interface Entry extends ListedTrip {
  recording: string;
  rows: Rows;
  /** It follows from the speeds, so that a copy of the drive has the same. */
  fingerprint: string;
  /** The alerts that have a position and are not excused. */
  places: (Position & Pick<Alert, "kind" | "level" | "raisedAt">)[];
}

export interface Excuse extends Pick<Alert, "kind" | "level" | "raisedAt" | "clearedAt"> {
  note: string;
}

/** The rest of a trip. */
export interface Details {
  id: string;
  /** The time of its first row, in seconds from the recording's. */
  offset: number;
  /** The channels that it has, as bits. */
  channels: number;
  settings: StoredSettings;
  /** As it was judged, and as it stands with its excuses. */
  judged: TripSummary;
  excusedSummary?: TripSummary;
  alerts: (Alert & Partial<Position>)[];
  /** They outlast a new judgement, even one in which their alert is not raised. */
  excuses: Excuse[];
  remarks: string[];
}

export interface Tables {
  entries: Entry;
  details: Details;
  /** What each trip shows of the road. A private one has none. */
  passes: { id: string; pass: Pass };
  recordings: Recording;
  /** As a model's file has it, under a hash of that. */
  models: { id: string; text: string };
}
export const TABLES = ["entries", "details", "passes", "recordings", "models"] as const;
export const ENTRY_INDEXES = ["recording", "fingerprint", "startedAt"] as const;

export interface Transaction {
  get<Table extends keyof Tables>(table: Table, id: string): Promise<Tables[Table] | undefined>;
  all<Table extends keyof Tables>(table: Table): Promise<Tables[Table][]>;
  /** The entries whose field lies between two values, or has one. */
  find(field: (typeof ENTRY_INDEXES)[number], low: string | number, high?: string | number): Promise<Entry[]>;
  put<Table extends keyof Tables>(table: Table, row: Tables[Table]): Promise<void>;
  delete(table: keyof Tables, id: string): Promise<void>;
}

/** The bytes of the recordings. */
export interface RecordingStore {
  /** Those that monitors have made, whether or not the logbook has heard of them. */
  list(): Promise<string[]>;
  /** Any number that grows with it; undefined if it is gone. */
  sizeOf(id: string): Promise<number | undefined>;
  /** Whether it is gone from a place of the user's choice, such as a stick, and so may come back. */
  isAway(id: string): Promise<boolean>;
  /** Whether the user can see and remove recordings without the logbook. */
  readonly areVisible: boolean;
  read(id: string): Bytes;
  /** Begins a copy of another log, which `list` does not give. It is stored for good once it is closed. */
  create(): Promise<{ id: string; append(text: string): Promise<void>; close(): Promise<void> }>;
  /** `blank` is given all the bytes in order, may change them, and tells whether it has. */
  overwrite(id: string, blank: (bytes: Uint8Array) => boolean): Promise<void>;
  remove(id: string): Promise<void>;
  /** The copies that are not among these, and whose writer is gone. */
  abandoned(known: ReadonlySet<string>): Promise<string[]>;
  /** What stands for this process or page as a writer, and whether one is still at work. */
  readonly writer: string;
  isAlive(writer: string): Promise<boolean>;
}

export interface Store {
  /** All or nothing. `work` may wait for the transaction alone, as IndexedDB ends one that waits for anything else. */
  transact<Result>(mode: "read" | "write", work: (tables: Transaction) => Promise<Result>): Promise<Result>;
  /** Leaves no trace of deleted rows, as far as the store can. */
  compact(): Promise<void>;
  readonly recordings: RecordingStore;
  /** Those of a roads file, with the user's corrections. */
  roadsAt(path: string): Promise<Roads>;
}

export const NEWER_LOGBOOK = "this logbook was written by a newer modewatch. Update modewatch to open it";

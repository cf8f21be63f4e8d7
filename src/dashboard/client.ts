import type { Observable } from "rxjs";
import type { Position } from "../drive/track.js";
import type { Mapping } from "../ingest/lexicon/mapping.js";
import type { Mode } from "../model/model.js";
import type { Playback } from "../monitor/events.js";
import type { Preferences } from "../monitor/preferences.js";
import type { Correction, RoadLines } from "../roads/roads.js";
import type { Logbook, TripFilter } from "../trip/logbook.js";
import type { ScreenState } from "./screen.js";

/** What the views need. A `Session` serves it in the same page, and a `SocketClient` from a server. */
export interface Client {
  readonly screens: Observable<ScreenState>;
  send(command: Command): Promise<CommandResult>;
  logbook(): Promise<Logbook>;
}

/** What the logbook's views need. A fleet's logbook is shared, and its trips cannot be removed or judged anew. */
export type LogbookClient = Pick<Client, "send" | "logbook"> & { isShared?: boolean };

/** `add` is to the logbook, and `model` and `roads` put such a file to use. */
export const FILE_USES = ["learn", "replay", "add", "model", "roads"] as const;
export const MOST_SEEN_METRES = 50_000;
export type FileUse = (typeof FILE_USES)[number];

/** `Dropped` is what stands for a file that the user has dropped onto the page. */
export type Command<Dropped = File> =
  | ({ type: "control" } & Partial<Playback>)
  /** A phone's rate of turn in degrees a second, or null while it cannot be trusted. */
  | { type: "yaw"; rate: number | null }
  | { type: "edit"; modes: ModeEdit[] }
  | { type: "choose"; preferences: Preferences }
  /** Asks for the roads within some metres of a position. */
  | ({ type: "look"; metres: number } & Position)
  | ({ type: "correct" } & Correction)
  | { type: "learn-trips"; filter: TripFilter }
  /** By the present settings. */
  | { type: "judge-anew"; trip: string }
  | { type: FileUse; files: Dropped[]; mappings?: Mapping[] };

export type ModeEdit = Pick<Mode, "name" | "verdict" | "advice">;

export interface CommandResult {
  ok: boolean;
  /** For the user to read. */
  messages: string[];
  /** Those of a log that could not be read, for the user to choose among. */
  columns?: string[];
  roads?: RoadLines;
}

export const failure = (error: unknown): CommandResult => ({ ok: false, messages: [(error as Error).message] });

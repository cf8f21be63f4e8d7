import type { LogFacts } from "../../drive/log.js";
import type { Chooser, RawSample } from "../lexicon/chooser.js";
import type { LineSink } from "../lines.js";
import type { Dbc } from "./can/dbc.js";

/** What a reader works with, and where it puts what it finds. */
export interface Context {
  readonly chooser: Chooser;
  readonly facts: LogFacts;
  readonly dbc: Dbc | undefined;
  /** The CAN bus to listen to, if the user named one. */
  readonly bus: string | undefined;
  sample(sample: RawSample): void;
  /** The present line is no valid row, or one that began `linesAgo`. */
  skip(reason: string, linesAgo?: number): void;
  remark(text: string): void;
}

/** Reads one log, and does no I/O. */
export interface Reader {
  /** The app or layout, as `inspect` names it. */
  readonly format: string;
  /** Where the times come from. */
  readonly clock: string;
  end?(): void;
}

export interface LineReader extends Reader {
  /** `cut` marks a last line with no line end, which may be only the start of a row. */
  read(line: string, cut: boolean): void;
  readPlain?: LineSink["readPlain"];
}

/** Looks at a log's lines so far. Once they show its format, it gives a reader and the first line that is for it. */
export type Format = (
  head: readonly string[],
  context: Context,
  isWhole: boolean,
) => { reader: LineReader; from: number } | undefined;

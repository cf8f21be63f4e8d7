import type { Sample } from "../../drive/sample.js";

/** Where a reader puts what it finds on the present line. */
export interface Sink {
  sample(sample: Sample): void;
  /** The line is no valid row. */
  skip(reason: string): void;
}

/** Reads the lines of one log, and does no I/O. */
export interface LineReader {
  /** `cut` marks a last line with no line end, which may be only the start of a row. */
  read(line: string, sink: Sink, cut: boolean): void;
}

import { InputError } from "../drive/input-error.js";
import { COLUMNS, type Sample } from "../drive/sample.js";
import { asHeader, CsvReader, faultOf, type Header, merit } from "./formats/csv.js";
import type { LineReader, Sink } from "./formats/format.js";
import { jsonLinesReader } from "./formats/json-lines.js";
import { LineSplitter } from "./lines.js";

const LONGEST_LINE = 2 ** 20;
/** The header must come within this many lines. */
const LONGEST_PREAMBLE = 200;

export interface SkippedRows {
  count: number;
  firstLine: number;
  firstReason: string;
}

/** Turns a log's bytes into samples: append bytes, take samples. It does no I/O, and tells the format by content. */
export class LogParser {
  skipped: SkippedRows | undefined;
  private readonly lines = new LineSplitter();
  private lineNumber = 0;
  private reader: LineReader | undefined;
  private likeliestHeader: { header: Header; line: number } | undefined;
  private rows = 0;
  private hasSpeed = false;
  private batch: Sample[] = [];

  private readonly sink: Sink = {
    sample: (sample) => {
      this.rows++;
      this.hasSpeed ||= sample.speed !== undefined;
      this.batch.push(sample);
    },
    skip: (reason) => {
      this.skipped ??= { count: 0, firstLine: this.lineNumber, firstReason: reason };
      this.skipped.count++;
    },
  };

  /** `source` names the log in errors. */
  constructor(private readonly source: string) {}

  push(bytes: Uint8Array): Sample[] {
    this.batch = [];
    for (const line of this.lines.push(bytes)) this.readLine(line, false);
    if (this.lines.pendingLength > LONGEST_LINE) throw this.tooLong(this.lineNumber + 1);
    return this.batch;
  }

  /** Gives the last sample, if any is left, and refuses a log that held nothing to judge. */
  end(): Sample[] {
    this.batch = [];
    this.readLine(this.lines.end(), true);
    const { skipped, rows } = this;
    if (!this.reader) throw this.noHeader();
    if (skipped && skipped.count > rows) {
      const share = `${skipped.count} of ${skipped.count + rows} rows are unreadable`;
      throw this.error(`${skipped.firstReason}; ${share}`, skipped.firstLine);
    }
    if (rows === 0) throw this.error("there are no rows under the header");
    if (!this.hasSpeed) throw this.error(`no row has a speed (${COLUMNS.speed})`);
    return this.batch;
  }

  private readLine(line: string, cut: boolean): void {
    this.lineNumber++;
    if (line.length > LONGEST_LINE) throw this.tooLong(this.lineNumber);
    if (this.reader) this.reader.read(line, this.sink, cut);
    else if (line.trim() !== "") this.findFormat(line, cut);
  }

  private findFormat(line: string, cut: boolean): void {
    if (line.includes("\0")) throw this.error("this is not UTF-8 text. A log is CSV or JSON Lines");
    if (line.trimStart().startsWith("{")) {
      this.reader = jsonLinesReader;
      this.reader.read(line, this.sink, cut);
      return;
    }
    const header = asHeader(line);
    if (!faultOf(header)) {
      try {
        this.reader = new CsvReader(header);
      } catch (error) {
        throw this.error((error as Error).message, this.lineNumber);
      }
      return;
    }
    if (!this.likeliestHeader || merit(header) > merit(this.likeliestHeader.header)) {
      this.likeliestHeader = { header, line: this.lineNumber };
    }
    if (this.lineNumber >= LONGEST_PREAMBLE) throw this.noHeader();
  }

  private noHeader(): InputError {
    const likeliest = this.likeliestHeader;
    return likeliest ? this.error(faultOf(likeliest.header) as string, likeliest.line) : this.error("it is empty");
  }

  private tooLong(line: number): InputError {
    return this.error("this line is longer than 1 MB, so this is no log", line);
  }

  private error(cause: string, line?: number): InputError {
    return new InputError(`${this.source}${line === undefined ? "" : `:${line}`}: ${cause}`);
  }
}

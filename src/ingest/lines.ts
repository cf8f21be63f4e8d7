import { FormatError } from "./format-error.js";

export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
/** In place of a position: the line is not plain enough to be read as bytes. */
export const ODD = -1;
/** After this many in a row, the rest of a chunk is made text at once, which is far faster than line by line. */
const MOST_ODD_LINES = 8;
export const LONGEST_LINE = 2 ** 20;

export interface LineSink {
  /** Lines are numbered from 1. `isLast` marks what follows the last line end, which may be nothing. */
  read(line: string, number: number, isLast: boolean): void;
  /** A short cut that spares making text of a line. It gives where the next one starts, or `ODD` to be given the text. */
  readPlain(bytes: Uint8Array, start: number): number;
}

/** Cuts bytes into lines, with the same result however the bytes are split. Any line end will do. */
export class LineSplitter {
  private count = 0;
  private readonly decoder = new TextDecoder();
  private unfinished = "";
  private afterCarriageReturn = false;

  constructor(private readonly sink: LineSink) {}

  push(bytes: Uint8Array): void {
    // Before this point every line has its line feed, so the short cut needs no other bound.
    const end = bytes.lastIndexOf(LINE_FEED) + 1;
    let at = 0;
    for (let oddLines = 0; at < end && oddLines < MOST_ODD_LINES;) {
      const next = bytes.indexOf(LINE_FEED, at) + 1;
      this.pushAsText(bytes.subarray(at, next));
      at = this.pushPlainLines(bytes, next, end);
      oddLines = at === next ? oddLines + 1 : 0;
    }
    this.pushAsText(bytes.subarray(at));
  }

  end(): void {
    this.sink.read(this.unfinished + this.decoder.decode(), ++this.count, true);
  }

  private pushPlainLines(bytes: Uint8Array, start: number, end: number): number {
    let at = start;
    while (at < end) {
      const next = this.sink.readPlain(bytes, at);
      if (next === ODD) break;
      at = next;
      this.count++;
    }
    return at;
  }

  private pushAsText(bytes: Uint8Array): void {
    const decoded = this.decoder.decode(bytes, { stream: true });
    if (decoded === "") return;
    const text = this.afterCarriageReturn && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
    this.afterCarriageReturn = decoded.endsWith("\r");
    const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
    lines[0] = this.unfinished + lines[0];
    this.unfinished = lines.pop() as string;
    for (const line of lines) {
      this.checkLength(line);
      this.sink.read(line, ++this.count, false);
    }
    this.checkLength(this.unfinished);
  }

  private checkLength(line: string): void {
    if (line.length > LONGEST_LINE) throw new FormatError("this line is longer than 1 MB", this.count + 1);
  }
}

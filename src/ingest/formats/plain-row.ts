import { CARRIAGE_RETURN, LINE_FEED, ODD } from "../lines.js";
import { readDecimal } from "./number.js";

const QUOTE = 0x22;
const HASH = 0x23;

/** In place of a scale: the column is not read, or is read as text. */
export const SKIPPED = 0;
export const TEXT = -1;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads the rows that nearly all of a table is made of, with every cell there and no quote within one, from bytes. */
export class PlainRow {
  /** By column, from the row that was read last. */
  readonly values: Float64Array;
  readonly texts: string[] = [];
  private readonly separator: number;

  /**
   * `scales` multiply each column's plain decimals. `readText` is given any other cell of such a column, and leaves the
   * row to the caller if it has no number for it.
   */
  constructor(
    separator: string,
    private readonly scales: Float64Array,
    private readonly readText: (cell: string, column: number) => number | undefined,
  ) {
    this.separator = separator.charCodeAt(0);
    this.values = new Float64Array(scales.length);
  }

  /** The line must end in a line feed. Gives where the next one starts, or `ODD`. */
  read(bytes: Uint8Array, start: number): number {
    const { scales, separator } = this;
    if (bytes[start] === HASH) return ODD;
    let at = start;
    for (let column = 0; column < scales.length; column++) {
      if (column > 0 && bytes[at++] !== separator) return ODD;
      const isQuoted = bytes[at] === QUOTE;
      at = isQuoted ? this.readCell(bytes, at + 1, QUOTE, column) : this.readCell(bytes, at, separator, column);
      if (at === ODD || (isQuoted && bytes[at++] !== QUOTE)) return ODD;
    }
    if (bytes[at] === separator) at++;
    if (bytes[at] === CARRIAGE_RETURN) at++;
    return bytes[at] === LINE_FEED ? at + 1 : ODD;
  }

  /** Gives where the cell ends, which is at `closer` or with the line. */
  private readCell(bytes: Uint8Array, start: number, closer: number, column: number): number {
    const scale = this.scales[column];
    const end = scale > 0 ? readDecimal(bytes, start, closer, this.values, column) : ODD;
    if (end === ODD || !endsCell(bytes[end], closer)) return this.readOtherCell(bytes, start, closer, column);
    this.values[column] *= scale;
    return end;
  }

  private readOtherCell(bytes: Uint8Array, start: number, closer: number, column: number): number {
    let end = start;
    for (; !endsCell(bytes[end], closer); end++) if (bytes[end] === QUOTE) return ODD;
    if (this.scales[column] === SKIPPED) return end;
    const text = end === start ? "" : decoder.decode(bytes.subarray(start, end));
    const value = this.scales[column] === TEXT ? 0 : this.readText(text, column);
    if (value === undefined) return ODD;
    this.texts[column] = text;
    this.values[column] = value;
    return end;
  }
}

const endsCell = (code: number, closer: number) => code === closer || code === LINE_FEED || code === CARRIAGE_RETURN;

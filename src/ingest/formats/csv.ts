import { InputError } from "../../drive/input-error.js";
import { CHANNELS, type Channel, COLUMNS, sampleOf } from "../../drive/sample.js";
import { filledWidth, isComment, SEPARATORS, splitCells } from "./cells.js";
import type { LineReader, Sink } from "./format.js";
import { channelNamed, quote } from "./names.js";
import { parseCell, parseCellAt } from "./number.js";

const REQUIRED: readonly Channel[] = ["time", "speed"];

export interface Header {
  separator: string;
  names: string[];
}

/** The line as a header, with the separator that makes the most sense of it. */
export function asHeader(line: string): Header {
  const headers = SEPARATORS.map((separator) => ({ separator, names: splitCells(line, separator) }));
  return headers.reduce((best, header) => (merit(header) > merit(best) ? header : best));
}

/** Known names count most, and then cells that hold words. */
export function merit({ names }: Header): number {
  return names.reduce((sum, name) => sum + (channelNamed(name) ? 1000 : Number(parseCell(name) === undefined)), 0);
}

/** What keeps a header from being a log's, if anything. */
export function faultOf({ names }: Header): string | undefined {
  const channels = names.map(channelNamed);
  const absent = REQUIRED.findLast((channel) => !channels.includes(channel));
  if (!absent) return undefined;
  const shown = names.slice(0, 6).map(quote).join(", ") + (names.length > 6 ? ", …" : "");
  return `no ${absent} column among ${shown}. The header needs ${COLUMNS.time} and ${COLUMNS.speed}`;
}

export class CsvReader implements LineReader {
  /** For each column, its channel's index, or -1. */
  private readonly slots: number[];
  private readonly readings = new Float64Array(CHANNELS.length);

  constructor(private readonly header: Header) {
    const channels = header.names.map(channelNamed);
    const twice = channels.find((channel, column) => channel && channels.indexOf(channel) < column);
    if (twice) throw new InputError(`two columns are named ${COLUMNS[twice]}`);
    this.slots = channels.map((channel) => (channel ? CHANNELS.indexOf(channel) : -1));
  }

  read(line: string, sink: Sink, cut: boolean): void {
    const { readings } = this;
    readings.fill(Number.NaN);
    const plain = !cut && !line.includes('"') && this.readPlain(line);
    if (plain && !Number.isNaN(readings[0])) sink.sample(sampleOf(readings));
    else this.readCarefully(line, sink, cut);
  }

  /** The quick way through a line with no quotes. It gives up on anything odd. */
  private readPlain(line: string): boolean {
    const { slots, readings } = this;
    let start = 0;
    for (let column = 0; column < slots.length && start <= line.length; column++) {
      const found = line.indexOf(this.header.separator, start);
      const end = found < 0 ? line.length : found;
      if (slots[column] >= 0) {
        const value = parseCellAt(line, start, end);
        if (value === undefined) return false;
        readings[slots[column]] = value;
      }
      start = end + 1;
    }
    return start >= line.length;
  }

  private readCarefully(line: string, sink: Sink, cut: boolean): void {
    const { slots, readings, header } = this;
    const cells = splitCells(line, header.separator);
    const filled = filledWidth(cells);
    const isHeaderAgain = header.names.every((name, column) => cells[column] === name);
    if (filled === 0 || isHeaderAgain || isComment(line)) return;

    const wrongWidth = filled > slots.length || (cut && cells.length < slots.length);
    let fault = wrongWidth ? `${cells.length} cells under a header of ${slots.length}` : undefined;
    slots.forEach((slot, column) => {
      if (slot < 0) return;
      const value = parseCell(cells[column] ?? "");
      if (value === undefined) fault ??= `${header.names[column].trim()} is ${quote(cells[column])}, not a number`;
      readings[slot] = value ?? Number.NaN;
    });
    if (Number.isNaN(readings[0])) fault ??= "no time";
    if (fault) sink.skip(fault);
    else sink.sample(sampleOf(readings));
  }
}

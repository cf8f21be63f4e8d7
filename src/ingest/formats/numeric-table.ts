import { countOf, indicesUpTo, type Points, pick } from "../../cluster/points.js";
import type { Bytes } from "../bytes.js";
import { FormatError } from "../format-error.js";
import { LineSplitter, ODD } from "../lines.js";
import { quote, quoteSome } from "../quote.js";
import {
  filledWidth,
  hasNumber,
  isComment,
  isNumber,
  leavesQuoteOpen,
  SEPARATORS,
  splitCells,
  splitHead,
  UNCLOSED_QUOTE,
} from "./cells.js";
import { parseCell } from "./number.js";
import { PlainRow } from "./plain-row.js";

export interface NumericTable {
  /** Every row, with NaN for a missing number. */
  rows: Points;
  /** The rows that lack no number, and their places among all the rows. */
  points: Points;
  places: Int32Array;
  names: string[];
  /** The columns that hold only text or nothing, or are a spreadsheet's row numbers. */
  leftOut: string[];
}

/** The layout is told from this many lines, or characters. */
const HEAD = { lines: 200, characters: 2 ** 21 };
/** NaN for an empty cell or a placeholder, and undefined for text or a number too large to hold. */
const valueIn = (cell = "") => {
  const value = parseCell(cell);
  return value === Infinity || value === -Infinity ? undefined : value;
};
const isMissing = (cell?: string) => Number.isNaN(valueIn(cell));

/** Any table of numbers under a header. A blank line, a comment or a repeat of the header is no row. */
export async function readNumericTable(
  chunks: Bytes,
  source: string,
  wanted?: readonly string[],
): Promise<NumericTable> {
  const head: string[] = [];
  let characters = 0;
  let rows: NumericRows | undefined;
  const lines = new LineSplitter({
    read(line, number, isLast) {
      if (rows) return rows.read(line, number);
      if (line.includes("\0")) throw new FormatError("this is not UTF-8 text");
      head.push(line);
      characters += line.length;
      if (isLast || head.length === HEAD.lines || characters > HEAD.characters) rows = new NumericRows(head, wanted);
    },
    readPlain: (bytes, start) => rows?.readPlain(bytes, start) ?? ODD,
  });
  try {
    for await (const bytes of chunks) lines.push(bytes);
    lines.end();
  } catch (error) {
    throw error instanceof FormatError ? error.placedIn(source, 0) : error;
  }
  return (rows as NumericRows).table();
}

class NumericRows {
  private readonly separator: string;
  private readonly header: string[];
  private readonly columns: number[];
  /** The columns that the head leaves empty. Each is kept if numbers, and no text, come later. */
  private readonly undecided: number[];
  private readonly withText = new Set<number>();
  private readonly plain: PlainRow;
  private data = new Float64Array(0);
  private filled = 0;

  constructor(
    head: readonly string[],
    private readonly wanted: readonly string[] | undefined,
  ) {
    const { separator, header, firstRow, rows } = findLayout(head);
    const isIndex = (column: number) => column === 0 && header[0] === "";
    const unnamed = wanted ? [] : [...header.keys()].filter((column) => !isIndex(column));
    this.undecided = unnamed.filter((column) => rows.every((cells) => isMissing(cells[column])));
    const columns =
      wanted?.map((name) => columnNamed(header, name)) ??
      unnamed.filter((column) => this.undecided.includes(column) || hasNumber(rows.map((cells) => cells[column])));
    const scales = Float64Array.from(header.keys(), (column) => Number(columns.includes(column)));
    this.separator = separator;
    this.header = header;
    this.columns = columns;
    // In a table of one column, only the whole line tells an empty cell from a blank line.
    this.plain = new PlainRow(separator, scales, (cell) =>
      header.length === 1 && isMissing(cell) ? undefined : valueIn(cell),
    );
    for (let at = firstRow; at < head.length; at++) this.read(head[at], at + 1);
    refuseMixedMarks(rows.flatMap((cells) => columns.map((column) => cells[column] ?? "")));
  }

  read(line: string, number: number): void {
    const { separator, header, columns, plain } = this;
    if (isComment(line) || (line.trim() === "" && !line.includes(separator))) return;
    if (leavesQuoteOpen(line, separator)) throw new FormatError(`${UNCLOSED_QUOTE} on this line`, number);
    const cells = splitCells(line, separator);
    const width = filledWidth(cells);
    if (width > header.length) throw new FormatError(`${width} cells under a header of ${header.length}`, number);
    const isHeader = () => header.every((name, column) => name === cells[column]?.trim());
    for (const column of columns) {
      const value = valueIn(cells[column]);
      plain.values[column] = value ?? Number.NaN;
      if (value !== undefined) continue;
      if (isHeader()) return;
      if (!this.undecided.includes(column))
        throw new FormatError(`${quote(header[column])} is ${quote(cells[column])}, not a number`, number);
      this.withText.add(column);
    }
    this.keep(plain.values);
  }

  readPlain(bytes: Uint8Array, start: number): number {
    const next = this.plain.read(bytes, start);
    if (next !== ODD) this.keep(this.plain.values);
    return next;
  }

  table(): NumericTable {
    const { header, columns } = this;
    const read = { data: this.data.slice(0, this.filled), dimension: columns.length };
    const isMeasured = (column: number) =>
      !this.undecided.includes(column) ||
      (!this.withText.has(column) && countMissing(read, columns.indexOf(column)) < countOf(read));
    const kept = columns.filter(isMeasured);
    const rows =
      kept.length === columns.length
        ? read
        : pickColumns(
            read,
            kept.map((column) => columns.indexOf(column)),
          );
    return {
      rows,
      ...completeRows(rows),
      names: kept.map((column) => header[column]),
      leftOut: this.wanted ? [] : header.filter((_, column) => !kept.includes(column)),
    };
  }

  private keep(values: Float64Array): void {
    const { columns } = this;
    if (this.filled === this.data.length) {
      const larger = new Float64Array(2 * this.filled + columns.length);
      larger.set(this.data);
      this.data = larger;
    }
    for (let at = 0; at < columns.length; at++) this.data[this.filled++] = values[columns[at]];
  }
}

export function countMissing({ data, dimension }: Points, column: number): number {
  let count = 0;
  for (let at = column; at < data.length; at += dimension) if (Number.isNaN(data[at])) count++;
  return count;
}

export function pickColumns(rows: Points, columns: readonly number[]): Points {
  const data = new Float64Array(countOf(rows) * columns.length);
  for (let start = 0, at = 0; at < data.length; start += rows.dimension)
    for (const column of columns) data[at++] = rows.data[start + column];
  return { data, dimension: columns.length };
}

export function completeRows(rows: Points): Pick<NumericTable, "points" | "places"> {
  const { data, dimension } = rows;
  const all = indicesUpTo(countOf(rows) || 0);
  if (!data.includes(Number.NaN)) return { points: rows, places: all };
  const places = all.filter((row) => !data.subarray(row * dimension, (row + 1) * dimension).includes(Number.NaN));
  return { points: pick(rows, places), places };
}

function findLayout(lines: readonly string[]) {
  const layouts = SEPARATORS.map((separator) => {
    const rows = lines.map((line) => (isComment(line) ? [] : splitHead(line, separator)));
    const width = rows.findLast(hasNumber)?.length ?? 0;
    const { above, firstRow } = findHeader(rows, width);
    const readable = rows.flat().filter(isNumber).length;
    return { separator, rows, width, firstRow, above, merit: (above && above.length >= width ? 2 : 1) * readable };
  });
  const { separator, rows, width, firstRow, above } = layouts.reduce((best, layout) =>
    layout.merit > best.merit ? layout : best,
  );
  if (firstRow < 0) throw new FormatError("there are no rows of numbers");

  const isNumbered = !above && namesColumns(rows[firstRow]);
  const start = firstRow + Number(isNumbered);
  const header = (
    isNumbered ? rows[firstRow] : (above ?? Array.from({ length: width }, (_, at) => `column ${at + 1}`))
  ).map((name) => name.trim());
  return { separator, header, firstRow: start, rows: rows.slice(start) };
}

/** Whether a first row with numbers in it is a header: pandas's 0, 1, 2, or a name and then a run of years. */
function namesColumns(cells: readonly string[]): boolean {
  const numbered = cells[0] === "" ? cells.slice(1) : cells;
  if (numbered.every((cell, column) => cell === `${column}`)) return true;
  const years = cells.filter(isNumber);
  const isRun = years.every((year, at) => /^(19|20)\d\d$/.test(year) && (at === 0 || year > years[at - 1]));
  return isRun && years.length > 1 && years.length < cells.length;
}

/** The header is the last line with words over the numbers. Rows with gaps may lie between it and the first full one. */
function findHeader(rows: readonly string[][], width: number): { above?: string[]; firstRow: number } {
  const firstFull = rows.findIndex((cells) => cells.length >= width && hasNumber(cells));
  if (firstFull < 0) return { firstRow: firstFull };
  const body = rows.slice(firstFull);
  const isOverNumbers = (column: number) => hasNumber(body.map((cells) => cells[column]));
  const at = rows
    .slice(0, firstFull)
    .findLastIndex((cells) => cells.some((cell, column) => valueIn(cell) === undefined && isOverNumbers(column)));
  return at < 0 ? { firstRow: firstFull } : { above: rows[at], firstRow: at + 1 };
}

function columnNamed(header: readonly string[], name: string): number {
  const column = header.findIndex((other) => other.toLowerCase() === name.trim().toLowerCase());
  if (column >= 0) return column;
  throw new FormatError(`no column ${quote(name)} among ${quoteSome(header, 12)}`);
}

/** Beside decimal points, the comma of "1,234" may as well part thousands. */
function refuseMixedMarks(cells: readonly string[]): void {
  const withComma = cells.find((cell) => /^[^.]*,\d{3}$/.test(cell));
  const withPoint = cells.find((cell) => /\.\d*$/.test(cell));
  if (withComma === undefined || withPoint === undefined) return;
  throw new FormatError(
    `${quote(withComma)} and ${quote(withPoint)} use different decimal marks. Save it without thousands separators`,
  );
}

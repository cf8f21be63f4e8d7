import type { Points } from "../../cluster/points.js";
import type { Bytes } from "../bytes.js";
import { FormatError } from "../format-error.js";
import { LineSplitter, ODD } from "../lines.js";
import { quote, quoteSome } from "../quote.js";
import { filledWidth, isComment, leavesQuoteOpen, SEPARATORS, splitCells, splitHead, UNCLOSED_QUOTE } from "./cells.js";
import { parseCell } from "./number.js";
import { PlainRow } from "./plain-row.js";

export interface NumericTable {
  points: Points;
  names: string[];
  /** The columns that hold only text or nothing, or are a spreadsheet's row numbers. */
  leftOut: string[];
}

/** The layout is told from this many lines, or characters. */
const HEAD = { lines: 200, characters: 2 ** 21 };
const numberIn = (cell = "") => parseCell(cell) ?? Number.NaN;
const finiteIn = (cell: string) => {
  const value = numberIn(cell);
  return Number.isFinite(value) ? value : undefined;
};
const hasNumber = (cells: readonly string[]) => cells.some((cell) => Number.isFinite(numberIn(cell)));

/** Any table of numbers under a header. Unlike a log it may have no gaps, as every row must get its label. */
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
  private readonly plain: PlainRow;
  private data = new Float64Array(0);
  private filled = 0;

  constructor(
    head: readonly string[],
    private readonly wanted: readonly string[] | undefined,
  ) {
    const { separator, header, firstRow, rows } = findLayout(head);
    const isIndex = (column: number) => column === 0 && header[0] === "";
    const columns =
      wanted?.map((name) => columnNamed(header, name)) ??
      [...header.keys()].filter((column) => !isIndex(column) && hasNumber(rows.map((cells) => cells[column])));
    const scales = Float64Array.from(header.keys(), (column) => Number(columns.includes(column)));
    this.separator = separator;
    this.header = header;
    this.columns = columns;
    this.plain = new PlainRow(separator, scales, finiteIn);
    for (let at = firstRow; at < head.length; at++) this.read(head[at], at + 1);
    refuseMixedMarks(rows.flatMap((cells) => columns.map((column) => cells[column] ?? "")));
  }

  read(line: string, number: number): void {
    const { separator, header, columns, plain } = this;
    if (isComment(line)) return;
    if (leavesQuoteOpen(line, separator)) throw new FormatError(`${UNCLOSED_QUOTE} on this line`, number);
    const cells = splitCells(line, separator);
    const width = filledWidth(cells);
    if (width > header.length) throw new FormatError(`${width} cells under a header of ${header.length}`, number);
    for (const column of columns) plain.values[column] = numberIn(cells[column]);
    const bad = columns.find((column) => !Number.isFinite(plain.values[column]));
    if (bad === undefined) this.keep(plain.values);
    else if (width > 0 && !header.every((name, column) => name === cells[column]?.trim()))
      throw new FormatError(`${quote(header[bad])} is ${quote(cells[bad] ?? "")}, not a number`, number);
  }

  readPlain(bytes: Uint8Array, start: number): number {
    const next = this.plain.read(bytes, start);
    if (next !== ODD) this.keep(this.plain.values);
    return next;
  }

  table(): NumericTable {
    const { header, columns } = this;
    return {
      points: { data: this.data.slice(0, this.filled), dimension: columns.length },
      names: columns.map((column) => header[column]),
      leftOut: this.wanted ? [] : header.filter((_, column) => !columns.includes(column)),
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

function findLayout(lines: readonly string[]) {
  const layouts = SEPARATORS.map((separator) => {
    const rows = lines.map((line) => (isComment(line) ? [] : splitHead(line, separator)));
    const width = rows.findLast(hasNumber)?.length ?? 0;
    const firstRow = rows.findIndex((cells) => cells.length >= width && hasNumber(cells));
    const above = rows.slice(0, Math.max(0, firstRow)).findLast((cells) => filledWidth(cells) > 0);
    const readable = rows.flat().filter((cell) => Number.isFinite(numberIn(cell))).length;
    return { separator, rows, width, firstRow, above, merit: (above?.length === width ? 2 : 1) * readable };
  });
  const { separator, rows, width, firstRow, above } = layouts.reduce((best, layout) =>
    layout.merit > best.merit ? layout : best,
  );
  if (firstRow < 0) throw new FormatError("there are no rows of numbers");

  // Columns without names are written as 0, 1, 2 by pandas.
  const isNumbered = !above && rows[firstRow].every((cell, column) => cell === `${column}`);
  const start = firstRow + Number(isNumbered);
  const header = (
    isNumbered ? rows[firstRow] : (above ?? Array.from({ length: width }, (_, at) => `column ${at + 1}`))
  ).map((name) => name.trim());
  return { separator, header, firstRow: start, rows: rows.slice(start) };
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

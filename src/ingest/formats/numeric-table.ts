import type { Points } from "../../cluster/points.js";
import { InputError } from "../../drive/input-error.js";
import { quote } from "../quote.js";
import { filledWidth, isComment, SEPARATORS, splitCells } from "./cells.js";
import { parseCell } from "./number.js";

export interface NumericTable {
  points: Points;
  names: string[];
  /** The columns that hold only text or nothing, or are a spreadsheet's row numbers. */
  leftOut: string[];
}

/** The layout is told from this many lines. */
const HEAD_LINES = 200;
const numberIn = (cell = "") => parseCell(cell) ?? Number.NaN;
const hasNumber = (cells: readonly string[]) => cells.some((cell) => Number.isFinite(numberIn(cell)));

/** Any table of numbers under a header. Unlike a log it may have no gaps, as every row must get its label. */
export function readNumericTable(text: string, source: string, wanted?: readonly string[]): NumericTable {
  if (text.includes("\0")) throw new InputError(`${source}: this is not UTF-8 text`);
  const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
  const { separator, header, firstRow, head } = findLayout(lines.slice(0, HEAD_LINES), source);
  const isIndex = (column: number) => column === 0 && header[0] === "";
  const all = header.map((_, column) => column);
  const columns =
    wanted?.map((name) => columnNamed(header, name, source)) ??
    all.filter((column) => !isIndex(column) && hasNumber(head.map((cells) => cells[column])));

  const data = new Float64Array((lines.length - firstRow) * columns.length);
  let filled = 0;
  for (let line = firstRow; line < lines.length; line++) {
    const cells = splitCells(lines[line], separator);
    const width = filledWidth(cells);
    if (width === 0 || lines[line] === lines[firstRow - 1] || isComment(lines[line])) continue;
    if (width > header.length)
      throw new InputError(`${source}:${line + 1}: ${width} cells under a header of ${header.length}`);
    for (const column of columns) {
      data[filled] = numberIn(cells[column]);
      if (Number.isFinite(data[filled++])) continue;
      throw new InputError(
        `${source}:${line + 1}: ${quote(header[column])} is ${quote(cells[column] ?? "")}, not a number`,
      );
    }
  }
  refuseMixedMarks(
    head.flatMap((cells) => columns.map((column) => cells[column] ?? "")),
    source,
  );
  return {
    points: { data: data.slice(0, filled), dimension: columns.length },
    names: columns.map((column) => header[column]),
    leftOut: wanted ? [] : all.filter((column) => !columns.includes(column)).map((column) => header[column]),
  };
}

function findLayout(lines: string[], source: string) {
  const layouts = SEPARATORS.map((separator) => {
    const rows = lines.map((line) => (isComment(line) ? [] : splitCells(line, separator)));
    const width = rows.findLast(hasNumber)?.length ?? 0;
    const firstRow = rows.findIndex((cells) => cells.length >= width && hasNumber(cells));
    const above = rows.slice(0, Math.max(0, firstRow)).findLast((cells) => filledWidth(cells) > 0);
    const readable = rows.flat().filter((cell) => Number.isFinite(numberIn(cell))).length;
    return { separator, rows, width, firstRow, above, merit: (above?.length === width ? 2 : 1) * readable };
  });
  const { separator, rows, width, firstRow, above } = layouts.reduce((best, layout) =>
    layout.merit > best.merit ? layout : best,
  );
  if (firstRow < 0) throw new InputError(`${source}: there are no rows of numbers`);

  // Columns without names are written as 0, 1, 2 by pandas.
  const isNumbered = !above && rows[firstRow].every((cell, column) => cell === `${column}`);
  const start = firstRow + Number(isNumbered);
  const header = (
    isNumbered ? rows[firstRow] : (above ?? Array.from({ length: width }, (_, at) => `column ${at + 1}`))
  ).map((name) => name.trim());
  return { separator, header, firstRow: start, head: rows.slice(start) };
}

function columnNamed(header: readonly string[], name: string, source: string): number {
  const column = header.findIndex((other) => other.toLowerCase() === name.trim().toLowerCase());
  if (column >= 0) return column;
  throw new InputError(`${source}: no column ${quote(name)} among ${header.slice(0, 12).map(quote).join(", ")}`);
}

/** Beside decimal points, the comma of "1,234" may as well part thousands. */
function refuseMixedMarks(cells: readonly string[], source: string): void {
  const withComma = cells.find((cell) => /^[^.]*,\d{3}$/.test(cell));
  const withPoint = cells.find((cell) => /\.\d*$/.test(cell));
  if (withComma === undefined || withPoint === undefined) return;
  throw new InputError(
    `${source}: ${quote(withComma)} and ${quote(withPoint)} use different decimal marks. Save it without thousands separators`,
  );
}

import Papa from "papaparse";
import { FormatError } from "../format-error.js";
import { parseCell } from "./number.js";

export const SEPARATORS = [",", ";", "\t", "|"];
export const UNCLOSED_QUOTE = "a quote is never closed";
const MOST_COLUMNS = 5000;
/** Some apps quote every cell, and their lines need not be searched. */
const ENDS_CLOSED = /[^",;\t|]"[,;\t|]?$/;

const PARSERS = new Map(SEPARATORS.map((delimiter) => [delimiter, new Papa.Parser({ delimiter, newline: "\n" })]));
const parseLine = (line: string, separator: string) => PARSERS.get(separator)?.parse(line, 0, false);

export function splitCells(line: string, separator: string): string[] {
  if (separator === " ") return line.trim().split(/\s+/);
  return parseLine(line, separator).data[0] ?? [""];
}

/** For the lines from which a layout is told, on which much work is spent for each cell. */
export function splitHead(line: string, separator: string): string[] {
  const cells = splitCells(line, separator);
  if (filledWidth(cells) > MOST_COLUMNS) throw new FormatError(`it has more than ${MOST_COLUMNS} columns`);
  return cells.slice(0, MOST_COLUMNS);
}

export function hasOddQuotes(line: string): boolean {
  let isOdd = false;
  for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) isOdd = !isOdd;
  return isOdd;
}

/** Whether a line ends inside a quoted cell. An inch mark in a plain cell opens none. */
export function leavesQuoteOpen(line: string, separator: string): boolean {
  if (ENDS_CLOSED.test(line.slice(-3))) return false;
  const errors: Papa.ParseError[] = hasOddQuotes(line) ? (parseLine(line, separator)?.errors ?? []) : [];
  return errors.some(({ code }) => code === "MissingQuotes");
}

export const isNumber = (cell = "") => Number.isFinite(parseCell(cell));
export const hasNumber = (cells: readonly string[]) => cells.some(isNumber);

/** The number of cells up to the last one that holds anything. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}

/** A spreadsheet's errors, such as #DIV/0!, start with the same sign. */
export function isComment(line: string): boolean {
  return line.startsWith("#") && !/^#(N\/A|[A-Z/0]+[!?])/.test(line);
}

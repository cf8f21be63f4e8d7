import Papa from "papaparse";

export const SEPARATORS = [",", ";", "\t", "|"];

const PARSERS = SEPARATORS.map((delimiter) => new Papa.Parser({ delimiter, newline: "\n" }));

export function splitCells(line: string, separator: string): string[] {
  if (separator === " ") return line.trim().split(/\s+/);
  if (!line.includes('"')) return line.split(separator);
  if (line.length > 1 && line.startsWith('"') && line.endsWith('"')) {
    // Some apps quote every cell, though none needs it.
    const cells = line.slice(1, -1).split(`"${separator}"`);
    if (!cells.some((cell) => cell.includes('"'))) return cells;
  }
  return PARSERS[SEPARATORS.indexOf(separator)].parse(line, 0, false).data[0] ?? [];
}

/** The number of cells up to the last one that holds anything. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}

/** A spreadsheet's errors, such as #DIV/0!, start with the same sign. */
export function isComment(line: string): boolean {
  return line.startsWith("#") && !/^#(N\/A|[A-Z/0]+[!?])/.test(line);
}

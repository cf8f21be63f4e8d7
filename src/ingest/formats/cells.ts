import Papa from "papaparse";

export const SEPARATORS = [",", ";", "\t", "|"];

export function splitCells(line: string, separator: string): string[] {
  if (!line.includes('"')) return line.split(separator);
  return Papa.parse<string[]>(line, { delimiter: separator, newline: "\n" }).data[0] ?? [];
}

/** The number of cells up to the last one that holds anything. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell.trim() !== "") + 1;
}

/** A spreadsheet's errors, such as #DIV/0!, start with the same sign. */
export function isComment(line: string): boolean {
  return line.startsWith("#") && !/^#(N\/A|[A-Z/0]+[!?])/.test(line);
}

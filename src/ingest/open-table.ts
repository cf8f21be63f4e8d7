import { nameOf, textAt } from "./bytes.js";
import { type NumericTable, readNumericTable } from "./formats/numeric-table.js";

const LARGEST_TABLE_MB = 400;

/** A table is clustered whole, so unlike a log it is read whole. */
export async function openTable(path: string, columns?: readonly string[]): Promise<NumericTable> {
  return readNumericTable(await textAt(path, LARGEST_TABLE_MB), nameOf(path), columns);
}

import { type NumericTable, readNumericTable } from "../../ingest/formats/numeric-table.js";
import { upTo } from "../../ingest/read-log.js";
import { bytesAt, nameOf } from "./bytes.js";

const LARGEST_TABLE_MB = 400;

/** A table is clustered whole, so unlike a log it is held whole. */
export function openTable(path: string, columns?: readonly string[]): Promise<NumericTable> {
  return readNumericTable(upTo(LARGEST_TABLE_MB, nameOf(path), bytesAt(path)), nameOf(path), columns);
}

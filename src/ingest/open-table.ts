import { createReadStream } from "node:fs";
import { explainPath, InputError } from "../drive/input-error.js";
import { type NumericTable, readNumericTable } from "./formats/numeric-table.js";
import { STANDARD_INPUT } from "./open-log.js";

const LARGEST_TABLE_MB = 400;

/** A table is clustered whole, so unlike a log it is read whole. */
export async function openTable(path: string, columns?: readonly string[]): Promise<NumericTable> {
  const source = path === STANDARD_INPUT ? "standard input" : path;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === STANDARD_INPUT ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > LARGEST_TABLE_MB * 2 ** 20)
        throw new InputError(`${source}: a table may be ${LARGEST_TABLE_MB} MB at most`);
      chunks.push(chunk);
    }
  } catch (error) {
    throw explainPath(source, error);
  }
  return readNumericTable(new TextDecoder().decode(Buffer.concat(chunks)), source, columns);
}

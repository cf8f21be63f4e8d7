import * as z from "zod";
import { CHANNELS, type Sample, sampleOf } from "../drive/sample.js";
import { ID } from "./names.js";

/** Readings in the order of `CHANNELS`. An absent one is null, or is left off the end. */
export type Row = (number | null)[];

export const MOST_ROWS = 2000;
export const LONGEST_FACT = 200;

const isReading = (value: unknown) => value === null || Number.isFinite(value);
const isRow = (row: unknown) =>
  Array.isArray(row) && row.length <= CHANNELS.length && Number.isFinite(row[0]) && row.every(isReading);

const batchSchema = z.object({
  version: z.literal(1),
  trip: z.string().regex(ID),
  /** How many of the trip's rows came before these. By it, rows that are sent twice count once. */
  first: z.int().min(0),
  rows: z.custom<Row[]>((rows) => Array.isArray(rows) && rows.length <= MOST_ROWS && rows.every(isRow)),
  started: z.string().max(LONGEST_FACT).optional(),
  driver: z.string().max(LONGEST_FACT).optional(),
  /** The rows are a backlog, and say nothing of the present. */
  late: z.boolean().optional(),
  end: z.boolean().optional(),
});
export type Batch = z.infer<typeof batchSchema>;

/** Gives the reason, if it is no batch. */
export function parseBatch(text: string): Batch | string {
  try {
    const { data, error } = batchSchema.safeParse(JSON.parse(text));
    return data ?? `${error.issues[0].path.join(".")}: ${error.issues[0].message}`;
  } catch {
    return "it is not JSON";
  }
}

const readings = new Float64Array(CHANNELS.length);

export function sampleIn(row: Row): Sample {
  for (let channel = 0; channel < readings.length; channel++) readings[channel] = row[channel] ?? Number.NaN;
  return sampleOf(readings);
}

/** The rows of a batch that follow the trip's first `count`. */
export function rowsAfter({ first, rows }: Batch, count: number): Row[] {
  return count > first ? rows.slice(count - first) : rows;
}

import * as z from "zod";
import type { Channel, Sample } from "../drive/channels.js";
import { blankSample, CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import { LONGEST_FACT, MOST_ROWS, type Row } from "../monitor/batch-rows.js";
import { ID } from "./names.js";

const MOST_COLUMNS = 100;
/** Those of a batch that names none. They are fixed, whatever becomes of the channel table. */
const USUAL_COLUMNS =
  `time_s speed_kmh throttle_pct steering_deg lateral_acceleration_mps2 longitudinal_acceleration_mps2
  yaw_rate_dps heading_deg engine_rpm fuel_rate_lph air_flow_gps`.split(/\s+/);

const isReading = (value: unknown) => value === null || Number.isFinite(value);
/** From 2001 until 2096. */
export const isReportTime = (time: number) => time >= 1e9 && time < 4e9;
const isRow = (row: unknown) => Array.isArray(row) && Number.isFinite(row[0]) && row.every(isReading);

const batchSchema = z
  .object({
    version: z.literal(1),
    /** The recording's id, which is that of its first trip. A tracker's reports have none: they go by their times. */
    trip: z.string().regex(ID).optional(),
    /** How many of the recording's rows came before these. By it, rows that are sent twice count once. */
    first: z.int().min(0).default(0),
    /** By their names in the native log. One that is no channel, nor a signal of the model, is passed over. */
    columns: z.array(z.string()).max(MOST_COLUMNS).default(USUAL_COLUMNS),
    rows: z.custom<Row[]>((rows) => Array.isArray(rows) && rows.length <= MOST_ROWS && rows.every(isRow)),
    started: z.string().max(LONGEST_FACT).optional(),
    driver: z.string().max(LONGEST_FACT).optional(),
    /** The rows are a backlog, and say nothing of the present. */
    late: z.boolean().optional(),
    end: z.boolean().optional(),
    /** The recording is sent anew from here, as the broker has lost some of it. */
    again: z.boolean().optional(),
  })
  .refine(({ columns }) => columns[0] === CHANNELS.time.column, {
    path: ["columns"],
    error: "the time must come first",
  })
  .refine(({ columns, rows }) => rows.every((row) => row.length <= columns.length), {
    path: ["rows"],
    error: "a row has more cells than there are columns",
  })
  .refine(({ trip, rows }) => trip !== undefined || rows.every(([time]) => isReportTime(time as number)), {
    path: ["rows"],
    error: "with no trip, times are seconds since 1970",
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

const CHANNEL_IN = new Map<string, Channel>(CHANNEL_NAMES.map((channel) => [CHANNELS[channel].column, channel]));

/** The samples of a batch that follow the recording's first `count`. */
export function samplesAfter(
  { first, columns, rows }: Pick<Batch, "first" | "columns" | "rows">,
  count: number,
  signals: readonly string[] = [],
): Sample[] {
  const channels = columns.map((column) => CHANNEL_IN.get(column));
  return rows.slice(Math.max(0, count - first)).map((row) => {
    const sample = blankSample();
    row.forEach((reading, at) => {
      if (reading === null) return;
      if (channels[at]) sample[channels[at]] = reading;
      if (signals.includes(columns[at])) sample.signals = { ...sample.signals, [columns[at]]: reading };
    });
    return sample;
  });
}

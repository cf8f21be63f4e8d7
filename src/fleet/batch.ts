import type { Channel, Sample } from "../drive/channels.js";
import { blankSample, CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import { LONGEST_FACT, MOST_ROWS, type Row } from "../monitor/batch-rows.js";
import { ID } from "./names.js";

const MOST_COLUMNS = 100;
/** Those of a batch that names none. They are fixed, whatever becomes of the channel table. */
const USUAL_COLUMNS =
  `time_s speed_kmh throttle_pct steering_deg lateral_acceleration_mps2 longitudinal_acceleration_mps2
  yaw_rate_dps heading_deg engine_rpm fuel_rate_lph air_flow_gps`.split(/\s+/);

export interface Batch {
  version: 1;
  /** The recording's id, which is that of its first trip. A tracker's reports have none: they go by their times. */
  trip?: string;
  /** How many of the recording's rows came before these. By it, rows that are sent twice count once. */
  first: number;
  /** By their names in the native log. One that is no channel, nor a signal of the model, is passed over. */
  columns: readonly string[];
  rows: Row[];
  started?: string;
  driver?: string;
  /** The rows are a backlog, and say nothing of the present. */
  late?: boolean;
  end?: boolean;
  /** The recording is sent anew from here, as the broker has lost some of it. */
  again?: boolean;
}

/** A wrong time zone puts a clock less than a day ahead. */
export const MOST_MILLISECONDS_AHEAD = 86_400_000;

/** Whether a device's clock, in milliseconds since 1970, can have been set: after 2001, and not far ahead of `now`. */
export const isPlausible = (time: number, now = Date.now()) => time >= 1e12 && time <= now + MOST_MILLISECONDS_AHEAD;

const isText = (value: unknown) => typeof value === "string";
const isFact = (value: unknown) => value === undefined || (isText(value) && value.length <= LONGEST_FACT);
const isFlag = (value: unknown) => value === undefined || typeof value === "boolean";
const isReading = (value: unknown) => value === null || Number.isFinite(value);

/** Gives the reason, if it is no batch. It is checked by hand, as a schema took a tenth of a worker's time. */
export function parseBatch(text: string): Batch | string {
  let fields: Batch;
  try {
    fields = Object(JSON.parse(text));
  } catch {
    return "it is not JSON";
  }
  const { version, trip, first = 0, columns = USUAL_COLUMNS, rows, started, driver, late, end, again } = fields;
  if (version !== 1) return "version: it must be 1";
  if (trip !== undefined && !(isText(trip) && ID.test(trip))) return "trip: it is no id";
  if (!Number.isSafeInteger(first) || first < 0) return "first: it is no count";
  if (!Array.isArray(columns) || columns.length > MOST_COLUMNS || !columns.every(isText))
    return `columns: they are up to ${MOST_COLUMNS} names`;
  if (columns[0] !== CHANNELS.time.column) return "columns: the time must come first";
  if (!isFact(started) || !isFact(driver)) return `started and driver are texts of up to ${LONGEST_FACT} characters`;
  if (!isFlag(late) || !isFlag(end) || !isFlag(again)) return "late, end and again are true or false";
  if (!Array.isArray(rows) || rows.length > MOST_ROWS) return `rows: they are a list of up to ${MOST_ROWS}`;
  for (const row of rows) {
    if (!Array.isArray(row) || typeof row[0] !== "number" || !row.every(isReading))
      return "rows: each is a time and its readings";
    if (row.length > columns.length) return "rows: a row has more cells than there are columns";
    if (trip === undefined && !isPlausible(1000 * row[0])) return "rows: with no trip, times are seconds since 1970";
  }
  return { version, trip, first, columns, rows, started, driver, late, end, again };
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
      if (signals.length > 0 && signals.includes(columns[at]))
        sample.signals = { ...sample.signals, [columns[at]]: reading };
    });
    return sample;
  });
}

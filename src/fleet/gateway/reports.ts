// The three forms in which a tracker's report comes, as Traccar documents them.

import { CHANNELS } from "../../drive/channels.js";
import { InputError } from "../../drive/input-error.js";
import { type Fields, isFields, numberIn } from "../../ingest/formats/json-fields.js";
import { epochUnit } from "../../ingest/formats/timekeeper.js";
import { factorOf } from "../../ingest/lexicon/units.js";
import { quote } from "../../ingest/quote.js";
import { LONGEST_FACT, MOST_ROWS, type Row } from "../../monitor/batch-rows.js";
import { type Batch, isPlausible } from "../batch.js";

const COLUMNS = (["time", "speed", "heading", "latitude", "longitude"] as const).map(
  (channel) => CHANNELS[channel].column,
);

interface Fix {
  time: unknown;
  speed: unknown;
  heading: unknown;
  latitude: unknown;
  longitude: unknown;
  isValid: boolean;
}

export interface Report {
  /** As the device calls itself, if it does. */
  device: string | undefined;
  /** Without rows where the device had no fix. */
  batch: Batch;
}

/** OsmAnd's query or form. Its speed is in knots. */
export function reportInQuery(query: URLSearchParams): Report {
  const first = (...names: string[]) => names.map((name) => query.get(name)).find((value) => value) ?? undefined;
  const [latitude = first("lat"), longitude = first("lon")] = first("location")?.split(",") ?? [];
  const isValid = !/^(false|0)$/i.test(first("valid") ?? "");
  const fix = {
    time: first("timestamp"),
    speed: first("speed"),
    heading: first("bearing", "heading"),
    latitude,
    longitude,
    isValid,
  };
  return reportOf(first("id", "deviceid"), first("driverUniqueId"), [fix], "knots");
}

/** OsmAnd's JSON, whose speed is in m/s, or a position that Traccar forwards, whose speed is in knots. */
export function reportInJson({ location, device_id, position, device }: Fields): Report {
  if (isFields(position)) {
    const { fixTime: time, speed, course: heading, latitude, longitude, valid, outdated, attributes } = position;
    const fix = { time, speed, heading, latitude, longitude, isValid: valid !== false && outdated !== true };
    return reportOf(Object(device).uniqueId, Object(attributes).driverUniqueId, [fix], "knots");
  }
  const locations = [location].flat();
  if (!locations.every(isFields)) throw new InputError('the JSON has neither a "location" nor a "position"');
  if (locations.length > MOST_ROWS) throw new InputError(`a request may have ${MOST_ROWS} locations at most`);
  const fixes = locations.map(({ timestamp: time, coords }): Fix => {
    const { speed, heading, latitude, longitude } = Object(coords);
    return { time, speed, heading, latitude, longitude, isValid: true };
  });
  return reportOf(device_id, undefined, fixes, "m/s");
}

function reportOf(device: unknown, driver: unknown, fixes: readonly Fix[], speedUnit: string): Report {
  const textOf = (value: unknown) =>
    typeof value === "string" || typeof value === "number" ? `${value}`.slice(0, LONGEST_FACT) : undefined;
  const [rows, faults]: [Row[], unknown[]] = [[], []];
  for (const fix of fixes.filter(({ isValid }) => isValid)) {
    try {
      rows.push(rowOf(fix, factorOf("speed", speedUnit) as number));
    } catch (fault) {
      faults.push(fault);
    }
  }
  // One bad fix must not keep the rest of a backlog out.
  if (rows.length === 0 && faults.length > 0) throw faults[0];
  return { device: textOf(device), batch: { version: 1, first: 0, columns: COLUMNS, rows, driver: textOf(driver) } };
}

const textIn = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : `${value}`);

function rowOf(fix: Fix, toKmh: number): Row {
  const read = (name: keyof Fix, most: number, least = -most) => {
    const value = numberIn(fix[name]);
    if (value === undefined || Math.abs(value) > most)
      throw new InputError(`${quote(textIn(fix[name]))} is no ${name}`);
    // A phone gives -1 for what it does not know.
    return value >= least ? value : null;
  };
  const [speed, latitude, longitude] = [read("speed", 1000, 0), read("latitude", 90), read("longitude", 180)];
  if (speed === null && (latitude === null || longitude === null))
    throw new InputError("a report needs a speed or a position");
  return [secondsOf(fix.time), speed && speed * toKmh, read("heading", 360, 0), latitude, longitude];
}

/** A time with no zone is the gateway's local one, as it would be Traccar's. */
function secondsOf(time: unknown): number {
  if (time === undefined) return Date.now() / 1000;
  const number = numberIn(time);
  const seconds =
    number === undefined
      ? Date.parse(textIn(time).replace(/ (?=\d\d:?\d\d$)/, "+")) / 1000
      : number * (factorOf("time", epochUnit(number) ?? "s") as number);
  if (isPlausible(1000 * seconds)) return Math.round(1000 * seconds) / 1000;
  throw new InputError(`${quote(textIn(time))} is no time between 2001 and tomorrow`);
}

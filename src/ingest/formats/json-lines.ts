import { CHANNELS, COLUMNS, type Sample, sampleOf } from "../../drive/sample.js";
import type { LineReader } from "./format.js";
import { channelNamed, quote } from "./names.js";
import { parseCell } from "./number.js";

const SLOT_OF_KEY = new Map<string, number>(CHANNELS.map((channel, slot) => [COLUMNS[channel], slot]));
const readings = new Float64Array(CHANNELS.length);

/** The sample in an object with the native log's names as keys, or the reason why there is none. */
export function sampleFromObject(object: unknown): Sample | string {
  if (typeof object !== "object" || object === null || Array.isArray(object)) return "not a JSON object";
  readings.fill(Number.NaN);
  for (const key in object) {
    const slot = SLOT_OF_KEY.get(key) ?? CHANNELS.indexOf(channelNamed(key) as never);
    const raw = (object as Record<string, unknown>)[key];
    if (slot < 0 || raw === null) continue;
    const value = typeof raw === "string" ? parseCell(raw) : raw;
    if (typeof value !== "number") return `${quote(key)} is not a number`;
    readings[slot] = value;
  }
  return Number.isFinite(readings[0]) ? sampleOf(readings) : `no ${COLUMNS.time}`;
}

export const jsonLinesReader: LineReader = {
  read(line, sink) {
    if (line.trim() === "") return;
    let object: unknown;
    try {
      object = JSON.parse(line);
    } catch {
      sink.skip("not valid JSON");
      return;
    }
    const sample = sampleFromObject(object);
    if (typeof sample === "string") sink.skip(sample);
    else sink.sample(sample);
  },
};

import type { SensorChannel } from "./channels.js";
import { CHANNEL_NAMES } from "./channels.js";

/** One row of a log, as logged, in the units of `CHANNELS`. An absent reading is `undefined`, never 0. */
export type Sample = { time: number } & { [Name in SensorChannel]?: number };

// Every sample gets every key, so that the engine sees one shape.
const BLANK = Object.fromEntries(CHANNEL_NAMES.map((channel) => [channel, undefined]));

/** Makes a sample from readings in the order of `CHANNEL_NAMES`, with NaN for an absent one. */
export function sampleOf(readings: Float64Array): Sample {
  const sample: Partial<Sample> = { ...BLANK };
  for (let slot = 0; slot < readings.length; slot++) {
    if (!Number.isNaN(readings[slot])) sample[CHANNEL_NAMES[slot]] = readings[slot];
  }
  return sample as Sample;
}

/** Numeric arrays mark a missing value with NaN; everything else uses `undefined`. */
export function present(value: number): number | undefined {
  return Number.isNaN(value) ? undefined : value;
}

import { type Channel, COLUMNS, type Sample } from "./sample.js";

export function headerLine(channels: readonly Channel[]): string {
  return `${channels.map((channel) => COLUMNS[channel]).join(",")}\n`;
}

/** Numbers are written unrounded, so that the line reads back as the same sample. */
export function sampleLine(sample: Sample, channels: readonly Channel[]): string {
  return `${channels.map((channel) => sample[channel] ?? "").join(",")}\n`;
}

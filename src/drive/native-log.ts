import { CHANNELS, type Channel, COLUMNS, type Sample } from "./sample.js";
import { FACT_NAMES, type TripFacts } from "./trip.js";

export function headerLine(channels: readonly Channel[]): string {
  return `${channels.map((channel) => COLUMNS[channel]).join(",")}\n`;
}

/** Numbers are written unrounded, so that the line reads back as the same sample. */
export function sampleLine(sample: Sample, channels: readonly Channel[]): string {
  return `${channels.map((channel) => sample[channel] ?? "").join(",")}\n`;
}

/** A recording has every channel, and then the trip's facts, which only its first row fills. */
export const RECORDING_HEADER = headerLine(CHANNELS).replace("\n", `,${FACT_NAMES.join(",")}\n`);

export function recordingLine(sample: Sample, facts?: TripFacts): string {
  const cells = FACT_NAMES.map((name) => (facts ? csvText(facts[name] ?? "") : ""));
  return `${sampleLine(sample, CHANNELS).slice(0, -1)},${cells.join(",")}\n`;
}

const FORMULA = /^'*\s*[=+\-@]/;

/** A CSV cell, on one line, that a spreadsheet shows as text even if it looks like a formula. */
export function csvText(text: string): string {
  const line = text.replace(/\p{Cc}/gu, " ");
  const inert = FORMULA.test(line) ? `'${line}` : line;
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Undoes what `csvText` adds, in a cell whose quotes are already off. */
export function fromCsvText(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

import type { Channel, Sample } from "./channels.js";
import { CHANNEL_NAMES, CHANNELS } from "./channels.js";
import type { Log, LogFacts } from "./log.js";
import { FACT_COLUMNS } from "./log.js";

export function headerLine(channels: readonly Channel[]): string {
  return `${channels.map((channel) => CHANNELS[channel].column).join(",")}\n`;
}

/** Numbers are written unrounded, so that the line reads back as the same sample. */
export function sampleLine(sample: Sample, channels: readonly Channel[]): string {
  return `${cellsOf(sample, channels)}\n`;
}

function cellsOf(sample: Sample, channels: readonly Channel[]): string {
  let cells = csvNumber(sample[channels[0]]);
  for (let at = 1; at < channels.length; at++) cells += `,${csvNumber(sample[channels[at]])}`;
  return cells;
}

/** From "" for 0, by ".001", to ".999". */
const FRACTIONS = Array.from({ length: 1000 }, (_, thousandths) => `${thousandths / 1000}`.slice(1));

/** As `String` writes it, and several times as fast for the few decimals that sensors give. */
export function csvNumber(value: number | undefined): string {
  if (value === undefined) return "";
  const thousandths = Math.round(1000 * Math.abs(value));
  if (thousandths / 1000 !== Math.abs(value) || thousandths > 1e12) return `${value}`;
  const whole = Math.floor(thousandths / 1000);
  return (value < 0 ? "-" : "") + whole + FRACTIONS[thousandths - 1000 * whole];
}

/** A recording has every channel, its model's signals, and then its facts, which only its first row fills. */
export function recordingHeader(signals: readonly string[]): string {
  const rest = [...signals.map(csvText), ...FACT_COLUMNS.map(([, column]) => column)];
  return `${headerLine(CHANNEL_NAMES).trimEnd()},${rest}\n`;
}

export function recordingLine(sample: Sample, signals: readonly string[], facts?: LogFacts): string {
  let cells = cellsOf(sample, CHANNEL_NAMES);
  for (const signal of signals) cells += `,${csvNumber(sample.signals?.[signal])}`;
  return cells + (facts ? factCells(facts) : NO_FACTS);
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

const factCells = (facts: LogFacts) => `,${FACT_COLUMNS.map(([name]) => csvText(facts[name] ?? "")).join(",")}\n`;
const NO_FACTS = factCells({});

/** A log as the text of a recording, batch by batch. */
export async function* recordingText({ batches, facts }: Log, signals: readonly string[]): AsyncGenerator<string> {
  yield recordingHeader(signals);
  let rows = 0;
  for await (const batch of batches)
    yield batch.map((sample) => recordingLine(sample, signals, rows++ === 0 ? facts : undefined)).join("");
}

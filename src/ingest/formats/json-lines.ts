import type { Sample } from "../../drive/channels.js";
import { blankSample, CHANNEL_NAMES, CHANNELS } from "../../drive/channels.js";
import { FACT_COLUMNS } from "../../drive/log.js";
import { names } from "../lexicon/mapping.js";
import { recognise } from "../lexicon/recognise.js";
import { mapFlag, quote } from "../quote.js";
import type { Context, Format, LineReader } from "./format.js";
import { parseCell } from "./number.js";
import { isUnitPlain, ROWS_FOR_UNIT, Timekeeper } from "./timekeeper.js";

type Fields = Record<string, unknown>;

/** Early OpenXC traces put the time before each object. */
const LINE = /^\s*(?:(\d+(?:\.\d+)?):\s*)?(\{.*)$/;
/** OpenXC's message format fixes these, and so its traces state none. */
const OPENXC_UNITS: Fields = { vehicle_speed: "km/h", lateral_acceleration: "m/s2", longitudinal_acceleration: "m/s2" };

export const isJsonLines = (head: readonly string[]) => head.some((line) => LINE.test(line));

function parseLine(line: string): Fields | undefined {
  const start = line.indexOf("{");
  try {
    const fields = JSON.parse(line.slice(start, line.lastIndexOf("}") + 1));
    if (start > 0 && /\d/.test(line.slice(0, start))) fields.timestamp ??= Number.parseFloat(line);
    return fields;
  } catch {
    return undefined;
  }
}

function numberIn(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (value === null || value === undefined) return Number.NaN;
  return typeof value === "string" ? parseCell(value) : undefined;
}

/** The sample in a message with the native log's names as keys, or the reason why there is none. */
export function sampleFromMessage(message: unknown, signals: readonly string[] = []): Sample | string {
  if (typeof message !== "object" || message === null || Array.isArray(message)) return "not a JSON object";
  const sample = blankSample();
  for (const channel of CHANNEL_NAMES) {
    const { column } = CHANNELS[channel];
    const reading = numberIn((message as Fields)[column]);
    if (reading === undefined || Math.abs(reading) === Infinity) return `${column} is not a number`;
    if (!Number.isNaN(reading)) sample[channel] = reading;
  }
  for (const [key, value] of signals.length > 0 ? Object.entries(message) : []) {
    const signal = signals.find((source) => names({ source }, { name: key }));
    const reading = signal === undefined ? undefined : numberIn(value);
    if (Number.isFinite(reading)) sample.signals = { ...sample.signals, [signal as string]: reading };
  }
  return sample.time === undefined ? `no ${CHANNELS.time.column}` : sample;
}

/** An object a line: either all of a moment's readings by their names, or one reading as OpenXC writes it. */
export const jsonLinesFormat: Format = (head, context, isWhole) => {
  const objects = head.map(parseLine).filter((fields) => fields !== undefined);
  const mapping = context.chooser.mappings.find(({ channel }) => channel === "time");
  const rankOf = (name: string) => {
    const recognition = recognise({ name });
    if (mapping) return names(mapping, { name }) ? 0 : Infinity;
    return recognition?.channel === "time" ? recognition.rank : Infinity;
  };
  const [key] = objects
    .flatMap(Object.keys)
    .filter((name) => rankOf(name) < Infinity)
    .sort((a, b) => rankOf(a) - rankOf(b));
  const isOpenXc = objects.some((fields) => typeof fields.name === "string" && "value" in fields);
  const stamps = objects.flatMap(({ [key]: stamp }) => (["number", "string"].includes(typeof stamp) ? `${stamp}` : []));
  const unit = mapping?.unit ?? (isOpenXc ? "s" : key && recognise({ name: key })?.unit);
  if (!isWhole && !(key && (isUnitPlain(stamps[0] ?? "", unit) || new Set(stamps).size >= ROWS_FOR_UNIT)))
    return undefined;

  const clock = key ?? CHANNELS.time.column;
  const reader = new JsonReader(
    isOpenXc ? "openxc" : "jsonl",
    clock,
    new Timekeeper(clock, unit, stamps, context),
    context,
  );
  return { reader, from: head.findIndex((line) => LINE.test(line)) };
};

class JsonReader implements LineReader {
  private rows = 0;
  private lastTime = Number.NaN;

  constructor(
    readonly format: string,
    readonly clock: string,
    private readonly timekeeper: Timekeeper,
    private readonly context: Context,
  ) {}

  read(line: string): void {
    if (/^\s*[[\]]?\s*$/.test(line)) return;
    const fields = parseLine(line);
    const fault = fields ? this.readFields(fields) : "not a JSON object on one line";
    if (fault) this.context.skip(fault);
  }

  end(): void {
    if (this.rows === 0) return;
    if (this.format === "openxc") this.context.sample(this.context.chooser.take(this.lastTime));
    this.context.chooser.demandSpeed("key");
  }

  /** Gives what is wrong with the object, if anything. */
  private readFields(fields: Fields): string | undefined {
    const { chooser } = this.context;
    const stamp = fields[this.clock];
    const time =
      typeof stamp === "number"
        ? stamp * this.timekeeper.factor
        : typeof stamp === "string"
          ? this.timekeeper.seconds(stamp)
          : Number.NaN;
    if (!Number.isFinite(time))
      return "metadata" in fields ? undefined : `no ${quote(this.clock)}; name the time with ${mapFlag("time", "KEY")}`;

    const isReading = this.format === "openxc";
    const named = isReading ? (typeof fields.name === "string" ? { [fields.name]: fields.value } : {}) : fields;
    const found = Object.keys(named).flatMap((name) => {
      const unit = isReading && Object.hasOwn(OPENXC_UNITS, name) ? (OPENXC_UNITS[name] as string) : undefined;
      const candidate = chooser.consider({ name, unit }, name);
      return candidate ? [{ candidate, value: numberIn(named[name]) }] : [];
    });
    const bad = found.find(
      ({ candidate, value }) => value === undefined && candidate.slot >= 0 && !candidate.isPosition,
    );
    if (bad) return `${quote(bad.candidate.source.name)} is not a number`;

    const used = found.filter(({ candidate, value }) => chooser.offer(candidate, value ?? Number.NaN));
    if (!isReading || used.length > 0 || this.rows === 0) this.context.sample(chooser.take(time));
    if (this.rows++ === 0)
      for (const [fact, key] of FACT_COLUMNS)
        if (typeof fields[key] === "string") this.context.facts[fact] = fields[key];
    this.lastTime = time;
    return undefined;
  }
}

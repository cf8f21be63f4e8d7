import { CHANNELS } from "../../drive/channels.js";
import { FACT_COLUMNS } from "../../drive/log.js";
import { type Mapping, refersTo } from "../lexicon/mapping.js";
import { recognise } from "../lexicon/recognise.js";
import { mapFlag, quote } from "../quote.js";
import type { Context, Format, LineReader } from "./format.js";
import { type Fields, flattened, numberIn, sourceAt } from "./json-fields.js";
import { isUnitPlain, ROWS_FOR_UNIT, Timekeeper } from "./timekeeper.js";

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
    return flattened(fields);
  } catch {
    return undefined;
  }
}

/** The key that holds the time, if any does. */
export function timeKeyAmong(keys: readonly string[], mapping: Mapping | undefined): string | undefined {
  const rankOf = (name: string) => {
    if (mapping) return refersTo(mapping, { name }) ? 0 : Infinity;
    const recognition = recognise(sourceAt(name));
    return recognition?.channel === "time" ? recognition.rank : Infinity;
  };
  return keys.filter((name) => rankOf(name) < Infinity).sort((a, b) => rankOf(a) - rankOf(b))[0];
}

/** An object a line: either all of a moment's readings by their names, or one reading as OpenXC writes it. */
export const jsonLinesFormat: Format = (head, context, isWhole) => {
  const objects = head.map(parseLine).filter((fields) => fields !== undefined);
  const mapping = context.chooser.mappings.find(({ channel }) => channel === "time");
  const key = timeKeyAmong(objects.flatMap(Object.keys), mapping);
  const isOpenXc = objects.some((fields) => typeof fields.name === "string" && "value" in fields);
  const stamps = objects.flatMap(({ [key ?? ""]: stamp }) =>
    ["number", "string"].includes(typeof stamp) ? `${stamp}` : [],
  );
  const unit = mapping?.unit ?? (isOpenXc ? "s" : key && recognise(sourceAt(key))?.unit);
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
    const time = this.timekeeper.ofValue(fields[this.clock]);
    if (!Number.isFinite(time))
      return Object.keys(fields).some((key) => key.startsWith("metadata")) || Object.keys(fields).length === 0
        ? undefined
        : `no ${quote(this.clock)}; name the time with ${mapFlag("time", "KEY")}`;

    const isReading = this.format === "openxc";
    const named = isReading ? (typeof fields.name === "string" ? { [fields.name]: fields.value } : {}) : fields;
    const found = Object.keys(named).flatMap((name) => {
      const unit = isReading && Object.hasOwn(OPENXC_UNITS, name) ? (OPENXC_UNITS[name] as string) : undefined;
      const candidate = chooser.considerOnce(name, () => ({ ...sourceAt(name), unit }));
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

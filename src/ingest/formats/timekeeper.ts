import { CHANNELS } from "../../drive/channels.js";
import type { LogFacts } from "../../drive/log.js";
import { FormatError } from "../format-error.js";
import { factorOf } from "../lexicon/units.js";
import { mapFlag, quote } from "../quote.js";
import { withUnit } from "./cell-unit.js";
import { possibleDays } from "./dates.js";
import type { Context } from "./format.js";
import { parseCell } from "./number.js";
import { DAY, PackedClock } from "./packed-clock.js";

const HOUR = 3600;
const CLOCK =
  /(?<![\d:])(\d{1,2}):(\d\d):(\d\d)(?:[.,:](\d+))?\s*([AP]\.?M\.?(?![a-z]))?\s*(Z|(?:GMT|UTC)?[+-]\d\d:?\d\d)?/i;
/** What a spreadsheet leaves of a clock with milliseconds. */
const MINUTES = /^\s*(\d+):(\d\d(?:[.,]\d+)?)\s*$/;
/** Seconds since 1970 have been in this range from 2001 until 2096. */
const EPOCH = [1e9, 4e9];
/** Rows come 0.002 to 4 s apart, so the step between them tells its own unit. */
const STEPS = [0.002, 4.5];
/** Steps of up to this could be a slow log's seconds as well as a fast one's milliseconds. */
const AMBIGUOUS_STEP = 30;
const UNITS = ["s", "ms", "us", "ns"];
const LONGEST_STAMP = 80;

export function looksLikeTime(cell: string): boolean {
  return (
    cell.length <= LONGEST_STAMP &&
    (Number.isFinite(parseCell(cell) ?? withUnit(cell, "time")) || CLOCK.test(cell) || MINUTES.test(cell))
  );
}

/** How many rows are needed to tell the unit of a time that states none. */
export const ROWS_FOR_UNIT = 6;

/** Whether a time's unit is plain from one value. */
export function isUnitPlain(cell: string, unit: string | undefined): boolean {
  const value = parseCell(cell);
  return unit !== undefined || value === undefined || epochUnit(value) !== undefined;
}

export const epochUnit = (value: number) =>
  UNITS.find(
    (unit) =>
      value * (factorOf("time", unit) as number) >= EPOCH[0] && value * (factorOf("time", unit) as number) < EPOCH[1],
  );

/** A count of milliseconds or less since a device started can be as large as a count of seconds since 1970. */
const isUptime = (value: number, unit = "s") => value * (factorOf("time", unit) ?? 1) < EPOCH[0];

/** Turns the cells of a time column into seconds that keep rising, through midnight and changes of date. */
export class Timekeeper {
  /** Seconds for each unit of a plain number. */
  readonly factor: number;
  private date: string | undefined;
  private days: number[] = [];
  private daysPassed = 0;
  private wrapped = 0;
  private last = 0;
  private lastLocal: number | undefined;
  private lastStep = 0;
  private summerHours = 0;
  private readonly packed = new PackedClock();
  private readonly facts: LogFacts;

  /** `cells` are the first few, from which a unit that is not stated is told. */
  constructor(
    name: string,
    stated: string | undefined,
    cells: readonly string[],
    context: Pick<Context, "facts" | "remark">,
  ) {
    const numbers = cells.map((cell) => parseCell(cell) ?? Number.NaN).filter(Number.isFinite);
    const ofEpoch = isUptime(numbers[0], stated) ? undefined : epochUnit(numbers[0]);
    this.factor = factorOf("time", ofEpoch ?? stated ?? unitOfSteps(name, numbers, context)) ?? 1;
    this.facts = context.facts;
    this.packed.isPossible = numbers.length > 0 && !ofEpoch && name !== CHANNELS.time.column;
    if (ofEpoch) this.facts.started ??= new Date(1000 * numbers[0] * this.factor).toISOString();
  }

  /** NaN for a cell that is no time. */
  seconds(cell: string): number {
    if (cell.length > LONGEST_STAMP) return Number.NaN;
    if (!cell.includes(":")) return this.byNumber(cell);
    const clock = CLOCK.exec(cell);
    if (clock) return this.byClock(cell, clock);
    const minutes = MINUTES.exec(cell);
    return minutes ? this.unwrap(60 * Number(minutes[1]) + (parseCell(minutes[2]) as number), HOUR) : Number.NaN;
  }

  /** Of a JSON value. */
  ofValue(value: unknown): number {
    if (typeof value === "number") return this.ofNumber(value);
    return typeof value === "string" ? this.seconds(value) : Number.NaN;
  }

  ofNumber(number: number): number {
    return this.packed.seconds(number * this.factor);
  }

  /** Whether a plain number needs no more than its `factor`. */
  get isCount(): boolean {
    return !this.packed.isPossible;
  }

  /** Keeps a clock that starts again after `period` seconds rising. */
  unwrap(seconds: number, period: number): number {
    if (this.last - seconds > period / 2) this.wrapped += period;
    else if (seconds - this.last > period / 2 && this.wrapped > 0) this.wrapped -= period;
    this.last = seconds;
    return seconds + this.wrapped;
  }

  private byNumber(cell: string): number {
    const number = parseCell(cell);
    return number === undefined ? (withUnit(cell, "time") ?? Number.NaN) : this.ofNumber(number);
  }

  /** A local clock that leaps by an hour between two rows has changed to or from summer time. */
  private withoutSummerTime(seconds: number): number {
    const step = seconds - (this.lastLocal ?? seconds);
    const hours = Math.sign(step);
    if (Math.abs(step - hours * HOUR - this.lastStep) <= Math.max(2, this.lastStep)) this.summerHours += hours;
    else if (step > 0) this.lastStep = Math.min(step, 60);
    this.lastLocal = seconds;
    return seconds - HOUR * this.summerHours;
  }

  private byClock(cell: string, match: RegExpExecArray): number {
    const [whole, hours, minutes, seconds, fraction = "0", half, zone] = match;
    const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
    const ofDay = HOUR * hour + 60 * Number(minutes) + Number(`${seconds}.${fraction}`);
    const date = `${cell.slice(0, match.index)} ${cell.slice(match.index + whole.length)}`;
    if (date !== this.date) this.turnDate(date, ofDay, zone);
    const time = this.days.length > 0 ? DAY * this.daysPassed + ofDay - offsetOf(zone) : this.unwrap(ofDay, DAY);
    return zone ? time : this.withoutSummerTime(time);
  }

  private turnDate(date: string, ofDay: number, zone: string | undefined): void {
    const days = possibleDays(date);
    if (this.date === undefined && days.length === 1) {
      const local = new Date(1000 * (DAY * days[0] + ofDay - offsetOf(zone))).toISOString();
      this.facts.started ??= zone ? local : local.slice(0, -1);
    }
    // Whichever way round 01/02 is meant, a log goes on to the nearest day that it can.
    const steps = days.flatMap((day) => this.days.map((before) => day - before));
    if (steps.length > 0)
      this.daysPassed += steps.reduce((least, step) => (Math.abs(step) < Math.abs(least) ? step : least));
    if (days.length > 0) this.days = days;
    this.date = date;
  }
}

function offsetOf(zone = ""): number {
  const [, sign, hours, minutes] = /([+-])(\d\d):?(\d\d)/.exec(zone) ?? [];
  return sign ? Number(`${sign}1`) * (HOUR * Number(hours) + 60 * Number(minutes)) : 0;
}

function unitOfSteps(name: string, numbers: number[], context: Pick<Context, "remark">): string {
  const steps = numbers
    .slice(1)
    .map((value, at) => value - numbers[at])
    .filter((step) => step > 0)
    .sort((a, b) => a - b);
  if (steps.length === 0) return "s";
  const step = steps[steps.length >> 1];
  const unit = UNITS.find(
    (own) =>
      step * (factorOf("time", own) as number) >= STEPS[0] && step * (factorOf("time", own) as number) <= STEPS[1],
  );
  if (unit === undefined || (unit === "ms" && step <= AMBIGUOUS_STEP)) {
    throw new FormatError(
      `${quote(name)} goes up in steps of ${step}, and has no unit. Give one, as in ${mapFlag("time", name, "ms")}`,
    );
  }
  if (unit !== "s")
    context.remark(
      `${quote(name)} has no unit, and by its steps is taken as ${unit}. If that is wrong, add ${mapFlag("time", name, "s")}`,
    );
  return unit;
}

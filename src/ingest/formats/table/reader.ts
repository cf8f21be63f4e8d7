import { FACT_COLUMNS } from "../../../drive/log.js";
import { fromCsvText } from "../../../drive/native-log.js";
import type { Candidate } from "../../lexicon/candidate.js";
import { ODD } from "../../lines.js";
import { quote } from "../../quote.js";
import { withUnit } from "../cell-unit.js";
import { filledWidth, isComment, splitCells } from "../cells.js";
import type { Context, LineReader } from "../format.js";
import { parseCell } from "../number.js";
import { PlainRow, SKIPPED, TEXT } from "../plain-row.js";
import { looksLikeTime, Timekeeper } from "../timekeeper.js";
import { Interleaver } from "./interleaver.js";
import { describeColumns, type Layout } from "./layout.js";
import { RowJoiner } from "./rows.js";

const MOST_REMEMBERED = 5000;

/** Reads the rows of any table, once its layout is known. */
export class TableReader implements LineReader {
  clock = "";
  /** Turns a time cell into seconds, where the format has a notation of its own. */
  readTime: ((cell: string, timekeeper: Timekeeper) => number) | undefined;
  private timekeeper!: Timekeeper;
  private timeColumn = 0;
  /** Only where signals have times of their own. */
  private interleaver: Interleaver | undefined;
  /** By column. */
  private candidates: (Candidate | undefined)[] = [];
  private used: number[] = [];
  private values = new Float64Array(0);
  private plain: PlainRow | undefined;
  /** Where each row is one reading: what its name has meant so far. */
  private readonly readings = new Map<string, { unit: string | undefined; candidate: Candidate | undefined }>();
  private rows = 0;
  private lastTime = Number.NaN;
  private readonly preamble: Set<string>;
  private readonly joiner: RowJoiner;

  constructor(
    readonly format: string,
    private layout: Layout,
    private readonly context: Context,
    preamble: readonly string[],
  ) {
    this.preamble = new Set(preamble);
    this.joiner = new RowJoiner(layout.separator, (line) => this.isRow(line), context);
    this.adopt(layout);
    if (!layout.long) context.chooser.demandSpeed("column");
  }

  /** `stamps` are the first few cells of the time column. */
  setClock(stamps: readonly string[]): void {
    const [{ name, unit }] = this.layout.times;
    this.clock = name;
    this.timekeeper = new Timekeeper(name, unit ?? (this.interleaver ? "s" : undefined), stamps, this.context);
  }

  read(text: string, cut: boolean): void {
    if (!this.joiner.isWaiting && (text === "" || isComment(text))) return;
    const line = this.joiner.add(text, cut);
    if (line === undefined) return;
    const cells = splitCells(line, this.layout.separator);
    if (filledWidth(cells) === 0) return;
    const fault = this.readCells(cells, cut);
    if (fault === undefined || this.preamble.has(line) || this.adoptHeader(cells)) return;
    this.context.skip(fault);
  }

  readPlain(bytes: Uint8Array, start: number): number {
    const { plain } = this;
    if (plain === undefined || this.joiner.isWaiting) return ODD;
    const next = plain.read(bytes, start);
    if (next === ODD || !Number.isFinite(plain.values[this.timeColumn])) return ODD;
    const { long } = this.layout;
    const time = plain.values[this.timeColumn];
    if (long) this.readReading(time, plain.texts[long.name], plain.values[long.value], plain.texts[long.unit]);
    else this.emit(time, this.used, plain.values);
    return next;
  }

  end(): void {
    this.interleaver?.emitUntil(Infinity);
    if (!this.layout.long) return;
    if (this.rows > 0) this.context.sample(this.context.chooser.take(this.lastTime));
    this.context.chooser.demandSpeed("name");
  }

  private adopt(layout: Layout): void {
    const { columns, times, long } = layout;
    this.interleaver?.emitUntil(Infinity);
    const copies = (name: string, before: number) =>
      columns.filter((other) => other.name === name && other.column < before).length;
    this.layout = layout;
    this.timeColumn = times[0]?.column ?? 0;
    this.candidates = columns.map((source) =>
      long || source.name === ""
        ? undefined
        : this.context.chooser.consider(source, `${source.name}\n${copies(source.name, source.column)}`),
    );
    this.context.chooser.keepOnly(this.candidates);
    // The best source of each channel goes first, so that no other one seems to lead for half a row.
    const rankOf = (column: number) => this.candidates[column]?.recognition.rank ?? 0;
    this.used = columns
      .flatMap(({ column }) => (this.candidates[column] ? [column] : []))
      .sort((a, b) => rankOf(a) - rankOf(b));
    this.values = new Float64Array(columns.length);

    const own = times
      .filter(({ name }) => name === times[0].name)
      .map(({ column }) => column)
      .sort((a, b) => a - b);
    const timeOf = (column: number) => own.findLast((time) => time < column) ?? own[0];
    const groups = own.map((time) => ({ time, columns: this.used.filter((column) => timeOf(column) === time) }));
    // The first time column counts even if it serves nothing of use, as times are told from it.
    const needed = groups.filter(({ columns }, at) => at === 0 || columns.length > 0);
    this.interleaver = own.length > 1 ? new Interleaver(needed, (...row) => this.emitGroup(...row)) : undefined;
    this.plain = undefined;
  }

  /** An app that is restarted writes its header again, and may have been given other columns meanwhile. */
  private adoptHeader(cells: string[]): boolean {
    const time = this.layout.columns[this.timeColumn].name;
    if (!cells.some((cell) => cell.trim() === time)) return false;
    const layout = describeColumns([cells], this.layout.separator, this.context.chooser.mappings);
    this.adopt({ ...layout, times: layout.times.filter(({ name }) => name === time) });
    return true;
  }

  private isRow(line: string): boolean {
    const cells = splitCells(line, this.layout.separator);
    return cells.length > 1 && looksLikeTime(cells[this.timeColumn] ?? "");
  }

  private plainRow(): PlainRow | undefined {
    const { long, separator, columns } = this.layout;
    if (this.interleaver || separator === " " || !this.timekeeper.isCount) return undefined;
    const scales = Float64Array.from(columns, (_, column) => (this.candidates[column] ? 1 : SKIPPED));
    if (long) [scales[long.name], scales[long.value], scales[long.unit]] = [TEXT, 1, TEXT];
    scales[this.timeColumn] = this.timekeeper.factor;
    return new PlainRow(separator, scales, (cell, column) =>
      column === this.timeColumn ? this.timeIn(cell) : parseCell(cell),
    );
  }

  /** Gives what is wrong with the row, if anything. */
  private readCells(cells: string[], cut: boolean): string | undefined {
    const { columns, long } = this.layout;
    // The clock must see every row that the plain way has shown it, even one that is then refused.
    const times = (this.interleaver?.groups ?? [{ time: this.timeColumn }]).map(({ time }) => this.timeIn(cells[time]));
    const time = times.find(Number.isFinite) ?? Number.NaN;
    const wrongWidth =
      filledWidth(cells) > columns.length || (cut && cells.length < filledWidth(columns.map(({ name }) => name)));
    if (wrongWidth) return `${cells.length} cells under a header of ${columns.length}`;
    if (!Number.isFinite(time))
      return `${columns[this.timeColumn].name} is ${quote(cells[this.timeColumn] ?? "")}, not a time`;
    if (long) {
      this.readReading(
        time,
        cells[long.name] ?? "",
        parseCell(cells[long.value] ?? "") ?? Number.NaN,
        cells[long.unit],
      );
      this.plain ??= this.plainRow();
      return undefined;
    }

    for (const column of this.used) {
      const candidate = this.candidates[column] as Candidate;
      const value = parseCell(cells[column] ?? "") ?? valueWithUnit(cells[column], candidate);
      this.values[column] = value ?? Number.NaN;
      if (value !== undefined) continue;
      // Text in a column that nothing depends on must not cost the row.
      const { chosen } = this.context.chooser;
      const isNeeded =
        chosen[candidate.slot] === candidate || (candidate.recognition.channel === "speed" && !chosen[candidate.slot]);
      if (isNeeded && !candidate.isPosition) return `${columns[column].name} is ${quote(cells[column])}, not a number`;
      this.context.chooser.distrust(candidate, cells[column]);
    }
    if (this.rows === 0) this.readFacts(cells);
    if (this.interleaver) this.interleaver.add(times, this.values);
    else this.emit(time, this.used, this.values);
    this.plain ??= this.plainRow();
    return undefined;
  }

  private timeIn(cell = ""): number {
    return this.readTime ? this.readTime(cell, this.timekeeper) : this.timekeeper.seconds(cell);
  }

  private readFacts(cells: readonly string[]): void {
    for (const [fact, column] of FACT_COLUMNS) {
      const cell = cells[this.layout.columns.findIndex(({ name }) => name.toLowerCase() === column)];
      if (cell) this.context.facts[fact] = fromCsvText(cell);
    }
  }

  private readReading(time: number, name: string, value: number, unit: string | undefined): void {
    const { chooser } = this.context;
    let known = this.readings.get(name);
    if (!known || known.unit !== unit) {
      known = { unit, candidate: chooser.consider({ name: name.trim(), unit }) };
      if (this.readings.size < MOST_REMEMBERED) this.readings.set(name, known);
    }
    const { candidate } = known;
    const isUsed = candidate !== undefined && chooser.offer(candidate, value);
    // The first row counts even if it holds nothing of use, as times are told from it.
    if (isUsed || this.rows === 0) this.context.sample(chooser.take(time));
    this.rows++;
    this.lastTime = time;
  }

  private emitGroup(time: number, columns: readonly number[], values: Float64Array): void {
    if (columns.length > 0 || this.rows === 0) this.emit(time, columns, values);
  }

  private emit(time: number, columns: readonly number[], values: Float64Array): void {
    const { chooser } = this.context;
    for (let at = 0; at < columns.length; at++)
      chooser.offer(this.candidates[columns[at]] as Candidate, values[columns[at]]);
    this.context.sample(chooser.take(time));
    this.rows++;
  }
}

/** A cell that has a unit of its own, in that of its column. */
function valueWithUnit(cell: string, { recognition, factor }: Candidate): number | undefined {
  const value = recognition.channel && withUnit(cell, recognition.channel);
  return value && value / factor;
}

import type { Sample } from "../drive/channels.js";
import type { LogFacts } from "../drive/log.js";
import { MODEL_FORMAT } from "../model/model.js";
import { Completer } from "./completer.js";
import { FormatError } from "./format-error.js";
import { canFormat, isCan } from "./formats/can/can.js";
import type { Dbc } from "./formats/can/dbc.js";
import type { Context, Format, LineReader, Reader } from "./formats/format.js";
import { GpxReader, isXml } from "./formats/gpx.js";
import { isJsonLines, jsonLinesFormat } from "./formats/json-lines.js";
import { isNmea, nmeaFormat } from "./formats/nmea.js";
import { tableFormat } from "./formats/table/table.js";
import { isVbo, vboFormat } from "./formats/vbo.js";
import type { Part, RawSample } from "./lexicon/chooser.js";
import { Chooser, SPEED_SLOT } from "./lexicon/chooser.js";
import type { Mapping } from "./lexicon/mapping.js";
import { SpeedUnitFinder } from "./lexicon/speed-unit.js";
import { LineSplitter, ODD } from "./lines.js";

/** Each format with its sign. The first whose sign shows is the one; a table has none, and so comes last. */
const FORMATS: readonly (readonly [(head: readonly string[]) => boolean, Format])[] = [
  [isCan, canFormat],
  [isVbo, vboFormat],
  [isNmea, nmeaFormat],
  [isJsonLines, jsonLinesFormat],
  [() => true, tableFormat],
];

/** The data must begin within this many lines and characters. Only a VBO's sections need more than a few. */
const LONGEST_PREAMBLE = { lines: 150, vboLines: 5000, characters: 2 ** 22 };

/** So many characters tell XML from lines of text. */
const OPENING = 5;

export interface ParseOptions {
  mappings?: readonly Mapping[];
  /** Further columns or signals to read, by name, for a model that has them among its features. */
  signals?: readonly string[];
  dbc?: Dbc;
  /** The CAN bus to listen to. By default each message is taken from the first bus that has it. */
  bus?: string;
  /** Hears of whatever was odd about the log but did not stop the reading. */
  onRemark?: (remark: string) => void;
}

export interface SkippedRows {
  count: number;
  firstLine: number;
  firstReason: string;
}

/** Turns a log's bytes into samples: append bytes, take samples. It does no I/O, and tells the format by content. */
export class LogParser {
  readonly chooser: Chooser;
  skipped: SkippedRows | undefined;
  private readonly context: Context;
  /** Where this is one `part` of several files, it is left to whoever joins them. */
  readonly completer: Completer;
  private opening = { bytes: [] as Uint8Array[], decoder: new TextDecoder(), text: "" };
  private gpx: GpxReader | undefined;
  private lineReader: LineReader | undefined;
  private readonly lines = new LineSplitter({
    read: (line, number, isLast) => this.readLine(line, number, isLast),
    readPlain: (bytes, start) => this.lineReader?.readPlain?.(bytes, start) ?? ODD,
  });
  private head: string[] = [];
  private lineNumber = 0;
  private rows = 0;
  private hasSpeed = false;
  /** Steps forward in time, less steps back. */
  private progress = 0;
  private lastTime = Number.NaN;
  private batch: Sample[] = [];
  private unitFinder: SpeedUnitFinder | undefined;

  /** `source` names the log in errors and remarks. */
  constructor(
    private readonly source: string,
    { mappings = [], signals, dbc, bus, onRemark }: ParseOptions = {},
    readonly facts: LogFacts = {},
    private readonly part?: Part,
  ) {
    const remark = (text: string) => onRemark?.(`${source}: ${text}`);
    this.chooser = new Chooser(mappings, signals, part);
    this.completer = new Completer(this.chooser);
    this.context = {
      chooser: this.chooser,
      facts: this.facts,
      dbc,
      bus,
      remark,
      sample: (sample) => {
        this.rows++;
        if (sample.time > this.lastTime) this.progress++;
        else if (sample.time < this.lastTime) this.progress--;
        this.lastTime = sample.time;
        this.hasSpeed ||= sample.speed !== undefined || sample.latitude !== undefined;
        this.pass(sample);
      },
      skip: (reason, linesAgo = 0) => {
        this.skipped ??= { count: 0, firstLine: this.line - linesAgo, firstReason: reason };
        this.skipped.count++;
      },
    };
  }

  get reader(): Reader | undefined {
    return this.gpx ?? this.lineReader;
  }

  private get line(): number {
    return this.gpx?.line ?? this.lineNumber;
  }

  push(bytes: Uint8Array): Sample[] {
    return this.collect(() => (this.opening.text.length < OPENING ? this.open(bytes) : this.feed(bytes)));
  }

  /** Gives the last samples, and refuses a log that held nothing to judge. */
  end(): Sample[] {
    return this.collect(() => {
      for (const bytes of this.opening.bytes) this.feed(bytes);
      if (!this.gpx) this.lines.end();
      const { skipped } = this;
      if (skipped && skipped.count > Math.max(this.rows, this.lineNumber / 2 - 2)) {
        throw new FormatError(`${skipped.firstReason}; ${skipped.count} rows are unreadable`, skipped.firstLine);
      }
      this.lineNumber = 0;
      this.reader?.end?.();
      if (this.rows === 0) throw new FormatError("there are no rows of data");
      if (!this.hasSpeed && this.chooser.needsSpeed) throw new FormatError("no row has a speed or a position");
      if (this.progress < -1) throw new FormatError("its times run backwards. Sort it with the oldest row first");
      for (const sample of this.unitFinder?.end() ?? []) this.give(sample);
      for (const text of this.chooser.remarksOnDoubts()) this.context.remark(text);
      if (!skipped) return;
      const { count, firstLine, firstReason } = skipped;
      this.context.remark(
        `skipped ${count} bad ${count === 1 ? "row" : "rows"}, first at line ${firstLine}: ${firstReason}`,
      );
    });
  }

  private open(bytes: Uint8Array): void {
    const { opening } = this;
    opening.text = (opening.text + opening.decoder.decode(bytes, { stream: true })).trimStart();
    opening.bytes.push(Uint8Array.from(bytes));
    if (opening.text.length < OPENING && opening.text.startsWith("<")) return;
    if (isXml(opening.text)) this.gpx = new GpxReader(this.context);
    for (const held of opening.bytes.splice(0)) this.feed(held);
  }

  private feed(bytes: Uint8Array): void {
    (this.gpx ?? this.lines).push(bytes);
  }

  private give(raw: RawSample): void {
    const sample = this.part ? raw : this.completer.complete(raw);
    if (sample) this.batch.push(sample);
  }

  /** A speed of 0 is the same in any unit. From the first other one, samples wait until its unit is known. */
  private pass(sample: Sample): void {
    const speed = this.chooser.chosen[SPEED_SLOT];
    if (speed?.needsUnit && sample.speed)
      this.unitFinder ??= new SpeedUnitFinder(speed, this.chooser, this.context.remark);
    if (!this.unitFinder) {
      this.give(sample);
      return;
    }
    const settled = this.unitFinder.add(sample);
    if (!settled) return;
    for (const held of settled) this.give(held);
    this.unitFinder = undefined;
  }

  private collect(work: () => void): Sample[] {
    this.batch = [];
    try {
      work();
    } catch (error) {
      throw error instanceof FormatError ? error.placedIn(this.source, this.line) : error;
    }
    return this.batch;
  }

  private readLine(line: string, number: number, isLast: boolean): void {
    this.lineNumber = number;
    if (this.lineReader) this.lineReader.read(line, isLast);
    else this.findFormat(line, isLast);
  }

  private findFormat(line: string, isLast: boolean): void {
    const { head } = this;
    // A receiver may mix binary messages with its sentences.
    if (line.includes("\0") && !isNmea([line]))
      throw new FormatError("this is not UTF-8 text. Export the log as CSV in UTF-8", 0);
    if (line.includes(`"${MODEL_FORMAT}"`))
      throw new FormatError("this is a model, not a log. Name a model with --model", 0);
    head.push(line);
    const [, format] = FORMATS.find(([shows]) => shows(head)) as (typeof FORMATS)[number];
    const isFull =
      head.length >= (format === vboFormat ? LONGEST_PREAMBLE.vboLines : LONGEST_PREAMBLE.lines) ||
      head.reduce((sum, { length }) => sum + length, 0) > LONGEST_PREAMBLE.characters;
    const found = format(head, this.context, isLast || isFull);
    if (!found) {
      if (!isLast && !isFull) return;
      const isBlank = head.every((own) => own.trim() === "");
      throw new FormatError(
        isBlank ? "it is empty" : "no table with a time and a speed, nor any other known log, starts here",
        isBlank ? 0 : 1,
      );
    }
    this.lineReader = found.reader;
    this.head = [];
    for (let at = found.from; at < head.length; at++) this.readLine(head[at], at + 1, isLast && at === head.length - 1);
  }
}

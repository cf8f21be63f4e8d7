import { FormatError, NeedsFlagError } from "../../format-error.js";
import { SPEED_SLOT } from "../../lexicon/chooser.js";
import { likeliestFirst } from "../../lexicon/doubts.js";
import { mapFlag, quote, quoteSome } from "../../quote.js";
import type { Context, Format, LineReader } from "../format.js";
import { Contest } from "./contest.js";
import type { Dbc } from "./dbc.js";
import { BROKEN, type CanFrame, type FrameSyntax, findFrameSyntax } from "./frames.js";
import { type Tap, Taps } from "./taps.js";

const UNTIMED_CANDUMP = /^\s*(\([^)]*\)\s+)?\S+\s+[\dA-F]{3,8}\s+\[\d+\]/i;
const LONGEST_FRAME = 64;
/** The first frames wait for this many seconds, or this many frames, while the signals show what they are. */
const TRIAL = { seconds: 1.5, frames: 20_000 };
/** The choice is looked at again after this many seconds. */
const REVIEW_SECONDS = 0.25;

export const isCan = (head: readonly string[]) =>
  findFrameSyntax(head) !== undefined || head.some((line) => UNTIMED_CANDUMP.test(line));

/** CAN frames in any of their spellings, decoded by a DBC file. */
export const canFormat: Format = (head, context) => {
  const syntax = findFrameSyntax(head, context.dbc);
  if (!syntax) throw new NeedsFlagError("these CAN frames have no times in seconds. Record them with candump -L");
  if (!context.dbc) throw new NeedsFlagError("these are CAN frames. Name the car's DBC file with --dbc");
  return { reader: new CanReader(syntax, context.dbc, context), from: syntax.from };
};

class CanReader implements LineReader {
  readonly format: string;
  readonly clock = "the frames' times";
  private readonly contest: Contest;
  private readonly taps: Taps;
  private readonly frame: CanFrame = { time: 0, bus: "", bytes: new Uint8Array(LONGEST_FRAME), length: 0 };
  /** Of the frame in hand, by its tap's signals. */
  private readonly readings: number[] = [];
  private held: { time: number; tap: Tap; readings: number[] }[] | undefined = [];
  private reviewedAt = Number.NaN;
  private lastLine: string | undefined;

  constructor(
    private readonly syntax: FrameSyntax,
    dbc: Dbc,
    private readonly context: Context,
  ) {
    this.format = syntax.name;
    this.contest = new Contest(context.chooser);
    this.taps = new Taps(dbc, context.chooser, this.contest, context.bus);
    context.chooser.demandSpeed("signal");
  }

  read(line: string, cut: boolean): void {
    const { frame, context, syntax } = this;
    const id = syntax.idOf(line);
    if (id === BROKEN && !cut) context.skip("not a CAN frame");
    if (id < 0) return;
    const tap = this.taps.find(id);
    const isFirst = this.lastLine === undefined;
    this.lastLine = line;
    if (!tap && !isFirst) return;
    if (!syntax.fill(line, frame) || !Number.isFinite(frame.time)) {
      context.skip("not a whole CAN frame");
      return;
    }
    if (isFirst) this.begin(frame.time);
    if (tap && this.isOnItsBus(tap)) this.decode(tap);
  }

  end(): void {
    const { frame, context, contest, lastLine } = this;
    const { chooser } = context;
    if (lastLine === undefined) throw new FormatError("no line is a CAN frame with a number for its id", 0);
    this.endTrial(frame.time);
    if (this.syntax.fill(lastLine, frame) && Number.isFinite(frame.time)) context.sample(chooser.take(frame.time));
    chooser.doubts.push(...contest.doubts());
    if (
      chooser.chosen[SPEED_SLOT]?.samples ||
      (chooser.hasPositions && contest.of("latitude").some((own) => own.changes))
    )
      return;
    const moving = likeliestFirst(chooser.doubts, "speed");
    if (moving.length > 0) throw chooser.ambiguous(moving.map(({ source }) => source));
    const where = context.bus === undefined ? "" : ` on bus ${quote(context.bus)}`;
    const tried = contest
      .of("speed")
      .toSorted((a, b) => a.rank - b.rank)
      .map(({ source }) => source.name);
    throw new FormatError(
      `no frame${where} holds a speed (${quoteSome(tried, 3)}). Check the DBC file, or use ${mapFlag("speed", "MESSAGE.SIGNAL")}`,
      0,
    );
  }

  /** The first frame counts even if it holds nothing of use, as times are told from it. */
  private begin(time: number): void {
    const { context } = this;
    context.sample(context.chooser.take(time));
    if (time > 1e9 && time < 4e9) context.facts.started ??= new Date(1000 * time).toISOString();
  }

  private isOnItsBus(tap: Tap): boolean {
    const { length, bus } = this.frame;
    const fitsExactly = length === tap.message.length;
    if (tap.bus === undefined || (fitsExactly && !tap.fitsExactly)) Object.assign(tap, { bus, fitsExactly });
    return bus === tap.bus;
  }

  private decode(tap: Tap): void {
    const { readings, held, contest } = this;
    const { time, bytes, length } = this.frame;
    for (let at = 0; at < tap.signals.length; at++) {
      readings[at] = tap.signals[at].decode(bytes, length);
      tap.signals[at].contender?.hear(time, readings[at]);
    }
    if (!(Math.abs(time - this.reviewedAt) < REVIEW_SECONDS)) {
      this.reviewedAt = time;
      contest.compare(time);
      if (!held) contest.choose(time);
    }
    if (!held) this.offer(time, tap, readings);
    else if (
      held.push({ time, tap, readings: readings.slice() }) > TRIAL.frames ||
      Math.abs(time - held[0].time) >= TRIAL.seconds
    )
      this.endTrial(time);
  }

  private endTrial(now: number): void {
    const { held } = this;
    if (!held) return;
    this.held = undefined;
    this.contest.choose(now);
    for (const { time, tap, readings } of held) this.offer(time, tap, readings);
  }

  private offer(time: number, tap: Tap, readings: readonly number[]): void {
    const { chooser } = this.context;
    let isUsed = false;
    for (let at = 0; at < tap.signals.length; at++) {
      const { candidate } = tap.signals[at];
      if (!candidate) continue;
      const isLeadingWheel =
        tap.wheels.length > 1 && candidate === chooser.chosen[SPEED_SLOT] && tap.wheels.includes(at);
      if (chooser.offer(candidate, isLeadingWheel ? meanOfWheels(tap, readings, readings[at]) : readings[at]))
        isUsed = true;
    }
    if (isUsed) this.context.sample(chooser.take(time));
  }
}

/** The outer wheels run faster through a bend. One that has never moved, or that others contradict, is left out. */
function meanOfWheels({ wheels, signals }: Tap, readings: readonly number[], leading: number): number {
  let sum = 0;
  let count = 0;
  for (const at of wheels) {
    const { contender } = signals[at];
    if (!contender || contender.changes === 0 || contender.support < 0 || Number.isNaN(readings[at])) continue;
    sum += readings[at];
    count++;
  }
  return count > 1 ? sum / count : leading;
}

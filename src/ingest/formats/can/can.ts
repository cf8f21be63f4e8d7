import { FormatError, NeedsFlagError } from "../../format-error.js";
import type { Candidate } from "../../lexicon/candidate.js";
import type { Chooser } from "../../lexicon/chooser.js";
import { mapFlag, quote, quoteSome } from "../../quote.js";
import type { Context, Format, LineReader } from "../format.js";
import type { Dbc, Message, Signal } from "./dbc.js";
import { type Decoder, decoderFor } from "./decoder.js";
import { BROKEN, type CanFrame, type FrameSyntax, findFrameSyntax } from "./frames.js";

/** A message that holds something of use. */
interface Tap {
  message: Message;
  signals: { candidate: Candidate; decode: Decoder }[];
  /** One id may mean different things on two buses, so a message is taken from one only. */
  bus: string | undefined;
  fitsExactly: boolean;
}

const UNTIMED_CANDUMP = /^\s*(\([^)]*\)\s+)?\S+\s+[\dA-F]{3,8}\s+\[\d+\]/i;
const LONGEST_FRAME = 64;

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
  private readonly taps = new Map<number, Tap>();
  private readonly frame: CanFrame = { time: 0, bus: "", bytes: new Uint8Array(LONGEST_FRAME), length: 0 };
  private lastLine: string | undefined;

  constructor(
    private readonly syntax: FrameSyntax,
    dbc: Dbc,
    private readonly context: Context,
  ) {
    this.format = syntax.name;
    for (const [id, message] of dbc) {
      const signals = message.signals.flatMap((signal) => tapSignal(message, signal, context.chooser) ?? []);
      if (signals.length > 0)
        this.taps.set(id, { message, signals, bus: context.bus, fitsExactly: context.bus !== undefined });
    }
    context.chooser.demandSpeed("signal");
  }

  read(line: string, cut: boolean): void {
    const { frame, context, syntax } = this;
    const id = syntax.idOf(line);
    if (id === BROKEN && !cut) context.skip("not a CAN frame");
    if (id < 0) return;
    const tap = this.taps.get(id);
    const isFirst = this.lastLine === undefined;
    this.lastLine = line;
    if (!tap && !isFirst) return;
    if (!syntax.fill(line, frame) || !Number.isFinite(frame.time)) {
      context.skip("not a whole CAN frame");
      return;
    }
    // The first frame counts even if it holds nothing of use, as times are told from it.
    if ((tap && this.decode(tap)) || isFirst) context.sample(context.chooser.take(frame.time));
    if (isFirst && frame.time > 1e9 && frame.time < 4e9)
      context.facts.started ??= new Date(1000 * frame.time).toISOString();
  }

  end(): void {
    const { frame, context, lastLine } = this;
    if (lastLine === undefined) throw new FormatError("no line is a CAN frame with a number for its id", 0);
    if (this.syntax.fill(lastLine, frame) && Number.isFinite(frame.time))
      context.sample(context.chooser.take(frame.time));
    const speeds = context.chooser.candidates.filter(({ recognition }) => recognition.channel === "speed");
    if (speeds.some(({ samples }) => samples > 0)) return;
    const where = context.bus === undefined ? "" : ` on bus ${quote(context.bus)}`;
    const tried = quoteSome(
      speeds.map(({ source }) => source.name),
      3,
    );
    throw new FormatError(
      `no frame${where} holds a speed (${tried}). Check the DBC file, or use ${mapFlag("speed", "MESSAGE.SIGNAL")}`,
      0,
    );
  }

  private decode(tap: Tap): boolean {
    const { bytes, length, bus } = this.frame;
    const fitsExactly = length === tap.message.length;
    if (tap.bus === undefined || (fitsExactly && !tap.fitsExactly)) Object.assign(tap, { bus, fitsExactly });
    if (bus !== tap.bus) return false;
    let isUsed = false;
    for (const { candidate, decode } of tap.signals)
      if (this.context.chooser.offer(candidate, decode(bytes, length))) isUsed = true;
    return isUsed;
  }
}

const simplify = (name: string) => name.toLowerCase().replace(/[^a-z]/g, "");

function tapSignal(message: Message, signal: Signal, chooser: Chooser) {
  const name = `${message.name}.${signal.name}`;
  // A user may name a sum, as "SAS.COARSE+FRACTION".
  const sum = chooser.mappings
    .map(({ source }) => source)
    .find((source) => source.startsWith(`${name}+`) || source.startsWith(`${signal.name}+`));
  const isNamed =
    chooser.mappings.some(({ source }) => source === name) || chooser.signalFor({ name, key: signal.name });
  if (signal.length === 1 && !isNamed) return undefined;
  const unit = signal.unit || (signal.max === 1 ? "fraction" : undefined);
  const candidate = chooser.consider({ name: sum ?? name, key: signal.name, unit, origin: "can" });
  if (!candidate) return undefined;

  const parts = [signal, ...(sum?.split("+").slice(1) ?? []).map((part) => signalNamed(message, part))].map((part) =>
    decoderFor(message, part),
  );
  const signs = ["sign", "vz", "vorzeichen"].flatMap((word) => [
    simplify(signal.name) + word,
    word + simplify(signal.name),
  ]);
  const signBit =
    signal.kind === "unsigned" &&
    message.signals.find((other) => other.length === 1 && signs.includes(simplify(other.name)));
  if (parts.length === 1 && !signBit) return { candidate, decode: parts[0] };
  const isNegative = signBit ? decoderFor(message, signBit) : () => 0;
  const decode: Decoder = (bytes, length) =>
    parts.reduce((total, part) => total + part(bytes, length), 0) * (isNegative(bytes, length) ? -1 : 1);
  return { candidate, decode };
}

function signalNamed(message: Message, name: string): Signal {
  const signal = message.signals.find((own) => own.name === name || `${message.name}.${own.name}` === name);
  if (signal) return signal;
  throw new FormatError(`the message ${message.name} has no signal ${quote(name)}`);
}

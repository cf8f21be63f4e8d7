import { InputError } from "../../../drive/input-error.js";
import { quote } from "../../quote.js";
import { EXTENDED } from "./ids.js";
import { pgnOfMessage } from "./j1939.js";

export interface Signal {
  name: string;
  start: number;
  length: number;
  bigEndian: boolean;
  kind: "unsigned" | "signed" | "float";
  factor: number;
  offset: number;
  max: number;
  unit: string;
  isMultiplexor: boolean;
  /** Raw values that stand for a fault, and are no reading. */
  faultCodes: number[];
  /** It is in a frame only if this multiplexor has a value in one of these ranges. Without a name, the message's own. */
  when?: { multiplexor?: string; ranges: [number, number][] };
}

export interface Message {
  name: string;
  length: number;
  signals: Signal[];
  /** Of a J1939 message. */
  pgn: number | undefined;
}

/** A DBC file's messages, by id. */
export type Dbc = Map<number, Message>;

const MESSAGE = /^BO_\s+(\d+)\s+([^\s:]+)\s*:\s*(\d+)/;
const SIGNAL =
  /^SG_\s+([^\s:]+)\s*(?:m(\d+))?(M|m)?\s*:\s*(\d+)\s*\|\s*(\d+)\s*@\s*([01])\s*([+-])\s*\(([^,]+),([^)]+)\)\s*\[[^|\]]*\|([^\]]*)\]\s*"([^"]*)"/;
const FLOAT = /^SIG_VALTYPE_\s+(\d+)\s+([^\s:]+)\s*:?\s*[12]/;
const MULTIPLEXED = /^SG_MUL_VAL_\s+(\d+)\s+(\S+)\s+(\S+)\s+([\d\s,-]+)/;
const DESCRIBED = /^VAL_\s+(\d+)\s+(\S+)/;
const DESCRIPTION = /\s(-?\d+)\s+"([^"]*)"/g;
const FAULT =
  /(?<![a-z])(sna|n\/?a|fault)(?![a-z])|(not|un).?avail|invalid|error|init|fehler|ung.{1,2}ltig|nicht.verf/i;
const LONGEST_FRAME_BITS = 512;

export function parseDbc(text: string, source = "DBC"): Dbc {
  const messages: Dbc = new Map();
  const signals = new Map<string, Signal>();
  let message: Message | undefined;
  let messageId = 0;
  let inComment = false;
  const saysJ1939 = /^\s*BA_(DEF_DEF_)?\s+"ProtocolType"\s+"J1939/m.test(text);
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    const line = raw.trim();
    // A comment may run over several lines, and quote anything.
    if (inComment || line.startsWith("CM_ ")) {
      if (line.replaceAll('\\"', "").split('"').length % 2 === 0) inComment = !inComment;
    } else if (line.startsWith("BO_ ")) {
      const [, id, name, length] = MESSAGE.exec(line) ?? [];
      if (id === undefined) throw new InputError(`${source}:${index + 1}: cannot read the message ${quote(line)}`);
      messageId = idOf(id);
      message = { name, length: Number(length), signals: [], pgn: pgnOfMessage(messageId, saysJ1939) };
      messages.set(messageId, message);
    } else if (line.startsWith("SG_ ")) {
      const signal = parseSignal(line);
      if (!signal || !message) throw new InputError(`${source}:${index + 1}: cannot read the signal ${quote(line)}`);
      message.signals.push(signal);
      signals.set(`${messageId} ${signal.name}`, signal);
    } else {
      const [, id, name, multiplexor, ranges] =
        FLOAT.exec(line) ?? MULTIPLEXED.exec(line) ?? DESCRIBED.exec(line) ?? [];
      const signal = signals.get(`${idOf(id)} ${name}`);
      if (!signal) return;
      if (line.startsWith("VAL_")) signal.faultCodes = faultCodesIn(line, signal);
      else if (ranges) signal.when = { multiplexor, ranges: ranges.split(",").map(parseRange) };
      else signal.kind = "float";
    }
  });
  if (messages.size === 0) throw new InputError(`${source}: this is no DBC file, as it has no BO_ line`);
  return messages;
}

const parseRange = (text: string) => text.split("-").map(Number) as [number, number];

/** A raw 0 is always taken as a reading, as it is also what a car at rest sends. */
function faultCodesIn(line: string, { kind, length }: Signal): number[] {
  const codes = [...line.matchAll(DESCRIPTION)].flatMap(([, code, words]) => (FAULT.test(words) ? [Number(code)] : []));
  // A signed signal's codes are often written as its bits.
  const asSigned = (code: number) => (kind === "signed" && code >= 2 ** (length - 1) ? code - 2 ** length : code);
  return codes.filter((code) => code !== 0).map(asSigned);
}

/** Some files leave the flag off an id that could not be a short one. */
function idOf(text: string): number {
  const id = Number(text);
  return id > 0x7ff && id < EXTENDED ? id + EXTENDED : id;
}

function parseSignal(line: string): Signal | undefined {
  const [, name, value, multiplexor, start, length, order, sign, factor, offset, max, unit] = SIGNAL.exec(line) ?? [];
  if (name === undefined || Number.isNaN(Number(factor) + Number(offset))) return undefined;
  if (Number(length) > LONGEST_FRAME_BITS) return undefined;
  return {
    name,
    start: Number(start),
    length: Number(length),
    bigEndian: order === "0",
    kind: sign === "-" ? "signed" : "unsigned",
    factor: Number(factor),
    offset: Number(offset),
    max: Number(max),
    unit,
    isMultiplexor: multiplexor !== undefined,
    faultCodes: [],
    when: value === undefined ? undefined : { ranges: [[Number(value), Number(value)]] },
  };
}

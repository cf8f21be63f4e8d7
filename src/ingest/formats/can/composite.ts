// A reading may take several signals: a coarse and a fine part, or a size and a sign.

import { FormatError } from "../../format-error.js";
import type { Mapping } from "../../lexicon/mapping.js";
import { wordsOf } from "../../lexicon/recognise.js";
import { quote } from "../../quote.js";
import type { Message, Signal } from "./dbc.js";
import { type Decoder, decoderFor } from "./decoder.js";
import { firstFaultCodeOf } from "./j1939.js";

export interface Composite {
  parts: Signal[];
  /** While it is set, the reading is negative. */
  signBit: Signal | undefined;
}

const SIGN_WORDS = /sign(?!al)|vorzeichen|direction|\b(vz|sig|dir|sens|der|des|of)\b/g;
const SHORTEST_STEM = 3;

/** Whether the user builds a reading on this signal. A power's `VOLTS*AMPS` is no such formula, as no bit ends it. */
export function isFormulaFor({ channel, source }: Mapping, message: Message, signal: Signal): boolean {
  const [first, ...others] = source.split(/[+*]/);
  if (others.length === 0 || findSignal(message, first) !== signal) return false;
  return channel !== "power" || source.includes("+") || findSignal(message, others[0])?.length === 1;
}

/** `formula` is the user's, as "SAS.COARSE+FINE*SIGN". */
export function compositeOf(message: Message, signal: Signal, formula = ""): Composite {
  const [sum, sign] = formula.split("*");
  const others = sum.split("+").slice(1);
  return {
    parts: [signal, ...others.map((name) => signalNamed(message, name))],
    signBit: sign === undefined ? signBitOf(message, signal) : signalNamed(message, sign),
  };
}

/** Whether it can never be negative, and so cannot tell left from right. */
export function lacksSign({ parts: [{ kind, factor, offset }], signBit }: Composite): boolean {
  return kind === "unsigned" && !signBit && factor * offset >= 0;
}

export function decoderOf(message: Message, { parts, signBit }: Composite): Decoder {
  const decoders = parts.map((part) => decoderFor(message, part, firstFaultCodeOf(message, part)));
  if (parts.length === 1 && !signBit) return decoders[0];
  const isNegative = signBit ? decoderFor(message, signBit) : () => 0;
  return (bytes, length) =>
    decoders.reduce((total, part) => total + part(bytes, length), 0) * (isNegative(bytes, length) ? -1 : 1);
}

/** It is named as the signal is, or as the start of that, with a word for a sign anywhere. */
function signBitOf({ signals }: Message, signal: Signal): Signal | undefined {
  if (signal.kind !== "unsigned" || signal.offset !== 0) return undefined;
  const name = wordsOf(signal.name).join("");
  const matches = signals.flatMap((bit) => {
    const words = bit.length === 1 ? wordsOf(bit.name).join(" ") : "";
    const rest = words.replace(SIGN_WORDS, "");
    const stem = rest.replaceAll(" ", "");
    return rest !== words && stem.length >= SHORTEST_STEM && name.startsWith(stem) ? [{ bit, stem }] : [];
  });
  return matches.sort((a, b) => b.stem.length - a.stem.length)[0]?.bit;
}

function findSignal(message: Message, name: string): Signal | undefined {
  return message.signals.find((own) => own.name === name || `${message.name}.${own.name}` === name);
}

function signalNamed(message: Message, name: string): Signal {
  const signal = findSignal(message, name);
  if (signal) return signal;
  throw new FormatError(`the message ${message.name} has no signal ${quote(name)}`);
}

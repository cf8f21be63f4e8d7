import type { Message, Signal } from "./dbc.js";

/** A signal's value in a frame of `length` bytes; NaN if the frame is too short, holds other signals, or a fault code. */
export type Decoder = (bytes: Uint8Array, length: number) => number;

/** The part of a signal that lies in one byte. */
interface Piece {
  byte: number;
  shift: number;
  bits: number;
}

const DEEPEST_MULTIPLEXING = 8;

/** From the most significant piece to the least. */
function piecesOf({ start, length, bigEndian }: Signal): Piece[] {
  const pieces: Piece[] = [];
  // A big-endian signal starts at its top bit and runs down each byte; a little-endian one at its lowest, and runs up.
  for (let byte = start >> 3, bit = start & 7, left = length; left > 0; byte++, bit = bigEndian ? 7 : 0) {
    const bits = Math.min(left, bigEndian ? bit + 1 : 8 - bit);
    pieces.push({ byte, shift: bigEndian ? bit + 1 - bits : bit, bits });
    left -= bits;
  }
  return bigEndian ? pieces : pieces.reverse();
}

const floatBits = new DataView(new ArrayBuffer(8));

function rawDecoder(signal: Signal): Decoder {
  const pieces = piecesOf(signal);
  if (pieces.length === 0) return () => Number.NaN;
  const needed = 1 + Math.max(...pieces.map(({ byte }) => byte));
  const [top] = pieces;
  const partOf = (bytes: Uint8Array, { byte, shift, bits }: Piece, flip = 0) =>
    ((bytes[byte] ^ flip) >> shift) & ((1 << bits) - 1);

  return (bytes, length) => {
    if (length < needed) return Number.NaN;
    if (signal.kind === "float") {
      floatBits.setBigUint64(
        0,
        pieces.reduce((sum, piece) => (sum << BigInt(piece.bits)) | BigInt(partOf(bytes, piece)), 0n),
      );
      return signal.length === 64 ? floatBits.getFloat64(0) : floatBits.getFloat32(4);
    }
    // A negative number is read inverted, which keeps a small one exact however wide its field is.
    const flip = signal.kind === "signed" && partOf(bytes, top) >> (top.bits - 1) ? 0xff : 0;
    let value = 0;
    for (let at = 0; at < pieces.length; at++) value = value * (1 << pieces[at].bits) + partOf(bytes, pieces[at], flip);
    return flip ? -value - 1 : value;
  };
}

/** The raw value, where the multiplexors above the signal select it. */
function selectedDecoder(message: Message, signal: Signal, depth: number): Decoder {
  const raw = rawDecoder(signal);
  const { when } = signal;
  if (!when) return raw;
  const multiplexor = message.signals.find((other) =>
    when.multiplexor ? other.name === when.multiplexor : other.isMultiplexor && !other.when,
  );
  if (!multiplexor || depth > DEEPEST_MULTIPLEXING) return () => Number.NaN;
  const select = selectedDecoder(message, multiplexor, depth + 1);
  return (bytes, length) => {
    const selected = select(bytes, length);
    return when.ranges.some(([low, high]) => selected >= low && selected <= high) ? raw(bytes, length) : Number.NaN;
  };
}

/** Any raw value from `firstFaultCode` on is a fault too. */
export function decoderFor(message: Message, signal: Signal, firstFaultCode = Infinity): Decoder {
  const raw = selectedDecoder(message, signal, 0);
  const { faultCodes, factor, offset } = signal;
  return (bytes, length) => {
    const value = raw(bytes, length);
    return value >= firstFaultCode || faultCodes.includes(value) ? Number.NaN : value * factor + offset;
  };
}

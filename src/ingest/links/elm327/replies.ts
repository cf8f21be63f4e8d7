import { lengthOf } from "./pids.js";

const POSITIVE = 0x41;
const HEX = /^[\dA-F]+$/;

export interface Reply {
  /** Each PID's raw value. Where several control units answer, that of the lowest address, which is the engine's. */
  values: Map<number, number>;
  /** Every unit's value for each PID. */
  all: Map<number, number[]>;
  /** How many frames came. */
  frames: number;
}

const bytesOf = (hex: string) =>
  Array.from({ length: hex.length >> 1 }, (_, at) => Number.parseInt(hex.slice(2 * at, 2 * at + 2), 16));

/**
 * Reads what an adapter printed for a mode 01 request. Clones ignore settings, so it takes lines with or without spaces
 * and headers, on CAN or an older bus. Words such as NO DATA, and refusals, simply give no values.
 */
export function parseReply(lines: readonly string[]): Reply {
  const messages = new Map<string, { bytes: number[]; length: number }>();
  let frames = 0;
  for (const line of lines.map((own) => own.replaceAll(" ", "").toUpperCase())) {
    const numbered = /^[\dA-F]:([\dA-F]+)$/.exec(line)?.[1];
    if (!numbered && !HEX.test(line)) continue;
    const header = numbered ? undefined : /^(7E[8-F]|18DAF1..)(?=(..)+$)/.exec(line)?.[0];
    const bytes = bytesOf(numbered ?? line.slice(header?.length ?? 0));
    const kind = bytes[0] >> 4;

    if (numbered) messages.get("long")?.bytes.push(...bytes);
    else if (line.length === 3) messages.set("long", { bytes: [], length: Number.parseInt(line, 16) });
    // ISO 15765-2: a single frame, a first frame, or one that follows.
    else if (header && kind === 0) messages.set(header, { bytes: bytes.slice(1), length: bytes[0] });
    else if (header && kind === 1)
      messages.set(header, { bytes: bytes.slice(2), length: 256 * (bytes[0] & 15) + bytes[1] });
    else if (header) messages.get(header)?.bytes.push(...bytes.slice(1));
    // The older buses have three bytes of header, and a checksum.
    else if (/^(4[18]6B|[8C].F1)/.test(line))
      messages.set(line.slice(4, 6), { bytes: bytes.slice(3, -1), length: bytes.length - 4 });
    else if (line.length % 2 === 0 && bytes[0] > 0x40) messages.set(`${frames}`, { bytes, length: bytes.length });
    else continue;
    if (line.length !== 3) frames++;
  }

  const all = new Map<number, number[]>();
  for (const [, { bytes, length }] of [...messages].sort(([a], [b]) => a.localeCompare(b))) {
    if (bytes[0] === POSITIVE && bytes.length >= length) readValues(bytes.slice(1, length), all);
  }
  return { values: new Map([...all].map(([id, [first]]) => [id, first])), all, frames };
}

function readValues(bytes: number[], into: Map<number, number[]>): void {
  for (let at = 0; at < bytes.length;) {
    const id = bytes[at++];
    const length = lengthOf(id);
    if (length === undefined || at + length > bytes.length) return;
    into.set(id, [...(into.get(id) ?? []), bytes.slice(at, at + length).reduce((value, byte) => 256 * value + byte)]);
    at += length;
  }
}

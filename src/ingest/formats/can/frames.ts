// The three ways in which CAN frames are written as text. Each is asked only for an id, unless the frame is wanted.

import { NeedsFlagError } from "../../format-error.js";
import { SEPARATORS, splitCells } from "../cells.js";
import { parseCell } from "../number.js";
import type { Dbc } from "./dbc.js";
import { EXTENDED } from "./ids.js";

export interface CanFrame {
  time: number;
  bus: string;
  bytes: Uint8Array;
  length: number;
}

/** In place of an id: a line that is rightly no data frame, and one that should have been. */
const NO_FRAME = -1;
export const BROKEN = -2;

export interface FrameSyntax {
  name: string;
  /** The first line that may be a frame. */
  from: number;
  idOf(line: string): number;
  /** Tells whether the line could be read. */
  fill(line: string, frame: CanFrame): boolean;
}

const DIGITS = Int8Array.from({ length: 128 }, (_, code) =>
  "0123456789abcdef".indexOf(String.fromCharCode(code).toLowerCase()),
);

/** Negative if any character is no hex digit. */
function hexAt(line: string, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = DIGITS[line.charCodeAt(at)];
    if (!(digit >= 0)) return BROKEN;
    value = value * 16 + digit;
  }
  return end > start ? value : BROKEN;
}

function fillBytes(frame: CanFrame, cells: readonly string[], length: number, radix: number): boolean {
  if (!(length <= frame.bytes.length && length <= cells.length)) return false;
  frame.length = length;
  return cells.slice(0, length).every((cell, at) => {
    const byte = radix === 16 ? hexAt(cell, 0, cell.length) : Number(cell);
    frame.bytes[at] = byte;
    return byte >= 0 && byte < 256;
  });
}

const CANDUMP = /^\s*\(\d+\.\d+\)\s+\S+\s+[\dA-F]{3,8}#/i;
const CANDUMP_COLUMNS = /^\s*\(\s*(\d+\.\d+)\)\s+(\S+)\s+(?:[RT]X\s+\S\s+\S\s+)?([\dA-F]{3,8})\s+\[(\d+)\](.*)/i;
const TELLING_FRAMES = 100;
const ERROR_FLAG = 0x2000_0000;
const candumpId = (id: number, digits: number) =>
  id < 0 || digits <= 3 ? id : id >= ERROR_FLAG ? NO_FRAME : id + EXTENDED;

/** `candump -L`: "(1631416524.396845) can0 0D3#8006E0", with "##" and a digit of flags for CAN FD. */
function candump(head: readonly string[]): FrameSyntax | undefined {
  const from = head.findIndex((line) => CANDUMP.test(line));
  if (from < 0) return undefined;
  return {
    name: "candump",
    from,
    idOf(line) {
      const hash = line.indexOf("#");
      if (hash < 0) return line.trim() === "" ? NO_FRAME : BROKEN;
      const digits = line.charCodeAt(hash - 4) <= 32 ? 3 : 8;
      return candumpId(hexAt(line, hash - digits, hash), digits);
    },
    fill(line, frame) {
      const close = line.indexOf(")");
      const hash = line.indexOf("#", close);
      frame.time = Number.parseFloat(line.slice(line.indexOf("(") + 1, close));
      // Nearly always the same as the last, which saves making a string.
      const isSameBus =
        line.startsWith(frame.bus, close + 2) && line[close + 2 + frame.bus.length] === " " && frame.bus !== "";
      if (!isSameBus) frame.bus = line.slice(close + 1, line.lastIndexOf(" ", hash)).trim();
      frame.length = 0;
      if (line[hash + 1] === "R") return true;
      // Newer versions add a direction after a space, or a length code after an underscore.
      let at = line[hash + 1] === "#" ? hash + 3 : hash + 1;
      for (; at < line.length && line[at] !== " " && line[at] !== "_"; at += 2) {
        const byte = hexAt(line, at, at + 2);
        if (byte < 0 || frame.length === frame.bytes.length) return false;
        frame.bytes[frame.length++] = byte;
      }
      return true;
    },
  };
}

/** `candump -td` writes the pause before each frame, which looks like a time but does not keep rising. */
function orderChecker(): (time: number) => void {
  let frames = 0;
  let latest = 0;
  let stalls = 0;
  return (time) => {
    if (time <= latest) stalls++;
    latest = Math.max(latest, time);
    if (++frames === TELLING_FRAMES && stalls > 0.8 * frames && latest < 1000)
      throw new NeedsFlagError("these CAN frames have pauses in place of times. Record them with candump -L");
  };
}

/** `candump -ta`: "(1631416524.396845)  can0  0D3   [3]  80 06 E0". */
function candumpColumns(head: readonly string[]): FrameSyntax | undefined {
  const from = head.findIndex((line) => CANDUMP_COLUMNS.test(line));
  if (from < 0) return undefined;
  const checkOrder = orderChecker();
  return {
    name: "candump",
    from,
    idOf(line) {
      const [, time, , id] = CANDUMP_COLUMNS.exec(line) ?? [];
      if (id === undefined) return line.trim() === "" ? NO_FRAME : BROKEN;
      checkOrder(Number(time));
      return line.includes("remote") ? NO_FRAME : candumpId(hexAt(id, 0, id.length), id.length);
    },
    fill(line, frame) {
      const [, time, bus, , length, bytes] = CANDUMP_COLUMNS.exec(line) as RegExpExecArray;
      Object.assign(frame, { time: Number(time), bus });
      return fillBytes(frame, splitCells(bytes, " "), Number(length), 16);
    },
  };
}

const ASC_CLASSIC = /^\s*(-?\d+\.\d+)\s+(\d+)\s+(\w+?)(x?)\s+[RT]x\s+d\s+([\dA-F]+)(.*)/i;
const ASC_FD =
  /^\s*(-?\d+\.\d+)\s+CANFD\s+(\d+)\s+[RT]x\s+([\dA-F]+)(x?)\s+(?:[a-z_]\S*\s+)?[01]\s+[01]\s+[\dA-F]+\s+(\d+)(.*)/i;

/** Vector's ASC. Status lines, error frames and requests to send lie between its frames, which may bear their names. */
function asc(head: readonly string[], dbc?: Dbc): FrameSyntax | undefined {
  const base = head.find((line) => /^base (hex|dec)/i.test(line));
  if (!base && !head.some((line) => ASC_CLASSIC.test(line) || ASC_FD.test(line))) return undefined;
  const radix = /^base dec/i.test(base ?? "") ? 10 : 16;
  const isRelative = /relative/i.test(base ?? "");
  const idsByName = new Map([...(dbc ?? [])].map(([id, { name }]) => [name, id]));
  let match: RegExpExecArray | null = null;
  let time = 0;
  return {
    name: "asc",
    from: 0,
    idOf(line) {
      const stamp = Number.parseFloat(line);
      if (!Number.isNaN(stamp)) time = isRelative ? time + stamp : stamp;
      const found = ASC_CLASSIC.exec(line) ?? ASC_FD.exec(line);
      if (!found) return NO_FRAME;
      match = found;
      const [, , , id, extended] = found;
      const number = radix === 16 ? hexAt(id, 0, id.length) : Number(id);
      return idsByName.get(id + extended) ?? (number >= 0 ? number + (extended ? EXTENDED : 0) : NO_FRAME);
    },
    fill(line, frame) {
      const [, , bus, , , length, bytes] = match as RegExpExecArray;
      Object.assign(frame, { time, bus });
      return fillBytes(
        frame,
        splitCells(bytes, " "),
        /CANFD/i.test(line) ? Number(length) : Math.min(8, Number.parseInt(length, radix)),
        radix,
      );
    },
  };
}

/** SavvyCAN's GVRET table, timed in microseconds; or in seconds, where the times have a fraction. */
function gvret(head: readonly string[]): FrameSyntax | undefined {
  const header = head.findIndex((line) => /^"?Time Stamp"?.\s*"?ID"?.\s*"?Extended/i.test(line));
  if (header < 0) return undefined;
  const separator = SEPARATORS.find((own) => head[header].includes(own)) ?? ",";
  const names = splitCells(head[header], separator).map((name) => name.trim().toLowerCase());
  const [bus, length] = [names.indexOf("bus"), names.indexOf("len")];
  return {
    name: "gvret",
    from: header + 1,
    idOf(line) {
      const [, cell, extended = ""] = line.includes('"') ? splitCells(line, separator) : line.split(separator, 3);
      if (!cell || line === head[header]) return /[^\s,;]/.test(line) && line !== head[header] ? BROKEN : NO_FRAME;
      const id = hexAt(cell, /^0x/i.test(cell) ? 2 : 0, cell.length);
      return id >= 0 && (id > 0x7ff || /^(true|1)$/i.test(extended)) ? (id % EXTENDED) + EXTENDED : id;
    },
    fill(line, frame) {
      const cells = splitCells(line, separator);
      frame.time = (parseCell(cells[0]) ?? Number.NaN) / (/[.,]/.test(cells[0]) ? 1 : 1e6);
      frame.bus = cells[bus] ?? "";
      return fillBytes(frame, cells.slice(length + 1), Number(cells[length]), 16);
    },
  };
}

export function findFrameSyntax(head: readonly string[], dbc?: Dbc): FrameSyntax | undefined {
  return candump(head) ?? candumpColumns(head) ?? asc(head, dbc) ?? gvret(head);
}

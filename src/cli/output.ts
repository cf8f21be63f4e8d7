import { once } from "node:events";
import type { Alert } from "../classify/assessment.js";
import { clockTime } from "../ui/words.js";

let progressShown = false;

/** One line on standard error. Control characters from a user's file must not reach the terminal. */
export function remark(text: string): void {
  progress("");
  process.stderr.write(`${withoutPasswords(text).replace(/\p{Cc}+/gu, " ")}\n`);
}

/** An address in the wrong place is echoed by many messages. */
function withoutPasswords(text: string): string {
  return text.includes("@") ? text.replace(/(:\/\/?)\S*@|(?<![^\s'"=])[^\s'"=:]+:\S*@/g, "$1***@") : text;
}

/** A line that the next one replaces. Only a terminal gets it. */
export function progress(text: string): void {
  if (!process.stderr.isTTY || (text === "" && !progressShown)) return;
  process.stderr.write(`\r\x1b[K${text.replace(/\p{Cc}+/gu, " ").slice(0, (process.stderr.columns || 80) - 1)}`);
  progressShown = text !== "";
}

export function print(line: string): void {
  progress("");
  process.stdout.write(`${line}\n`);
}

/** For a person, with words of the user's in it, whose control characters must not reach the terminal. */
export function printText(text: string): void {
  print(text.replace(/[^\P{Cc}\n]/gu, " "));
}

/** Writes, and waits while the reader is behind, so that output never piles up in memory. */
export async function printInStep(text: string): Promise<void> {
  if (text !== "" && !process.stdout.write(text)) await once(process.stdout, "drain");
}

export function describeAlert({ raisedAt, clearedAt, level, kind, cause, mode, advice }: Alert): string {
  const lasted = clearedAt === null ? "" : `${(clearedAt - raisedAt).toFixed(1)} s`;
  const why = { mode: `mode: ${mode}`, limit: `over the limit, in ${mode}`, road: "by the known road" }[cause];
  const cells = [clockTime(raisedAt, 1).padStart(9), level.padEnd(7), kind.padEnd(12), lasted.padStart(7)];
  return `${cells.join("  ")}  ${advice.padEnd(24)}  (${why})`;
}

import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { explainPath, InputError } from "../drive/input-error.js";
import type { Trip } from "../drive/trip.js";
import { LogParser } from "./log-parser.js";

export const STANDARD_INPUT = "-";
const LOG_FILE = /^[^.].*\.(csv|tsv|jsonl|ndjson)$/i;

export interface OpenOptions {
  /** Hears of whatever was odd about the log but did not stop the reading. */
  onRemark?: (remark: string) => void;
}

/** A log file, or standard input for "-", as a trip. Nothing is read until its batches are pulled. */
export function openLog(path: string, options: OpenOptions = {}): Trip {
  if (path === STANDARD_INPUT) return readLog("standard input", () => process.stdin, options);
  return readLog(path, () => createReadStream(path), options);
}

/** Any stream of a log's bytes, as a trip. */
export function readLog(id: string, open: () => AsyncIterable<Uint8Array>, { onRemark }: OpenOptions = {}): Trip {
  async function* batches() {
    const parser = new LogParser(id);
    try {
      for await (const bytes of open()) yield parser.push(bytes);
    } catch (error) {
      throw explainPath(id, error);
    }
    yield parser.end();
    if (!parser.skipped) return;
    const { count, firstLine, firstReason } = parser.skipped;
    onRemark?.(
      `${id}: skipped ${count} bad ${count === 1 ? "row" : "rows"}, first at line ${firstLine}: ${firstReason}`,
    );
  }
  return { id, batches: { [Symbol.asyncIterator]: batches } };
}

/** Replaces each folder by the logs in it and below it, in a fixed order. */
export async function findLogs(paths: readonly string[]): Promise<string[]> {
  return [...new Set((await Promise.all(paths.map(logsAt))).flat())];
}

async function logsAt(path: string): Promise<string[]> {
  try {
    if (path === STANDARD_INPUT || !(await stat(path)).isDirectory()) return [path];
    const entries = await readdir(path, { recursive: true, withFileTypes: true });
    const logs = entries.filter((entry) => !entry.isDirectory() && LOG_FILE.test(entry.name));
    if (logs.length === 0) throw new InputError(`${path}: this folder holds no .csv or .jsonl log`);
    return logs.map((entry) => join(entry.parentPath, entry.name)).sort();
  } catch (error) {
    throw explainPath(path, error);
  }
}

/** Whether a file is there and holds samples. */
export async function isLog(path: string): Promise<boolean> {
  try {
    if (!(await stat(path)).isFile()) return false;
    for await (const batch of openLog(path).batches) if (batch.length > 0) return true;
  } catch {
    // Absent or unreadable, it is no log.
  }
  return false;
}

import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../drive/input-error.js";
import { NeedsFlagError } from "../../ingest/format-error.js";
import type { Dbc } from "../../ingest/formats/can/dbc.js";
import type { ParseOptions } from "../../ingest/log-parser.js";
import type { ParsedLog } from "../../ingest/read-log.js";
import { readDbc, readLog } from "../../ingest/read-log.js";
import { byName } from "../../ui/words.js";
import { bytesAt, nameOf, STANDARD_INPUT } from "./bytes.js";
import { explainPath } from "./file-error.js";

const LOG_FILE = /^[^.].*\.(csv|tsv|jsonl|ndjson|json|vbo|log|asc|txt)(\.gz)?$/i;
/** Folders of logs also hold models, labels and notes with these endings. */
const MAY_BE_OTHER = /\.(json|txt|log)$/i;

/** A log file, or standard input for "-", gzipped or not. Nothing is read until its batches are pulled, and then anew each time. */
export function openLog(path: string, options: ParseOptions = {}): ParsedLog {
  return readLog(nameOf(path), () => bytesAt(path), options);
}

export async function loadDbc(path: string): Promise<Dbc> {
  return readDbc(nameOf(path), bytesAt(path));
}

/** Replaces each folder by the logs in it and below it, in a fixed order. */
export async function findLogs(paths: readonly string[]): Promise<string[]> {
  const logs: string[] = [];
  for (const path of paths) logs.push(...(await logsAt(path)));
  return [...new Set(logs)];
}

async function logsAt(path: string): Promise<string[]> {
  try {
    if (path === STANDARD_INPUT || !(await stat(path)).isDirectory()) return [path];
    const entries = await readdir(path, { recursive: true, withFileTypes: true });
    const logs: string[] = [];
    for (const entry of entries.filter((own) => !own.isDirectory() && LOG_FILE.test(own.name))) {
      const file = join(entry.parentPath, entry.name);
      if (!MAY_BE_OTHER.test(file) || (await isLog(file))) logs.push(file);
    }
    if (logs.length === 0) throw new InputError(`${path}: this folder holds no log`);
    return logs.sort(byName);
  } catch (error) {
    throw explainPath(path, error);
  }
}

/** Whether a file is there and holds samples, or CAN frames. */
export async function isLog(path: string): Promise<boolean> {
  try {
    if (!(await stat(path)).isFile()) return false;
    for await (const batch of openLog(path).batches) if (batch.length > 0) return true;
    return false;
  } catch (error) {
    return (error as Error).cause instanceof NeedsFlagError;
  }
}

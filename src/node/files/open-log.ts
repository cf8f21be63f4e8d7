import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../drive/input-error.js";
import { NeedsFlagError } from "../../ingest/format-error.js";
import type { Dbc } from "../../ingest/formats/can/dbc.js";
import { isPhoneExport } from "../../ingest/formats/phone-export.js";
import type { ParseOptions } from "../../ingest/log-parser.js";
import type { Content, ParsedLog } from "../../ingest/read-log.js";
import { LOG_FILE, readDbc, readLog } from "../../ingest/read-log.js";
import { byName } from "../../ui/words.js";
import { bytesAt, nameOf, STANDARD_INPUT } from "./bytes.js";
import { explainPath } from "./file-error.js";

/** Folders of logs also hold models, labels and notes with these endings. */
const MAY_BE_OTHER = /\.(json|txt|log|zip)$/i;

/**
 * A log file, the folder of a phone's export, or standard input for "-"; packed or not. Nothing is read until its batches
 * are pulled, and then anew each time.
 */
export function openLog(path: string, options: ParseOptions = {}): ParsedLog {
  return readLog(nameOf(path), () => contentAt(path), options);
}

async function contentAt(path: string): Promise<Content> {
  const names = path === STANDARD_INPUT ? undefined : await readdir(path).catch(() => undefined);
  return names ? { files: names.map((name) => ({ name, bytes: () => bytesAt(join(path, name)) })) } : bytesAt(path);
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
    const logs = await logsInFolder(path);
    if (logs.length === 0) throw new InputError(`${path}: this folder holds no log`);
    return logs.sort(byName);
  } catch (error) {
    throw explainPath(path, error);
  }
}

/** The folder of a phone's export is one log. */
async function logsInFolder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  if (isPhoneExport(entries.map(({ name }) => name))) return [folder];
  const logs: string[] = [];
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) logs.push(...(await logsInFolder(path)));
    else if (LOG_FILE.test(entry.name) && (!MAY_BE_OTHER.test(path) || (await isLog(path)))) logs.push(path);
  }
  return logs;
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

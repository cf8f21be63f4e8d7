import type { Command } from "commander";
import type { Log } from "../drive/log.js";
import { unlessRefused } from "../drive/log.js";
import { type Mapping, parseMapping } from "../ingest/lexicon/mapping.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import type { ParsedLog } from "../ingest/read-log.js";
import { findLogs, loadDbc, openLog } from "../node/files/open-log.js";
import { remark } from "./output.js";

/** The flags of every command that reads logs. */
export interface ReadingFlags {
  dbc?: string;
  bus?: string;
  map?: Mapping[];
}

export const LOG_HELP = "a log in any known format, or - for standard input";
export const LOGS_HELP = "logs, folders of logs, or - for standard input";

export function withReadingFlags(command: Command): Command {
  return command
    .option(
      "--map <channel=source[:unit]>",
      "say which column or signal is a channel; may be repeated",
      (text, before: Mapping[] = []) => {
        const mapping = parseMapping(text);
        return [...before.filter(({ channel }) => channel !== mapping.channel), mapping];
      },
    )
    .option("--dbc <file>", "the signal definitions for CAN frames")
    .option("--bus <name>", "the CAN bus to listen to, where a log has several");
}

export async function parseOptionsFrom({ dbc, bus, map }: ReadingFlags): Promise<ParseOptions> {
  return { mappings: map, bus, dbc: dbc === undefined ? undefined : await loadDbc(dbc), onRemark: remark };
}

export async function openLogWith(path: string, flags: ReadingFlags): Promise<ParsedLog> {
  return openLog(path, await parseOptionsFrom(flags));
}

export async function openLogsWith(paths: readonly string[], flags: ReadingFlags): Promise<ParsedLog[]> {
  const options = await parseOptionsFrom(flags);
  return (await findLogs(paths)).map((path) => openLog(path, options));
}

/** As `openLogsWith`, but a log in a folder that is refused before its first speed is passed over, with a remark. */
export async function openUsableLogs(paths: readonly string[], flags: ReadingFlags): Promise<Log[]> {
  const logs = await openLogsWith(paths, flags);
  return logs.map((log) => (logs.length === 1 || paths.includes(log.id) ? log : unlessRefused(log, remark)));
}

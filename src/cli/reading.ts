import type { Command } from "commander";
import { type Mapping, parseMapping } from "../ingest/lexicon/mapping.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import { findLogs, type Log, loadDbc, openLog } from "../ingest/open-log.js";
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

export async function openTrip(path: string, flags: ReadingFlags): Promise<Log> {
  return openLog(path, await parseOptionsFrom(flags));
}

export async function openTrips(paths: readonly string[], flags: ReadingFlags): Promise<Log[]> {
  const options = await parseOptionsFrom(flags);
  return (await findLogs(paths)).map((path) => openLog(path, options));
}

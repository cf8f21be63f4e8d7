import { InputError } from "../drive/input-error.js";
import type { Log, LogFacts } from "../drive/log.js";
import type { Bytes, NamedBytes } from "./bytes.js";
import { parsed, peek, upTo, wholeOf } from "./bytes.js";
import type { Dbc } from "./formats/can/dbc.js";
import { parseDbc } from "./formats/can/dbc.js";
import { isPhoneExport, readPhoneExport } from "./formats/phone-export.js";
import type { ParseOptions } from "./log-parser.js";
import { LogParser } from "./log-parser.js";
import { quoteSome } from "./quote.js";

const LARGEST_DBC_MB = 30;
export const LOG_FILE = /(^|\/)[^./][^/]*\.(csv|tsv|jsonl|ndjson|json|vbo|log|asc|txt|gpx|nmea|nma|zip)(\.gz)?$/i;

export interface ParsedLog extends Log {
  /** What has been found out so far: the format, the sources chosen, the rows skipped. */
  parser: LogParser;
  /** Whether it has been read to its end. */
  isRead?: true;
}

/** A file's bytes, or the files of a folder. */
export type Content = Bytes | { files: readonly NamedBytes[] };

/** Any log, zipped or not. `open` is called whenever its batches are pulled from the start. */
export function readLog(id: string, open: () => Content | Promise<Content>, options: ParseOptions = {}): ParsedLog {
  const facts: LogFacts = {};
  let { signals } = options;
  async function* read() {
    const content = await unzipped(id, await open());
    if ("files" in content && isPhoneExport(content.files.map(({ name }) => name))) {
      const { parser, batches } = await readPhoneExport(id, content.files, { ...options, signals }, facts);
      log.parser = parser;
      yield* batches;
    } else {
      log.parser = new LogParser(id, { ...options, signals }, facts);
      yield* parsed(log.parser, "files" in content ? onlyLogAmong(id, content.files).bytes() : content);
    }
    log.isRead = true;
  }
  const log: ParsedLog = {
    id,
    facts,
    parser: new LogParser(id, options, facts),
    askFor(wanted) {
      if (wanted.length > 0) signals = wanted;
    },
    batches: { [Symbol.asyncIterator]: read },
  };
  return log;
}

/** The files in a zip, and anything else as it is. */
export async function unzipped(id: string, content: Content): Promise<Content> {
  if ("files" in content) return content;
  const { first, all } = await peek(content);
  if (String.fromCharCode(...first.subarray(0, 4)) !== "PK\x03\x04") return all;
  return { files: await (await import("./formats/zip.js")).filesInZip(id, all) };
}

function onlyLogAmong(id: string, files: readonly NamedBytes[]): NamedBytes {
  const logs = files.filter(({ name }) => LOG_FILE.test(name));
  if (logs.length === 1) return logs[0];
  if (logs.length === 0) throw new InputError(`${id}: it holds no log. Save a spreadsheet as CSV`);
  const names = quoteSome(
    logs.map(({ name }) => name),
    3,
  );
  throw new InputError(
    `${id}: this is a folder or a zip of ${names}, and no phone's export with a Location.csv. Give one log`,
  );
}

export async function readDbc(name: string, bytes: Bytes): Promise<Dbc> {
  return parseDbc(await (await wholeOf(upTo(LARGEST_DBC_MB, name, bytes))).text(), name);
}

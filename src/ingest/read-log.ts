import { InputError } from "../drive/input-error.js";
import type { Log, LogFacts } from "../drive/log.js";
import type { Dbc } from "./formats/can/dbc.js";
import { parseDbc } from "./formats/can/dbc.js";
import type { ParseOptions } from "./log-parser.js";
import { LogParser } from "./log-parser.js";

const LARGEST_DBC_MB = 30;
/** Small batches die young, which costs the garbage collector nothing. */
const BATCH_BYTES = 2 ** 14;

export interface ParsedLog extends Log {
  /** What has been found out so far: the format, the sources chosen, the rows skipped. */
  parser: LogParser;
}

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Any stream of a log's bytes. `open` is called whenever its batches are pulled from the start. */
export function readLog(id: string, open: () => Bytes, options: ParseOptions = {}): ParsedLog {
  const facts: LogFacts = {};
  let uses = 0;
  let { signals } = options;
  async function* read() {
    if (uses++ > 0 || signals !== options.signals) log.parser = new LogParser(id, { ...options, signals }, facts);
    const { parser } = log;
    for await (const bytes of open()) {
      for (let at = 0; at < bytes.length; at += BATCH_BYTES) yield parser.push(bytes.subarray(at, at + BATCH_BYTES));
    }
    yield parser.end();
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

/** The same bytes, for what must be held whole and so needs a limit. */
export async function* upTo(mostMegabytes: number, name: string, bytes: Bytes): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > mostMegabytes * 2 ** 20) throw new InputError(`${name}: it may be ${mostMegabytes} MB at most`);
    yield chunk;
  }
}

export async function readDbc(name: string, bytes: Bytes): Promise<Dbc> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const chunk of upTo(LARGEST_DBC_MB, name, bytes)) text += decoder.decode(chunk, { stream: true });
  return parseDbc(text, name);
}

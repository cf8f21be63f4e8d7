import type { Sample } from "./channels.js";
import { InputError } from "./input-error.js";

/** What is known of a log besides its samples. */
export interface LogFacts {
  /** In ISO 8601; without a zone where the log names none. */
  started?: string;
  driver?: string;
  vehicle?: string;
  /** The lasting id of a recording that modewatch made. */
  recording?: string;
}

/** Each fact, and its name in the native log. */
export const FACT_COLUMNS = [
  ["started", "started"],
  ["driver", "driver"],
  ["vehicle", "vehicle"],
  ["recording", "recording_id"],
] as const;

/** The samples of one or more trips. They are pulled batch by batch, so their number never decides the memory in use. */
export interface Log {
  /** What messages call it: its path, or "standard input". */
  id: string;
  /** They are filled in as it is read. */
  facts?: LogFacts;
  /** Has its samples hold these columns or signals too, when it is next read. */
  askFor?(signals: readonly string[]): void;
  batches: AsyncIterable<readonly Sample[]> | Iterable<readonly Sample[]>;
}

/** Tells the user of something that is odd, but stops nothing. */
export type Remark = (text: string) => void;

/** The same log, but if it is refused before its first speed it is passed over, with a remark. */
export function unlessRefused(log: Log, remark: Remark): Log {
  async function* batches(): AsyncGenerator<readonly Sample[]> {
    let isUsed = false;
    try {
      for await (const batch of log.batches) {
        isUsed ||= batch.some(({ speed }) => speed !== undefined);
        yield batch;
      }
    } catch (error) {
      if (isUsed || !(error instanceof InputError)) throw error;
      remark(`Left out ${error.message}`);
    }
  }
  return { ...log, batches: batches() };
}

/** Gives the clock's time, in ISO 8601, at some seconds into a log. A time with no zone stays without one. */
export function clockFrom(started: string | undefined, decimals = true): (seconds: number) => string | undefined {
  const hasZone = /(Z|[+-]\d\d:\d\d)$/.test(started ?? "");
  const start = Date.parse(hasZone ? `${started}` : `${started}Z`);
  if (Number.isNaN(start)) return () => undefined;
  return (seconds) => {
    const time = new Date(start + Math.round(1000 * seconds));
    return Number.isNaN(time.getTime())
      ? undefined
      : time.toISOString().slice(0, decimals ? 23 : 19) + (hasZone ? "Z" : "");
  };
}

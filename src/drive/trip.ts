import type { Sample } from "./sample.js";

/** What is known of a trip besides its samples. */
export interface TripFacts {
  /** In ISO 8601; without a zone where the log names none. */
  started?: string;
  driver?: string;
  vehicle?: string;
}

export const FACT_NAMES = ["started", "driver", "vehicle"] as const;

/** One drive. Its samples are pulled batch by batch, so its length never decides the memory in use. */
export interface Trip {
  /** What messages call it: a log's path, or "standard input". */
  id: string;
  /** A log's are filled in as it is read. */
  facts?: TripFacts;
  batches: AsyncIterable<readonly Sample[]> | Iterable<readonly Sample[]>;
}

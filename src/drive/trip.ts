import type { Sample } from "./sample.js";

/** One drive. Its samples are pulled batch by batch, so its length never decides the memory in use. */
export interface Trip {
  /** What messages call it: a log's path, or "standard input". */
  id: string;
  batches: AsyncIterable<readonly Sample[]> | Iterable<readonly Sample[]>;
}

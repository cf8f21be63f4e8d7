// What tighter limits would delete of a fleet's data.

import type { StreamInfo } from "@nats-io/jetstream";
import { millis } from "@nats-io/transport-node";
import { InputError } from "../drive/input-error.js";

/** From this share of its room on, a partition loses its oldest readings. */
export const NEARLY_FULL = 0.8;

const REMEDY = "Nothing was changed. Add --delete-excess if you mean that";

/** `age` is in nanoseconds. A limit that is in force already deletes nothing new. */
export function refuseShorterAge(streams: readonly StreamInfo[], age: number): void {
  const oldest = Math.min(
    ...streams
      .filter(({ config, state }) => state.messages > 0 && age < (config.max_age || Infinity))
      .map(({ state }) => Date.parse(state.first_ts)),
  );
  if (Date.now() - oldest > millis(age))
    throw new InputError(
      `this --keep-days would delete stored drives and alerts, which go back to ${new Date(oldest).toISOString().slice(0, 10)}. ${REMEDY}`,
    );
}

/** `bytes` is the room of each of the `partitions`. */
export function refuseLessRoom(partitions: readonly StreamInfo[], bytes: number): void {
  const shrunk = partitions.filter(({ config }) => config.max_bytes < 0 || bytes < config.max_bytes);
  const needed = Math.max(...shrunk.map(({ state }) => state.bytes)) / NEARLY_FULL;
  if (bytes <= needed)
    throw new InputError(
      `this --keep-gb would delete stored drives, which need ${Math.ceil((needed * partitions.length) / 1e6) / 1000} GB. ${REMEDY}`,
    );
}

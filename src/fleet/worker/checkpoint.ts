import type { KvEntry } from "@nats-io/kv";
import * as z from "zod";
import type { TripState } from "../../classify/state.js";
import { checkedAgainst, restoreTrip } from "../../classify/state.js";
import type { Boundary } from "../../trip/boundary.js";
import { startBoundary } from "../../trip/boundary.js";
import type { Sighting, StoredRecording } from "../events.js";
import { contentOf } from "../store.js";

export const CHECKPOINT_VERSION = 2;

/** All that a worker keeps of a vehicle. */
export interface Checkpoint {
  version: typeof CHECKPOINT_VERSION;
  /** The sequence number of the last batch that was handled. */
  handled: number;
  /** The latest recording, and how many of its rows were handled. */
  recording: StoredRecording;
  rows: number;
  /** Absent once the recording has ended. */
  monitor?: TripState;
  boundary: Boundary;
  modelRevision: number;
  sighting: Sighting;
}

const count = z.int().min(0);
const checkpointSchema = z.object({
  version: z.literal(CHECKPOINT_VERSION),
  handled: count,
  recording: z.object({ trip: z.string(), from: count }),
  rows: count,
  monitor: z.unknown().transform(restoreTrip).optional(),
  boundary: z.unknown().transform((stored) => checkedAgainst(startBoundary(), stored, "boundary")),
  modelRevision: count,
  sighting: z.custom<Sighting>((stored) => Number.isFinite(Object(stored).heardAt)),
}) satisfies z.ZodType<Checkpoint>;

/** Undefined if there is none, or it is broken. One from a later release is refused, and left to its own workers. */
export function parseCheckpoint(entry: KvEntry | null): Checkpoint | undefined {
  const stored = Object(entry && contentOf(entry));
  if (stored.version > CHECKPOINT_VERSION) throw new Error(`${entry?.key}: its checkpoint needs a newer modewatch`);
  try {
    return checkpointSchema.parse(stored.version === 1 ? fromVersion1(stored) : stored);
  } catch {
    return undefined;
  }
}

/** Version 1 did not follow trips, so the one under way counts as the recording's first. */
function fromVersion1({ place, ...same }: { place: StoredRecording; monitor?: TripState }) {
  const movedAt = same.monitor?.motion.clock.now ?? 0;
  return { ...same, version: 2, recording: place, boundary: { ...startBoundary(), movedAt, heardAt: movedAt } };
}

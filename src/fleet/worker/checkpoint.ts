import type { KvEntry } from "@nats-io/kv";
import * as z from "zod";
import type { TripState } from "../../classify/state.js";
import { checkedAgainst, restoreTrip } from "../../classify/state.js";
import type { Sample } from "../../drive/channels.js";
import { Course } from "../../drive/course.js";
import type { Position } from "../../drive/track.js";
import type { Boundary } from "../../trip/boundary.js";
import { startBoundary } from "../../trip/boundary.js";
import type { Sighting, StoredRecording } from "../events.js";
import { type Correction, SpeedCheck } from "../speed-check.js";
import { contentOf } from "../store.js";

export const CHECKPOINT_VERSION = 2;

/** What the monitor remembers of a recording that goes on. */
export interface Judging {
  monitor: TripState;
  boundary: Boundary;
  fix?: Position & { time: number };
  /** Of a tracker's. */
  course?: Course;
  speedCheck?: SpeedCheck;
  /** The one by which its rows so far were judged. */
  correction?: Correction;
}

/** What is kept of a tracker's recording. Times are those of its reports. */
export interface Tracking {
  movedAt: number;
  hasMoved?: boolean;
  /** Reports that wait for any that they have overtaken, in order, each with when the broker heard it. */
  waiting: { sample: Sample; heardAt: number }[];
  /** Of the latest that were judged. */
  judged: number[];
  /** When the broker heard the first report that came too late for its turn. */
  staleSince?: number;
}

export interface Recording extends StoredRecording {
  heardAt: number;
  /** How many of its rows were judged, and how many of them its last rating had. */
  rows: number;
  ratedRows?: number;
  /** It tells a new judgement's alerts from those that were withdrawn. */
  edition?: string;
  /** Absent once it has ended. */
  judging?: Judging;
  tracking?: Tracking;
}

/** All that a worker keeps of a vehicle. */
export interface Checkpoint {
  version: typeof CHECKPOINT_VERSION;
  /** The sequence number of the last batch that was handled, which the broker heard when the sighting says. */
  handled: number;
  /** The latest few, oldest first. */
  recordings: Recording[];
  /** The time of a tracker's last report that belongs to no recording. */
  parkedAt?: number;
  sighting: Sighting;
}

const count = z.int().min(0);
const checkpointSchema = z.object({
  version: z.literal(CHECKPOINT_VERSION),
  handled: count,
  recordings: z.array(
    z.looseObject({
      trip: z.string(),
      from: count,
      rows: count,
      heardAt: z.number(),
      judging: z
        .looseObject({
          monitor: z.unknown().transform(restoreTrip),
          boundary: z.unknown().transform((stored) => checkedAgainst(startBoundary(), stored, "boundary")),
          course: z
            .unknown()
            .transform((stored) => Object.assign(new Course(), stored))
            .optional(),
          speedCheck: z.unknown().transform(SpeedCheck.restore).optional(),
        })
        .optional(),
    }),
  ),
  parkedAt: z.number().optional(),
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

interface Version1 extends Pick<Checkpoint, "handled" | "sighting"> {
  place: StoredRecording;
  rows: number;
  monitor?: TripState;
}

/** Version 1 knew one recording and did not follow trips, so the one under way counts as the recording's first. */
function fromVersion1({ handled, sighting, place, rows, monitor }: Version1) {
  const movedAt = monitor?.motion.clock.now ?? 0;
  const judging = monitor && { monitor, boundary: { ...startBoundary(), movedAt, heardAt: movedAt } };
  return { version: 2, handled, sighting, recordings: [{ ...place, rows, heardAt: sighting.heardAt, judging }] };
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Sample } from "../drive/sample.js";
import type { Trip } from "../drive/trip.js";

/** A gap in the log is played as at most this many of its seconds. */
const LONGEST_PAUSE = 4;
/** Samples due within this many milliseconds go out together, as timers are no finer. */
const TIMER_GRAIN = 2;

/** The same trip, with its samples released as they were logged, `speed` times as fast. */
export function paced(trip: Trip, speed: number): Trip {
  async function* batches() {
    let dueAt: number | undefined;
    let lastTime = 0;
    for await (const batch of trip.batches) {
      let due: Sample[] = [];
      for (const sample of batch) {
        const pause = Math.min(Math.max(sample.time - lastTime, 0), LONGEST_PAUSE);
        dueAt = dueAt === undefined ? performance.now() : dueAt + (1000 * pause) / speed;
        lastTime = sample.time;
        if (dueAt - performance.now() > TIMER_GRAIN) {
          yield due;
          due = [];
          await sleep(dueAt - performance.now());
        }
        due.push(sample);
      }
      yield due;
    }
  }
  return { ...trip, batches: batches() };
}

import type { MonoTypeOperatorFunction } from "rxjs";
import { defer, map } from "rxjs";
import type { Sample } from "../drive/channels.js";
import type { Remark } from "../drive/log.js";
import { factorOf } from "../ingest/lexicon/units.js";

/** A source that has been silent for this many seconds, and then goes back in time, has started its clock again. */
const RESTART_SECONDS = 60;
const DAY = 86_400;

/** Checks a live source's times against the wall clock. They are recorded as they leave here, and so replay alike. */
export function checkTimes(id: string, remark: Remark): MonoTypeOperatorFunction<Sample> {
  return (samples) =>
    defer(() => {
      let last: { time: number; heardAt: number } | undefined;
      let unit: string | undefined;
      let offset = 0;
      return samples.pipe(
        map((sample) => {
          const now = Date.now() / 1000;
          // No time in seconds is the present one in milliseconds.
          const own =
            sample.time > 100 * now
              ? ["ms", "us", "ns"].find((name) => Math.abs(inSeconds(sample.time, name) - now) < DAY)
              : undefined;
          if (own && own !== unit) remark(`${id}: by the clock, its times are in ${own} and not in seconds`);
          unit = own ?? unit;
          const time = own ? inSeconds(sample.time, own) : sample.time;
          if (last && now - last.heardAt > RESTART_SECONDS && time + offset < last.time - RESTART_SECONDS / 10)
            offset = last.time + (now - last.heardAt) - time;
          last = { time: time + offset, heardAt: now };
          return last.time === sample.time ? sample : { ...sample, time: last.time };
        }),
      );
    });
}

const inSeconds = (time: number, unit: string) => time * (factorOf("time", unit) as number);

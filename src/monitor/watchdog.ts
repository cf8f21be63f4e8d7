import type { MonoTypeOperatorFunction, Observable } from "rxjs";
import { defer, filter, interval, map, merge, takeWhile, tap } from "rxjs";
import { followInterval, SLOW_REFRESH, silenceLimit } from "../drive/clock.js";
import { movesOn } from "../drive/motion.js";
import type { MonitorEvent } from "./events.js";
import { onAssessment } from "./events.js";

const CHECK_MILLISECONDS = 100;
/** A source of a reading a second, or faster, is never waited for longer than this. */
const LONGEST_QUICK_WAIT = 2.7;
/** After this many seconds a silence is no hiccup, and is told again. */
export const LONG_SILENCE = 8;

/** Adds `silence` when the samples' time stops moving on, which it judges by the wall clock, and each `outage`. */
export function watchdog(outages: Observable<string>): MonoTypeOperatorFunction<MonitorEvent> {
  return (events) =>
    defer(() => {
      let heardAt = 0;
      let usualInterval: number | undefined;
      /** The seconds of silence at which it is next told. */
      let limit = Infinity;
      const hear = onAssessment(({ motion }) => {
        if (!movesOn(motion)) return;
        if (motion.elapsed > 0) usualInterval = followInterval(usualInterval ?? motion.elapsed, motion.elapsed);
        heardAt = performance.now();
        limit = Math.min(
          silenceLimit(usualInterval ?? 0),
          motion.refresh > SLOW_REFRESH ? Infinity : LONGEST_QUICK_WAIT,
        );
      });
      const silences = interval(CHECK_MILLISECONDS).pipe(
        map(() => (performance.now() - heardAt) / 1000),
        filter((seconds) => seconds > limit),
        map((seconds): MonitorEvent => {
          limit = seconds < LONG_SILENCE ? LONG_SILENCE : Infinity;
          return { type: "silence", seconds };
        }),
      );
      const reasons = outages.pipe(map((reason): MonitorEvent => ({ type: "outage", reason })));
      return merge(events.pipe(tap(hear)), silences, reasons).pipe(takeWhile(({ type }) => type !== "ended", true));
    });
}

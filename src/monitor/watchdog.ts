import type { MonoTypeOperatorFunction } from "rxjs";
import { defer, filter, interval, map, merge, takeWhile, tap } from "rxjs";
import { followInterval, silenceLimit } from "../drive/clock.js";
import type { MonitorEvent } from "./events.js";

const CHECK_MILLISECONDS = 100;

/** Adds `silence` when samples stop arriving. It is the one stage that judges by the wall clock. */
export function watchdog(): MonoTypeOperatorFunction<MonitorEvent> {
  return (events) =>
    defer(() => {
      let heardAt: number | undefined;
      let usualInterval: number | undefined;
      const hear = (event: MonitorEvent) => {
        if (event.type !== "assessment") return;
        heardAt = performance.now();
        const { elapsed } = event.motion;
        if (elapsed > 0) usualInterval = followInterval(usualInterval ?? elapsed, elapsed);
      };
      const silences = interval(CHECK_MILLISECONDS).pipe(
        filter(() => heardAt !== undefined && performance.now() - heardAt > 1000 * silenceLimit(usualInterval ?? 0)),
        map((): MonitorEvent => {
          heardAt = undefined;
          return { type: "silence" };
        }),
      );
      return merge(events.pipe(tap(hear)), silences).pipe(takeWhile(({ type }) => type !== "ended", true));
    });
}

import {
  connect,
  defer,
  endWith,
  filter,
  ignoreElements,
  interval,
  map,
  merge,
  type OperatorFunction,
  takeUntil,
  tap,
} from "rxjs";
import { type Alert, type Assessment, isAssessment } from "../classify/assessment.js";
import { followInterval, silenceLimit } from "../drive/clock.js";

/** The source has stopped sending, so nothing is known of the present. */
export const SILENCE = Object.freeze({ silence: true });
export type LiveEvent = Assessment | Alert | typeof SILENCE;

const CHECK_MILLISECONDS = 100;

/** Adds `SILENCE` when samples stop arriving. It is the one stage that judges by the wall clock. */
export function watchdog(): OperatorFunction<Assessment | Alert, LiveEvent> {
  return connect((events) =>
    defer(() => {
      let heardAt: number | undefined;
      let usualInterval: number | undefined;
      const arrivals = events.pipe(
        tap((event) => {
          if (!isAssessment(event)) return;
          heardAt = performance.now();
          const { elapsed } = event.motion;
          if (elapsed > 0) usualInterval = followInterval(usualInterval ?? elapsed, elapsed);
        }),
      );
      const silences = interval(CHECK_MILLISECONDS).pipe(
        takeUntil(events.pipe(ignoreElements(), endWith(true))),
        filter(() => heardAt !== undefined && performance.now() - heardAt > 1000 * silenceLimit(usualInterval ?? 0)),
        map(() => {
          heardAt = undefined;
          return SILENCE;
        }),
      );
      return merge(arrivals, silences);
    }),
  );
}

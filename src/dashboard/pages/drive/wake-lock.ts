import { useEffect } from "preact/hooks";
import { exhaustMap, filter, fromEvent, merge, startWith } from "rxjs";
import { taps } from "./taps.js";

/** The browser lets go of the lock whenever the page is hidden, and may refuse it, so it is asked for again and again. */
export function useWakeLock(isWanted: boolean): void {
  useEffect(() => {
    if (!isWanted) return;
    let lock: WakeLockSentinel | undefined;
    const asking = merge(taps, fromEvent(document, "visibilitychange"))
      .pipe(
        startWith(undefined),
        filter(() => !document.hidden && lock?.released !== false),
        exhaustMap(async () => {
          lock = await navigator.wakeLock?.request().catch(() => undefined);
          if (asking.closed) await lock?.release();
        }),
      )
      .subscribe();
    return () => {
      asking.unsubscribe();
      void lock?.release();
    };
  }, [isWanted]);
}

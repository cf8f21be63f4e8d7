import { type MonoTypeOperatorFunction, map, type Observable, startWith, withLatestFrom } from "rxjs";
import { lateralFromYaw, TYRE_LIMIT } from "../drive/car.js";
import type { Sample } from "../drive/channels.js";

/** A rate of turn older than this many milliseconds says nothing of the present. */
const FRESH_MILLISECONDS = 400;

/** Gives samples that have no yaw rate the latest one from a mounted phone. They are recorded with it, and so replay alike. */
export function withPhoneYaw(rates: Observable<number | null>): MonoTypeOperatorFunction<Sample> {
  const stamped = rates.pipe(
    map((rate) => ({ rate, heardAt: performance.now() })),
    startWith({ rate: null, heardAt: 0 }),
  );
  let speed = 0;
  let hasOwnYaw = false;
  return (samples) =>
    samples.pipe(
      withLatestFrom(stamped, (sample, { rate, heardAt }) => {
        speed = sample.speed ?? speed;
        // Apps log a channel that the car lacks as 0 throughout.
        hasOwnYaw ||= Boolean(sample.yaw);
        if (
          rate === null ||
          (hasOwnYaw && sample.yaw !== undefined) ||
          performance.now() - heardAt > FRESH_MILLISECONDS
        )
          return sample;
        // No car turns faster than its tyres allow, so that was a hand.
        return Math.abs(lateralFromYaw(speed, rate)) > 1.2 * TYRE_LIMIT ? sample : { ...sample, yaw: rate };
      }),
    );
}

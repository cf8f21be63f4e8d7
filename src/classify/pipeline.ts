import { filter, Observable, type OperatorFunction, of } from "rxjs";
import type { Sample } from "../drive/channels.js";
import type { Log } from "../drive/log.js";
import { startBelief } from "../model/tracker.js";
import { type Alert, type Assessment, isAlert } from "./assessment.js";
import { prepare, type Setup } from "./setup.js";
import type { TripState } from "./state.js";
import { startTrip } from "./state.js";
import { finish, step } from "./step.js";

/**
 * Gives an assessment for each sample, followed by each alert that it raised or cleared. When the samples end or
 * fail, the alerts that still stand are cleared. Each subscription is a new trip, unless `state` resumes one.
 */
export function classify(setup: Setup = prepare(), state?: TripState): OperatorFunction<Sample, Assessment | Alert> {
  return classifyBy(of(setup), state);
}

/** As `classify`, by the latest of some setups, of which the first must come at once. */
export function classifyBy(setups: Observable<Setup>, state?: TripState): OperatorFunction<Sample, Assessment | Alert> {
  return (samples) =>
    new Observable((subscriber) => {
      const trip = state ?? startTrip();
      let setup: Setup;
      const following = setups.subscribe((next) => {
        // A belief is in one model's modes, and means nothing to another.
        if (setup && setup.model !== next.model) trip.belief = startBelief();
        setup = next;
      });
      subscriber.add(following);
      const emit = (alerts: readonly Alert[]) => {
        for (let index = 0; index < alerts.length; index++) subscriber.next(alerts[index]);
      };
      return samples.subscribe({
        next(sample) {
          const assessment = step(trip, sample, setup);
          subscriber.next(assessment);
          emit(assessment.alerts);
        },
        error(error) {
          emit(finish(trip));
          subscriber.error(error);
        },
        complete() {
          emit(finish(trip));
          subscriber.complete();
        },
      });
    });
}

/** Keeps each alert once, when it has been cleared. */
export function finishedAlerts(): OperatorFunction<Assessment | Alert, Alert> {
  return filter((event): event is Alert => isAlert(event) && event.clearedAt !== null);
}

/** A log's samples. The next batch is pulled only when the last has been handled, as RxJS has no backpressure. */
export function samplesOf({ batches }: Log): Observable<Sample> {
  return new Observable((subscriber) => {
    const pull = async () => {
      for await (const batch of batches) {
        for (let index = 0; index < batch.length; index++) subscriber.next(batch[index]);
        if (subscriber.closed) return;
      }
    };
    pull().then(
      () => subscriber.complete(),
      (error) => subscriber.error(error),
    );
  });
}

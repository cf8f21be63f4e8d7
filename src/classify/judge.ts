import { type Observable, tap } from "rxjs";
import { droppedReadings } from "../drive/motion.js";
import type { Sample } from "../drive/sample.js";
import type { Trip } from "../drive/trip.js";
import { type Alert, type Assessment, isAssessment } from "./assessment.js";
import { Coverage, remarksOnDropped } from "./coverage.js";
import { classify, samplesOf } from "./pipeline.js";
import type { Setup } from "./setup.js";
import { startTrip } from "./step.js";

type Remark = (text: string) => void;

export function judgeTrip(trip: Trip, setup: Setup, remark: Remark): Observable<Assessment | Alert> {
  return judgeSamples(trip.id, samplesOf(trip), setup, remark);
}

/** The pipeline, and at its end a remark on each thing that could not be judged. */
export function judgeSamples(
  id: string,
  samples: Observable<Sample>,
  setup: Setup,
  remark: Remark,
): Observable<Assessment | Alert> {
  const state = startTrip();
  const coverage = new Coverage();
  return samples.pipe(
    classify(setup, state),
    tap({
      next(event) {
        if (isAssessment(event)) coverage.add(event);
      },
      complete() {
        for (const text of [...remarksOnDropped(droppedReadings(state.motion)), ...coverage.remarks()])
          remark(`${id}: ${text}`);
      },
    }),
  );
}

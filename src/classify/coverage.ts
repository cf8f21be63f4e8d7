import type { Observable } from "rxjs";
import { pipe, tap } from "rxjs";
import { LONGEST_WATCHED_STEP } from "../drive/clock.js";
import type { DroppedReadings } from "../drive/estimate.js";
import { droppedReadings } from "../drive/estimate.js";
import type { Remark } from "../drive/log.js";
import { signalsOf } from "../model/features.js";
import { clockTime } from "../ui/words.js";
import { type Assessment, BENDS_NOT_WATCHED, isAssessment } from "./assessment.js";
import { classifyBy } from "./pipeline.js";
import type { Setup } from "./setup.js";
import { startTrip } from "./state.js";

/** A blind spot is worth a remark from this share of a trip. */
const NOTABLE_SHARE = 0.02;
const SET_ASIDE = {
  speed: "the speed is set aside until it is calm again, as no car does what it shows",
  steering: "the steering is set aside while it is stuck, or the car's motion contradicts it",
  yaw: "the yaw rate is set aside, as it is far too small for the steering. Check its unit",
  all: "nothing is judged while the logger repeats all its readings",
};

/** Adds up what could not be judged in a trip, so that silence is not taken for safety. */
class Coverage {
  private seconds = 0;
  private withoutData = 0;
  private withoutBends = 0;
  private unfamiliar = 0;
  private sparse = 0;
  private readonly heard = new Set<string>();
  private readonly setAside = new Set<string>();

  constructor(private readonly remark: Remark) {}

  add({ motion, unfamiliar }: Assessment): void {
    if (motion.setAside && !this.setAside.has(motion.setAside)) {
      this.setAside.add(motion.setAside);
      this.remark(`from ${clockTime(motion.time)}, ${SET_ASIDE[motion.setAside]}`);
    }
    for (const signal in motion.signals) this.heard.add(signal);
    this.seconds += motion.elapsed;
    if (motion.speed === undefined) this.withoutData += motion.elapsed;
    if (motion.lateral === undefined && motion.speed !== undefined) this.withoutBends += motion.elapsed;
    if (motion.elapsed > LONGEST_WATCHED_STEP) this.sparse += motion.elapsed;
    if (unfamiliar) this.unfamiliar += motion.elapsed;
  }

  remarks(signals: readonly string[]): string[] {
    const lacking = signals.filter((signal) => !this.heard.has(signal));
    const spots = [
      ...lacking.map((signal) => [this.seconds, `no ${signal}: the modes are told without it`] as const),
      [this.withoutData, "no speed: nothing is watched"],
      [this.sparse, "rows are over 4 s apart: hard braking goes unseen"],
      [this.withoutBends, BENDS_NOT_WATCHED],
      [this.unfamiliar, "the driving is unlike any of the model's modes"],
    ] as const;
    return spots
      .map(([seconds, words]) => ({ share: seconds / this.seconds, words }))
      .filter(({ share }) => share >= NOTABLE_SHARE)
      .map(({ share, words }) => (share > 0.995 ? words : `${words} for ${Math.round(100 * share)}% of the drive`));
  }
}

export function remarksOnDropped(dropped: DroppedReadings): string[] {
  const counts = Object.entries(dropped).map(([channel, count]) => `${count} of ${channel}`);
  return counts.length > 0 ? [`dropped impossible readings: ${counts.join(", ")}`] : [];
}

/** `classifyBy`, and at the end a remark on each thing that could not be judged. `id` names the log in them. */
export function classifyAndRemark(setups: Observable<Setup>, id: string, remark: Remark) {
  const state = startTrip();
  const coverage = new Coverage((text) => remark(`${id}: ${text}`));
  let signals: string[] = [];
  const noteSignals = ({ model }: Setup) => {
    signals = signalsOf(model);
  };
  return pipe(
    classifyBy(setups.pipe(tap(noteSignals)), state),
    tap({
      next: (event) => isAssessment(event) && coverage.add(event),
      complete() {
        for (const text of [...remarksOnDropped(droppedReadings(state.motion)), ...coverage.remarks(signals)])
          remark(`${id}: ${text}`);
      },
    }),
  );
}

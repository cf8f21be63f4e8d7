import { TYPICAL_CAR } from "../drive/car.js";
import type { Sample } from "../drive/channels.js";
import { estimateMotion, startMotion } from "../drive/estimate.js";
import type { Log } from "../drive/log.js";
import { positionOf } from "../drive/track.js";
import { roundTo } from "../drive/units.js";

/** What a drive shows of the road: about a fix a second, in runs that are broken by gaps. */
export type Pass = PassFix[][];
export type PassFix = [latitude: number, longitude: number, heading: number, speed: number];

const SHORTEST_STEP = 0.45;
/** Between fixes further apart than this many seconds, a bend can hide. */
const LONGEST_STEP = 4.5;
/** Below this many km/h a heading wanders. */
const SLOWEST = 10;

/** Gathers a pass from samples, whose channels may come on rows of their own. */
export class PassRecorder {
  readonly pass: Pass = [];
  private heading: number | undefined;
  private last: { time: number; latitude: number; longitude: number } | undefined;

  add(sample: Sample, time: number, speed: number | undefined): void {
    this.heading = sample.heading ?? this.heading;
    const position = sample.latitude === undefined ? undefined : positionOf(sample);
    const { last, heading } = this;
    if (!position || heading === undefined || speed === undefined) return;
    const { latitude, longitude } = position;
    const step = Math.abs(time - (last?.time ?? Infinity));
    if (step < SHORTEST_STEP || (last?.latitude === latitude && last.longitude === longitude && speed >= SLOWEST))
      return;
    this.last = { time, latitude, longitude };
    if (step > LONGEST_STEP) this.pass.push([]);
    if (speed >= SLOWEST)
      this.pass.at(-1)?.push([roundTo(latitude, 6), roundTo(longitude, 6), roundTo(heading, 1), Math.round(speed)]);
  }
}

export async function passOf({ batches }: Log): Promise<Pass> {
  const [recorder, state] = [new PassRecorder(), startMotion()];
  for await (const batch of batches) {
    for (const sample of batch) {
      const { time, speed } = estimateMotion(state, sample, TYPICAL_CAR);
      recorder.add(sample, time, speed);
    }
  }
  return recorder.pass;
}

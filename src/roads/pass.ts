import { TYPICAL_CAR } from "../drive/car.js";
import type { Sample } from "../drive/channels.js";
import { estimateMotion, startMotion } from "../drive/estimate.js";
import type { Log } from "../drive/log.js";
import { Series } from "../drive/series.js";
import { positionOf } from "../drive/track.js";
import { roundTo } from "../drive/units.js";

/** What a drive shows of the road: about a fix a second, in runs that are broken by gaps. */
export type Pass = PassFix[][];
export type PassFix = [latitude: number, longitude: number, heading: number, speed: number];

const DECIMALS = [6, 6, 1, 0];
const SHORTEST_STEP = 0.45;
/** Between fixes further apart than this many seconds, a bend can hide. */
const LONGEST_STEP = 4.5;
/** Below this many km/h a heading wanders. */
const SLOWEST = 10;

/** Gathers a pass from samples, whose channels may come on rows of their own. */
export class PassRecorder {
  private readonly fixes = new Series(["latitude", "longitude", "heading", "speed"]);
  private heading: number | undefined;
  private last: { time: number; latitude: number; longitude: number } | undefined;

  /** Fixes after the first `most` are passed over. */
  constructor(private readonly most = Infinity) {}

  add(sample: Sample, time: number, speed: number | undefined): void {
    this.heading = sample.heading ?? this.heading;
    const position = sample.latitude === undefined ? undefined : positionOf(sample);
    const { last, heading, fixes } = this;
    if (!position || heading === undefined || speed === undefined || speed < SLOWEST || fixes.length >= this.most)
      return;
    const { latitude, longitude } = position;
    const isRepeat = last?.latitude === latitude && last.longitude === longitude;
    if (isRepeat || Math.abs(time - (last?.time ?? Infinity)) < SHORTEST_STEP) return;
    this.last = { time, latitude, longitude };
    fixes.push(time, [latitude, longitude, heading, speed]);
  }

  finish(): Pass {
    const { fixes } = this;
    const [pass, times]: [Pass, ArrayLike<number>] = [[], fixes.column("time")];
    for (let row = 0; row < fixes.length; row++) {
      if (row === 0 || Math.abs(times[row] - times[row - 1]) > LONGEST_STEP) pass.push([]);
      pass[pass.length - 1].push(DECIMALS.map((decimals, slot) => roundTo(fixes.at(row, slot), decimals)) as PassFix);
    }
    return pass;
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
  return recorder.finish();
}

import type { Sample } from "../drive/channels.js";
import { estimateMotion, startMotion } from "../drive/estimate.js";
import { roundTo } from "../drive/units.js";
import { Densities, distanceFromSafe, JOINING_SECONDS, LEAST_STRAYING } from "../model/density.js";
import { definitionOf, writeFeatures } from "../model/features.js";
import type { Model } from "../model/model.js";
import { isShownSafe } from "../model/model.js";
import type { Departure } from "../trip/summary.js";
import { total } from "./habits.js";

const CHECK_SECONDS = 0.5;
/** A shorter stretch than this many seconds is none. */
const SHORTEST_SECONDS = 1;

export const secondsAway = (departures: readonly Departure[]) => total(departures.map(({ from, to }) => to - from));

/** Finds where a pupil left an instructor's modes. */
export class DepartureFinder {
  private readonly found: Departure[] = [];
  private readonly densities: Densities;
  private readonly row: Float64Array;
  /** For the latest stretch: how far each kind of difference went, added up over its moments. */
  private readonly differences = new Map<string, number>();
  private readonly state = startMotion();
  private checkedAt = -Infinity;

  constructor(private readonly reference: Model) {
    this.densities = new Densities(reference);
    this.row = new Float64Array(reference.features.length);
  }

  /** The Motion is worked out anew, for the reference's car. */
  add(sample: Sample): void {
    const motion = estimateMotion(this.state, sample, this.reference.car);
    if (motion.speed === undefined || Math.abs(motion.time - this.checkedAt) < CHECK_SECONDS) return;
    this.checkedAt = motion.time;
    const { row, densities } = this;
    const { modes, features, baseline } = this.reference;
    writeFeatures(motion, features, row);
    densities.take(row);
    const distance = distanceFromSafe(densities, modes);
    if (distance > (baseline?.distance ?? LEAST_STRAYING) && distance < Infinity)
      this.note(motion.time, this.nearestMode(), roundTo(distance, 1));
  }

  /** Those that began within a span of the log. */
  between(from: number, to: number): Departure[] {
    return this.found.filter((own) => own.from >= from && own.from < to && own.to - own.from >= SHORTEST_SECONDS);
  }

  /** Far from all modes, the nearest by its own spread is merely the widest. So this goes by the narrowest spreads. */
  private nearestMode(): number {
    const { modes, features } = this.reference;
    const variances = features.map((_, at) => Math.min(...modes.map(({ covariance }) => covariance[at][at])));
    const gaps = modes.map((mode) =>
      isShownSafe(mode)
        ? total(mode.mean.map((value, at) => (this.row[at] - value) ** 2 / variances[at] || 0))
        : Infinity,
    );
    return gaps.indexOf(Math.min(...gaps));
  }

  private note(time: number, mode: number, distance: number): void {
    const latest = this.found.at(-1);
    const goesOn = latest !== undefined && time - latest.to <= JOINING_SECONDS;
    const { name, mean, covariance } = this.reference.modes[mode];
    const { differences } = this;
    if (goesOn) this.found.pop();
    else differences.clear();
    this.reference.features.forEach((feature, at) => {
      const offset = (this.row[at] - mean[at]) / Math.sqrt(covariance[at][at]) || 0;
      const words = definitionOf(feature)[offset > 0 ? "higher" : "lower"];
      differences.set(words, (differences.get(words) ?? 0) + Math.abs(offset));
    });
    const [what] = [...differences].reduce((most, other) => (other[1] > most[1] ? other : most));
    const worst = goesOn && latest.distance >= distance ? latest : { mode: name, distance };
    const from = goesOn ? latest.from : roundTo(time, 1);
    this.found.push({ from, to: roundTo(time + CHECK_SECONDS, 1), mode: worst.mode, what, distance: worst.distance });
  }
}

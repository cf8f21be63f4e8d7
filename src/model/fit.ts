import { Densities } from "./density.js";
import type { Model } from "./model.js";

/** A mode's time counts by this power, so that a rare mode is not drowned by the tail of a common one. */
const WEIGHT_POWER = 0.3;
/** A mode whose log-likelihood is this far behind the best one is ruled out. */
const HOPELESS = 16;

/** A squared distance that few members pass, and the log-likelihood that is lost for each unit past it. */
const REACH = 4;
const FALL_OFF = 4;

/** How well each mode fits one row of features, with no regard for the rows before it. */
export class Fit {
  readonly densities: Densities;
  /** For each mode: its log-likelihood less the best one's, or -Infinity if it is ruled out. */
  readonly shortfalls: Float64Array;
  best = 0;
  /** The squared Mahalanobis distance to the best mode. */
  distance = 0;
  private readonly logWeights: Float64Array;

  /** A mode that `fallsOff` loses likelihood much faster beyond its members' reach. */
  constructor(
    model: Pick<Model, "features" | "modes">,
    private readonly fallsOff: readonly boolean[] = [],
  ) {
    this.densities = new Densities(model);
    this.shortfalls = new Float64Array(model.modes.length);
    this.logWeights = Float64Array.from(model.modes, ({ seconds }) => WEIGHT_POWER * Math.log(seconds));
  }

  /** Takes a row as `writeFeatures` gives it. Beginning with a `likely` mode lets most others be given up early. */
  measure(row: Float64Array, likely = 0): void {
    const { densities, shortfalls, logWeights } = this;
    const count = shortfalls.length;
    densities.take(row);
    let highest = -Infinity;
    for (let turn = 0, mode = likely; turn < count; turn++, mode = mode + 1 === count ? 0 : mode + 1) {
      const peak = densities.logPeak(mode) + logWeights[mode];
      const distance = densities.distance(mode, 2 * (peak - highest + HOPELESS));
      const beyond = this.fallsOff[mode] && distance > REACH ? FALL_OFF * (distance - REACH) : 0;
      shortfalls[mode] = peak - distance / 2 - beyond;
      // A tie goes to the first mode, whichever was likely.
      if (shortfalls[mode] < highest || (shortfalls[mode] === highest && mode > this.best)) continue;
      highest = shortfalls[mode];
      this.best = mode;
      this.distance = distance;
    }
    for (let mode = 0; mode < count; mode++)
      shortfalls[mode] = shortfalls[mode] > highest - HOPELESS ? shortfalls[mode] - highest : -Infinity;
  }

  /** The row's memberships, which sum to 1. */
  memberships(): number[] {
    const shares = Array.from(this.shortfalls, Math.exp);
    const total = shares.reduce((sum, share) => sum + share);
    return shares.map((share) => share / total);
  }
}

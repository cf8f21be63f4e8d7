import { logPeakDensity, whiteningMatrix } from "../cluster/mixture/cholesky.js";
import { AXES } from "../drive/limits.js";
import type { Feature } from "./features.js";
import { isLoad } from "./features.js";
import type { Mode, Model, Sequel } from "./model.js";
import { isShownSafe } from "./model.js";

/** Every mode's Gaussian over the features that are present. The others are marginalised out by leaving them out. */
interface Marginal {
  size: number;
  /** For each mode and each whitened axis: where its mean lies on that axis, then the axis's weights. */
  axes: Float64Array;
  logPeaks: Float64Array;
  /** For each mode and each of `AXES`: the growth's spread about a plane, its mean, the plane's offset from that at 0, and its slopes. */
  growths: Float64Array;
}

/** A mode is told by a load whose mean is this many m/s², or m/s³, or more. Without that load, it is this much less likely. */
const DEFINING_LOAD = 1.5;
const UNTOLD = -1000;
/** In m/s². Nothing is foreseen more surely than this. */
const LEAST_SPREAD = 0.3;

/** A plane is followed for this many standard deviations from its mode, and no further. */
const TRUSTED_REACH = 2;

/** The features without which a mode cannot be told from ordinary driving. */
export function definingFeatures({ mean }: Mode, features: readonly Feature[]): Feature[] {
  return features.filter((feature, at) => isLoad(feature) && Math.abs(mean[at]) >= DEFINING_LOAD);
}

/** Measures rows of features against a model's modes. It holds nothing that outlasts a row. */
export class Densities {
  private readonly marginals = new Map<number, Marginal>();
  private marginal: Marginal;
  private mask = 0;
  /** The features that the row has. */
  private readonly values: Float64Array;

  constructor(private readonly model: Pick<Model, "features" | "modes">) {
    this.values = new Float64Array(model.features.length);
    this.marginal = this.marginalFor(this.mask);
  }

  /** Takes the row to measure, as `writeFeatures` gives it. */
  take(row: Float64Array): void {
    const { values } = this;
    let mask = 0;
    for (let feature = 0, count = 0; feature < values.length; feature++) {
      if (Number.isNaN(row[feature])) continue;
      values[count++] = row[feature];
      mask |= 1 << feature;
    }
    if (mask !== this.mask) this.marginal = this.marginalFor(mask);
    this.mask = mask;
  }

  /** The squared Mahalanobis distance from the row to a mode, or some part of it that is over `enough`. */
  distance(mode: number, enough = Infinity): number {
    const { values } = this;
    const { size, axes } = this.marginal;
    let at = (mode * size * (size + 3)) >> 1;
    let sum = 0;
    for (let i = 0; i < size && sum <= enough; i++) {
      let offset = -axes[at++];
      for (let j = 0; j <= i; j++) offset += axes[at++] * values[j];
      sum += offset * offset;
    }
    return sum;
  }

  /** The log of a mode's density at its mean, over the row's features. */
  logPeak(mode: number): number {
    return this.marginal.logPeaks[mode];
  }

  /** The share of a mode's members that were like this row, and whose load along an axis went on to grow by `room`. */
  chanceOfGrowth(mode: number, axis: number, room: number): number {
    const { values } = this;
    const { size, growths } = this.marginal;
    const at = (mode * AXES.length + axis) * (size + 3);
    let offset = growths[at + 2];
    for (let i = 0; i < size; i++) offset += growths[at + 3 + i] * values[i];
    const growth = growths[at + 1] + offset * Math.min(1, TRUSTED_REACH / Math.sqrt(this.distance(mode)));
    // This logistic curve is within 0.01 of the normal one.
    return 1 / (1 + Math.exp((1.7 * (room - Math.max(0, growth))) / growths[at]));
  }

  private marginalFor(mask: number): Marginal {
    const marginal = this.marginals.get(mask) ?? marginalise(this.model, mask);
    this.marginals.set(mask, marginal);
    return marginal;
  }
}

const dot = (first: readonly number[], second: readonly number[]) =>
  first.reduce((sum, value, at) => sum + value * second[at], 0);

function marginalise({ features, modes }: Pick<Model, "features" | "modes">, mask: number): Marginal {
  const kept = [...features.keys()].filter((feature) => mask & (1 << feature));
  const size = kept.length;
  const [axes, logPeaks, growths]: number[][] = [[], [], []];
  for (const mode of modes) {
    const whitening = whiteningMatrix(
      kept.flatMap((i) => kept.map((j) => mode.covariance[i][j])),
      size,
    );
    if (!whitening) throw new RangeError(`the covariance of "${mode.name}" is not positive definite`);
    const rows = kept.map((_, axis) => [...whitening.subarray(axis * size, axis * size + axis + 1)]);
    const mean = kept.map((feature) => mode.mean[feature]);
    const isTold = definingFeatures(mode, features).every((feature) => kept.includes(features.indexOf(feature)));
    axes.push(...rows.flatMap((weights) => [dot(weights, mean), ...weights]));
    logPeaks.push(logPeakDensity(whitening, size) + (isTold ? 0 : UNTOLD));
    for (const axis of AXES) growths.push(...regress(mode.leadsTo[axis], kept, rows, mean));
  }
  return {
    size,
    axes: Float64Array.from(axes),
    logPeaks: Float64Array.from(logPeaks),
    growths: Float64Array.from(growths),
  };
}

/** The least-squares plane of a sequel's growth over the `kept` features, of which `rows` is the whitening. */
function regress(sequel: Sequel | undefined, kept: number[], rows: number[][], mean: number[]): number[] {
  const { growth = 0, variance = 0 } = sequel ?? {};
  const covariance = kept.map((feature) => sequel?.covariance[feature] ?? 0);
  const whitened = rows.map((weights) => dot(weights, covariance));
  const slopes = kept.map((_, feature) =>
    dot(
      whitened,
      rows.map((weights) => weights[feature] ?? 0),
    ),
  );
  const spread = Math.sqrt(Math.max(LEAST_SPREAD ** 2, variance - dot(whitened, whitened)));
  return [spread, growth, -dot(slopes, mean), ...slopes];
}

/** Driving within this many standard deviations of a safe mode has not left it. */
export const LEAST_STRAYING = 4.5;
/** Stretches of straying that are closer than this many seconds are one. */
export const JOINING_SECONDS = 5;

/** In standard deviations, from the row that was last taken to the nearest of the model's own safe modes. */
export function distanceFromSafe(densities: Densities, modes: readonly Mode[]): number {
  let least = Infinity;
  for (let mode = 0; mode < modes.length; mode++)
    if (isShownSafe(modes[mode])) least = Math.min(least, densities.distance(mode, least));
  return Math.sqrt(least);
}

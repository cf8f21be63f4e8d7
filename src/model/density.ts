import { logPeakDensity, whiteningMatrix } from "../cluster/mixture/cholesky.js";
import { SLOT } from "./features.js";
import type { Model } from "./model.js";

/** Every mode's Gaussian over the features that are present. The others are marginalised out by leaving them out. */
interface Marginal {
  size: number;
  /** For each mode and each whitened axis: where its mean lies on that axis, then the axis's weights. */
  axes: Float64Array;
  logPeaks: Float64Array;
}

/** Measures rows of features against a model's modes. It holds nothing that outlasts a row. */
export class Densities {
  readonly slots: Int32Array;
  private readonly marginals = new Map<number, Marginal>();
  private marginal: Marginal;
  private mask = 0;
  /** The features that the row has. */
  private readonly values: Float64Array;

  constructor(private readonly model: Pick<Model, "features" | "modes">) {
    this.slots = Int32Array.from(model.features, (feature) => SLOT[feature]);
    this.values = new Float64Array(this.slots.length);
    this.marginal = this.marginalFor(this.mask);
  }

  /** Takes the row to measure, as `writeFeatures` gives it. */
  take(row: Float64Array): void {
    const { slots, values } = this;
    let mask = 0;
    for (let feature = 0, count = 0; feature < slots.length; feature++) {
      const value = row[slots[feature]];
      if (Number.isNaN(value)) continue;
      values[count++] = value;
      mask |= 1 << feature;
    }
    if (mask !== this.mask) this.marginal = this.marginalFor(mask);
    this.mask = mask;
  }

  /** The squared Mahalanobis distance from the row to a mode. */
  distance(mode: number): number {
    const { values } = this;
    const { size, axes } = this.marginal;
    let at = (mode * size * (size + 3)) >> 1;
    let sum = 0;
    for (let i = 0; i < size; i++) {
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

  private marginalFor(mask: number): Marginal {
    const marginal = this.marginals.get(mask) ?? marginalise(this.model, mask);
    this.marginals.set(mask, marginal);
    return marginal;
  }
}

function marginalise({ features, modes }: Pick<Model, "features" | "modes">, mask: number): Marginal {
  const kept = [...features.keys()].filter((feature) => mask & (1 << feature));
  const size = kept.length;
  const whitenings = modes.map(({ name, covariance }) => {
    const part = kept.flatMap((i) => kept.map((j) => covariance[i][j]));
    const whitening = whiteningMatrix(part, size);
    if (!whitening) throw new RangeError(`the covariance of "${name}" is not positive definite`);
    return whitening;
  });
  const axes = modes.flatMap(({ mean }, mode) =>
    kept.flatMap((_, axis) => {
      const weights = [...whitenings[mode].subarray(axis * size, axis * size + axis + 1)];
      return [weights.reduce((sum, weight, j) => sum + weight * mean[kept[j]], 0), ...weights];
    }),
  );
  const logPeaks = Float64Array.from(whitenings, (whitening) => logPeakDensity(whitening, size));
  return { size, axes: Float64Array.from(axes), logPeaks };
}

import { logPeakDensity, whiteningMatrix } from "../cluster/mixture/cholesky.js";
import { SLOT } from "./features.js";
import type { Model } from "./model.js";

/** Every mode's Gaussian over the features that are present. The others are marginalised out by leaving them out. */
interface Marginal {
  slots: number[];
  means: Float64Array;
  whitenings: Float64Array;
  logPeaks: Float64Array;
}

/** Measures rows of features against a model's modes. It holds nothing that depends on a trip. */
export class Densities {
  private readonly slots: number[];
  private readonly marginals: (Marginal | undefined)[] = [];
  private readonly offsets: Float64Array;

  constructor(private readonly model: Pick<Model, "features" | "modes">) {
    this.slots = model.features.map((feature) => SLOT[feature]);
    this.offsets = new Float64Array(this.slots.length);
  }

  /** Prepares for a row, as `writeFeatures` gives it. */
  marginalFor(row: Float64Array): Marginal {
    const { slots } = this;
    let mask = 0;
    for (let feature = 0; feature < slots.length; feature++) {
      if (!Number.isNaN(row[slots[feature]])) mask |= 1 << feature;
    }
    this.marginals[mask] ??= this.marginalise(mask);
    return this.marginals[mask] as Marginal;
  }

  /** The squared Mahalanobis distance from a row to a mode. */
  distance({ slots, means, whitenings }: Marginal, row: Float64Array, mode: number): number {
    const { offsets } = this;
    const size = slots.length;
    let sum = 0;
    for (let i = 0; i < size; i++) {
      offsets[i] = row[slots[i]] - means[mode * size + i];
      const at = (mode * size + i) * size;
      let whitened = 0;
      for (let j = 0; j <= i; j++) whitened += whitenings[at + j] * offsets[j];
      sum += whitened * whitened;
    }
    return sum;
  }

  private marginalise(mask: number): Marginal {
    const { modes } = this.model;
    const kept = this.slots.map((_, feature) => feature).filter((feature) => mask & (1 << feature));
    const whitenings = modes.map(({ name, covariance }) => {
      const part = kept.flatMap((i) => kept.map((j) => covariance[i][j]));
      const whitening = whiteningMatrix(part, kept.length);
      if (!whitening) throw new RangeError(`the covariance of "${name}" is not positive definite`);
      return whitening;
    });
    return {
      slots: kept.map((feature) => this.slots[feature]),
      means: Float64Array.from(modes.flatMap(({ mean }) => kept.map((feature) => mean[feature]))),
      whitenings: Float64Array.from(whitenings.flatMap((whitening) => [...whitening])),
      logPeaks: Float64Array.from(whitenings, (whitening) => logPeakDensity(whitening, kept.length)),
    };
  }
}

import { whiteningMatrix } from "./cholesky.js";
import type { Gaussian } from "./gaussian.js";

/** A feature that no new row holds stops fading at this weight, long before its square would round to 0. */
const FAINTEST = 1e-100;

/** Running sums from which a Gaussian follows. Each pair of features counts only the rows that hold both. */
export class Moments {
  private readonly size: number;
  /** For the pair (i, j): the weight, the sum of feature i, and the sum of their product. */
  private readonly weights: Float64Array;
  private readonly sums: Float64Array;
  private readonly products: Float64Array;

  /** `slots` are the features' places in a row. */
  constructor(private readonly slots: readonly number[]) {
    this.size = slots.length;
    this.weights = new Float64Array(this.size ** 2);
    this.sums = new Float64Array(this.size ** 2);
    this.products = new Float64Array(this.size ** 2);
  }

  /** Adds the row that starts at offset `at`. */
  add(data: Float64Array, at: number, weight: number): void {
    const { slots, size, weights, sums, products } = this;
    for (let i = 0; i < size; i++) {
      const value = data[at + slots[i]];
      if (Number.isNaN(value)) continue;
      for (let j = 0; j < size; j++) {
        const other = data[at + slots[j]];
        if (Number.isNaN(other)) continue;
        weights[i * size + j] += weight;
        sums[i * size + j] += weight * value;
        products[i * size + j] += weight * value * other;
      }
    }
  }

  /** Adds as much as `weight` rows drawn from a Gaussian would. A feature whose mean is NaN is missing from them. */
  addGaussian({ mean, covariance }: Gaussian, weight: number): void {
    const { size, weights, sums, products } = this;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) {
        if (Number.isNaN(mean[i] + mean[j])) continue;
        weights[i * size + j] += weight;
        sums[i * size + j] += weight * mean[i];
        products[i * size + j] += weight * (covariance[i][j] + mean[i] * mean[j]);
      }
    }
  }

  /** Keeps this share of the evidence so far. */
  fade(share: number): void {
    const { weights, sums, products } = this;
    for (let at = 0; at < weights.length; at++) {
      if (weights[at] * share < FAINTEST) continue;
      weights[at] *= share;
      sums[at] *= share;
      products[at] *= share;
    }
  }

  /** NaN for a feature that no row held. */
  mean(feature: number): number {
    const at = feature * this.size + feature;
    return this.sums[at] / this.weights[at];
  }

  /** Over the first features, one for each of `leastSpreads`. One that no row held takes the `fallback`'s mean and variance. */
  gaussian(leastSpreads: readonly number[], fallback?: Gaussian): Gaussian {
    const features = [...leastSpreads.keys()];
    const known = features.map((i) => !Number.isNaN(this.mean(i)));
    const mean = features.map((i) => significant(known[i] ? this.mean(i) : (fallback?.mean[i] ?? 0)));
    const variance = (i: number) => (known[i] ? this.covariance(i, i) : (fallback?.covariance[i][i] ?? 0));
    // Pairs that rest on different rows need not fit together; weakening them always ends positive definite.
    for (let trust = 1; ; trust *= 0.7) {
      const entry = (i: number, j: number) =>
        i === j ? Math.max(variance(i), leastSpreads[i] ** 2) : trust * this.covariance(Math.min(i, j), Math.max(i, j));
      const covariance = features.map((i) => features.map((j) => significant(entry(i, j))));
      const margin = covariance.flatMap((row, i) => row.map((value, j) => (i === j ? 0.8 * value : value)));
      if (whiteningMatrix(margin, features.length)) return { mean, covariance };
    }
  }

  covariance(i: number, j: number): number {
    const { size, weights, sums, products } = this;
    const weight = weights[i * size + j];
    return weight > 0 ? products[i * size + j] / weight - (sums[i * size + j] * sums[j * size + i]) / weight ** 2 : 0;
  }
}

/** Six digits keep a model file readable. */
export function significant(value: number): number {
  return Number(value.toPrecision(6)) + 0;
}

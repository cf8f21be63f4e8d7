import { addRow, type Points } from "../points.js";
import { describeColumns } from "../scaling.js";
import { type Component, invert } from "./gaussian.js";

/** Added to each variance, as a share of its column's: real signals sit on exact values. */
const RIDGE = 1e-6;
/** A component this far behind the likeliest, in log density, gets none of the point. */
const NEGLIGIBLE = -18;

/**
 * A point as its monomials: 1, each coordinate, and each product of two. A Gaussian's log density is a dot product with
 * them, and its statistics are their sum, so both halves of EM are one flat loop in any dimension. Coordinates are
 * standardised first, which keeps the products small.
 */
export class Monomials {
  readonly size: number;
  /** Those of the point last given to `expand`. */
  readonly values: Float64Array;
  private readonly means: Float64Array;
  private readonly units: Float64Array;

  constructor(
    private readonly points: Points,
    private readonly regularisation: number,
  ) {
    const { means, variances } = describeColumns(points);
    this.size = ((points.dimension + 1) * (points.dimension + 2)) / 2;
    this.values = new Float64Array(this.size).fill(1);
    this.means = means;
    this.units = variances.map((variance) => Math.sqrt(variance) || 1);
  }

  expand(point: number): void {
    const { values, means, units } = this;
    const { data, dimension } = this.points;
    let at = 1 + dimension;
    for (let i = 0; i < dimension; i++) {
      const value = (data[point * dimension + i] - means[i]) / units[i];
      values[1 + i] = value;
      for (let j = 0; j <= i; j++) values[at++] = value * values[1 + j];
    }
  }

  /** Adds the point to one component's sums. */
  addTo(sums: Float64Array, component: number, weight: number): void {
    const { values, size } = this;
    addRow(values, 0, sums, component * size, size, weight);
  }

  /** Writes each component's share of the point into `shares`, and gives the point's log density. */
  share(coefficients: Float64Array, shares: Float64Array): number {
    const { values, size } = this;
    let most = -Infinity;
    for (let component = 0, from = 0; component < shares.length; component++, from += size) {
      // Two sums at once, so that each addition need not wait for the last.
      let even = size % 2 === 1 ? coefficients[from + size - 1] * values[size - 1] : 0;
      let odd = 0;
      for (let at = 1; at < size; at += 2) {
        even += coefficients[from + at - 1] * values[at - 1];
        odd += coefficients[from + at] * values[at];
      }
      shares[component] = even + odd;
      if (even + odd > most) most = even + odd;
    }
    let total = 0;
    for (let component = 0; component < shares.length; component++) {
      const behind = shares[component] - most;
      shares[component] = behind < NEGLIGIBLE ? 0 : behind === 0 ? 1 : Math.exp(behind);
      total += shares[component];
    }
    for (let component = 0; component < shares.length; component++) shares[component] /= total;
    return total === 1 ? most : most + Math.log(total);
  }

  /** For each component, the coefficients of its log density in the points' own units, its weight included. */
  coefficientsOf(sums: Float64Array, weighted = true): Float64Array {
    const logUnit = this.units.reduce((sum, unit) => sum + Math.log(unit), 0);
    const coefficients = this.standardComponents(sums).flatMap((component) => {
      const { mean, weight } = component;
      const { precision, logPeak } = invert(component);
      const entry = (i: number, j: number) => precision[i * mean.length + j];
      const linear = mean.map((_, i) => mean.reduce((sum, value, j) => sum + entry(i, j) * value, 0));
      const square = mean.flatMap((_, i) => mean.slice(0, i + 1).map((_, j) => -entry(i, j) / (i === j ? 2 : 1)));
      const offset = mean.reduce((sum, value, i) => sum + (value * linear[i]) / 2, 0);
      return [(weighted ? Math.log(weight) : 0) + logPeak - logUnit - offset, ...linear, ...square];
    });
    return Float64Array.from(coefficients);
  }

  componentsOf(sums: Float64Array): Component[] {
    const { means, units } = this;
    return this.standardComponents(sums).map(({ weight, mean, covariance }) => ({
      weight,
      mean: mean.map((value, i) => means[i] + units[i] * value),
      covariance: covariance.map((row, i) => row.map((value, j) => units[i] * units[j] * value)),
    }));
  }

  private standardComponents(sums: Float64Array): Component[] {
    const { size } = this;
    const { dimension } = this.points;
    // A component that has lost every point keeps a trace of weight, and so stays finite.
    const weights = Array.from({ length: sums.length / size }, (_, component) => sums[component * size] || 1e-300);
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.map((weight, component) => {
      const average = (at: number) => sums[component * size + at] / weight;
      const product = (i: number, j: number) => average(1 + dimension + (i * (i + 1)) / 2 + j);
      const mean = Array.from({ length: dimension }, (_, i) => average(1 + i));
      const covariance = mean.map((first, i) =>
        mean.map(
          (second, j) =>
            product(Math.max(i, j), Math.min(i, j)) -
            first * second +
            (i === j ? RIDGE + this.regularisation / this.units[i] ** 2 : 0),
        ),
      );
      return { weight: weight / total, mean, covariance };
    });
  }
}

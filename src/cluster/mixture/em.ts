import { type Clustering, runToEnd, type Steps, sumOfSquaredErrors } from "../clustering.js";
import { settleK } from "../kmeans/choose-k.js";
import type { FitOptions } from "../kmeans/fit.js";
import { kmeans } from "../kmeans/kmeans.js";
import { addRow, checkMemory, checkWhole, countOf, fromRows, type Points, weightOf } from "../points.js";
import { shareRanges } from "../team.js";
import type { Component } from "./gaussian.js";
import { Monomials } from "./monomials.js";

export interface MixtureOptions extends Pick<FitOptions, "k" | "init" | "seed" | "team"> {
  /** 100 by default. */
  maxRounds?: number;
  /** It ends when the mean log-likelihood gains less than this. 0.001 by default. */
  tolerance?: number;
  /** Added to every variance, on top of a millionth of its column's. */
  regularisation?: number;
}

export interface Mixture extends Clustering {
  components: Component[];
  /** The mean for a point. */
  logLikelihood: number;
  /** The Bayesian information criterion; lower is better. */
  bic: number;
}

export function gaussianMixture(points: Points, options: MixtureOptions = {}): Mixture {
  return runToEnd(gaussianMixtureSteps(points, options));
}

/** EM with full covariances, started from k-means. */
export function* gaussianMixtureSteps(points: Points, options: MixtureOptions = {}): Steps<Mixture> {
  const { maxRounds = 100, tolerance = 1e-3, team } = options;
  checkWhole("maxRounds", maxRounds, 1);
  const { monomials, sums: first, labels } = startMixture(points, options);
  const total = totalWeight(first, monomials.size);
  let before = -Infinity;
  for (let round = 0, sums = first; ; round++) {
    const components = monomials.componentsOf(sums);
    const centres = fromRows(components.map(({ mean }) => mean));
    yield { run: 0, round, centres };
    const next = new Float64Array(sums.length);
    const coefficients = monomials.coefficientsOf(sums);
    const pass = (from: number, to: number) => expectAndMaximise(points, monomials, coefficients, from, to);
    let logLikelihood = 0;
    for (const { start, result } of shareRanges(team, labels.length, pass)) {
      addRow(result.sums, 0, next, 0, next.length, 1);
      labels.set(result.labels, start);
      logLikelihood += result.logLikelihood / total;
    }
    if (round >= maxRounds || Math.abs(logLikelihood - before) < tolerance) {
      const bic = (sums.length - 1) * Math.log(total) - 2 * total * logLikelihood;
      return { labels, centres, sse: sumOfSquaredErrors(points, labels, centres.data), components, logLikelihood, bic };
    }
    [sums, before] = [next, logLikelihood];
  }
}

/** The sums of a mixture whose components are the clusters of k-means. */
export function startMixture(points: Points, { k: wanted, init, seed, regularisation = 0 }: MixtureOptions) {
  const k = settleK(points, { seed, k: wanted ?? (typeof init === "object" ? countOf(init) : undefined) });
  checkMemory("the covariances", 8 * k * points.dimension ** 2);
  const { labels } = kmeans(points, { k, init, seed, restarts: 3 });
  const monomials = new Monomials(points, regularisation);
  const sums = new Float64Array(k * monomials.size);
  for (let point = 0; point < labels.length; point++) {
    monomials.expand(point);
    monomials.addTo(sums, labels[point], weightOf(points, point));
  }
  return { monomials, sums, labels };
}

export function totalWeight(sums: Float64Array, size: number): number {
  return sums.reduce((total, sum, at) => (at % size === 0 ? total + sum : total), 0);
}

/** One pass does both steps, so no table of responsibilities is kept. */
function expectAndMaximise(
  points: Points,
  monomials: Monomials,
  coefficients: Float64Array,
  start: number,
  end: number,
) {
  const sums = new Float64Array(coefficients.length);
  const labels = new Int32Array(end - start);
  const shares = new Float64Array(sums.length / monomials.size);
  let logLikelihood = 0;
  for (let point = start; point < end; point++) {
    const weight = weightOf(points, point);
    monomials.expand(point);
    logLikelihood += weight * monomials.share(coefficients, shares);
    let likeliest = 0;
    for (let component = 0; component < shares.length; component++) {
      if (shares[component] === 0) continue;
      monomials.addTo(sums, component, weight * shares[component]);
      if (shares[component] > shares[likeliest]) likeliest = component;
    }
    labels[point - start] = likeliest;
  }
  return { sums, labels, logLikelihood };
}

import { type Clustering, runToEnd, type Steps, sumOfSquaredErrors } from "../clustering.js";
import { checkMemory, checkPositive, fromRows, type Points, weightOf } from "../points.js";
import { type MixtureOptions, startMixture, totalWeight } from "./em.js";
import type { Component } from "./gaussian.js";

export interface RecursiveMixtureOptions extends Pick<MixtureOptions, "k" | "init" | "seed" | "regularisation"> {
  /** The number of points after which old evidence counts half. By default nothing is forgotten. */
  halfLife?: number;
}

export interface RecursiveMixture extends Clustering {
  /** As they stand after the last point. */
  components: Component[];
  /** For each component, the chance that the next point comes from each component. */
  transitions: number[][];
}

/** The starting guess counts as this many points for each component, and never fades, so that none can collapse. */
const PRIOR_POINTS = 3;
/** Statistics take in every point; the densities are worked out from them after this many, or 1% of those so far. */
const LEAST_BLOCK = 16;

export function recursiveMixture(points: Points, options: RecursiveMixtureOptions = {}): RecursiveMixture {
  return runToEnd(recursiveMixtureSteps(points, options));
}

/** The recursive Bayesian mixture: one pass over points in their order, which also learns how components follow each other. */
export function* recursiveMixtureSteps(points: Points, options: RecursiveMixtureOptions = {}): Steps<RecursiveMixture> {
  const { halfLife = Infinity } = options;
  checkPositive("halfLife", halfLife);
  const { monomials, sums: guess, labels } = startMixture(points, options);
  const k = guess.length / monomials.size;
  checkMemory("the transitions", k * k);
  const prior = guess.map((sum) => (sum * k * PRIOR_POINTS) / totalWeight(guess, monomials.size));
  const sums = new Float64Array(prior.length);
  const pairs = new Float64Array(k * k);
  const belief = new Float64Array(k).fill(1 / k);
  const likelihoods = new Float64Array(k);
  const kept = 0.5 ** (1 / halfLife);

  for (let point = 0, round = 0; ; round++) {
    const known = sums.map((sum, at) => sum + prior[at]);
    const components = monomials.componentsOf(known);
    const centres = fromRows(components.map(({ mean }) => mean));
    const transitions = transitionsOf(pairs, k);
    yield { run: 0, round, centres };
    if (point === labels.length) {
      return { labels, centres, sse: sumOfSquaredErrors(points, labels, centres.data), components, transitions };
    }

    const coefficients = monomials.coefficientsOf(known, false);
    const block = Math.min(labels.length - point, Math.ceil(Math.max(LEAST_BLOCK, Math.min(point, halfLife) / 100)));
    for (const list of [sums, pairs]) for (let at = 0; at < list.length; at++) list[at] *= kept ** block;
    for (const end = point + block; point < end; point++) {
      monomials.expand(point);
      monomials.share(coefficients, likelihoods);
      labels[point] = followBelief(belief, likelihoods, transitions, pairs);
      for (let component = 0; component < k; component++) {
        if (belief[component] > 0) monomials.addTo(sums, component, weightOf(points, point) * belief[component]);
      }
    }
  }
}

/** Each pair of components starts with one count. */
function transitionsOf(pairs: Float64Array, k: number): number[][] {
  return Array.from({ length: k }, (_, from) => {
    const row = Array.from(pairs.subarray(from * k, (from + 1) * k), (count) => count + 1);
    const total = row.reduce((sum, count) => sum + count);
    return row.map((count) => count / total);
  });
}

/** One step of the filter. It counts the pair of components before and after, and gives the likeliest one now. */
function followBelief(belief: Float64Array, likelihoods: Float64Array, transitions: number[][], pairs: Float64Array) {
  const k = belief.length;
  const joint = (from: number, to: number) => belief[from] * transitions[from][to] * likelihoods[to];
  let total = 0;
  for (let from = 0; from < k; from++) for (let to = 0; to < k; to++) total += joint(from, to);
  let likeliest = 0;
  for (let to = 0; to < k; to++) {
    let after = 0;
    for (let from = 0; from < k; from++) {
      pairs[from * k + to] += joint(from, to) / total;
      after += joint(from, to) / total;
    }
    likelihoods[to] = after;
    if (after > likelihoods[likeliest]) likeliest = to;
  }
  belief.set(likelihoods);
  return likeliest;
}

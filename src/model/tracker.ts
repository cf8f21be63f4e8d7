import type { Motion } from "../drive/motion.js";
import { writeFeatures } from "./features.js";
import { Fit } from "./fit.js";
import type { Model } from "./model.js";

/** The modes are weighed this often, in seconds. */
const WEIGHING_INTERVAL = 0.5;
/** Samples this many seconds apart count as independent evidence, so that the sample rate does not matter. */
const EVIDENCE_SECONDS = 0.5;
/** Any mode may follow any other at this rate a second, even if no recording shows it. */
const LEAST_RATE = 1e-3;
/** The label moves on once its own mode's membership is below this. */
const LABEL_RELEASE = 0.1;
/** What flows from a smaller membership is lost in the least rate. */
const NEGLIGIBLE = 0.01;
/** Six standard deviations from the mode that fits best, squared. */
const UNFAMILIAR_DISTANCE = 36;

/** Where the Bayesian filter stands. */
export interface Belief {
  /** The index of the mode that labels the sample, or -1 before any. */
  mode: number;
  /** Fuzzy memberships that sum to 1. The array is replaced, never changed, so it can be handed out. */
  memberships: readonly number[];
  unfamiliar: boolean;
  unweighedSeconds: number;
}

export function startBelief(): Belief {
  return { mode: -1, memberships: [], unfamiliar: false, unweighedSeconds: 0 };
}

/** Follows a drive through a model's modes. All that depends on the drive is in the `Belief`. */
export class ModeTracker {
  private readonly fit: Fit;
  private readonly row: Float64Array;
  private readonly exitRates: Float64Array;
  /** From each mode to each, row after row. */
  private readonly rates: Float64Array;

  constructor(private readonly model: Pick<Model, "features" | "modes">) {
    const rates = model.modes.map((mode, from) => mode.rates.map((rate, to) => (to === from ? 0 : rate + LEAST_RATE)));
    this.fit = new Fit(model);
    this.row = new Float64Array(model.features.length);
    this.exitRates = Float64Array.from(rates, (row) => row.reduce((sum, rate) => sum + rate));
    this.rates = Float64Array.from(rates.flat());
  }

  /** Lets `elapsed` seconds pass, and weighs the sample if that is due. */
  follow(belief: Belief, motion: Motion, elapsed: number): void {
    // A belief in another model's modes means nothing here.
    if (belief.memberships.length !== this.exitRates.length) belief.mode = -1;
    belief.unweighedSeconds += elapsed;
    if (belief.mode >= 0 && belief.unweighedSeconds < WEIGHING_INTERVAL) return;
    const { mode: current, unweighedSeconds: seconds } = belief;
    this.measure(belief, motion);
    const memberships =
      current < 0 ? this.fit.memberships() : this.correct(this.predict(belief.memberships, seconds), seconds);
    belief.memberships = memberships;
    if (current < 0 || memberships[current] < LABEL_RELEASE)
      belief.mode = memberships.indexOf(Math.max(...memberships));
  }

  /** Goes by this sample alone, as steadiness must not hide the mode that a warning comes from. */
  startAfresh(belief: Belief, motion: Motion): void {
    this.measure(belief, motion);
    belief.memberships = this.fit.memberships();
    belief.mode = this.fit.best;
  }

  private measure(belief: Belief, motion: Motion): void {
    writeFeatures(motion, this.model.features, this.row);
    this.fit.measure(this.row, Math.max(0, belief.mode));
    belief.unfamiliar = this.fit.distance > UNFAMILIAR_DISTANCE;
    belief.unweighedSeconds = 0;
  }

  /** The memberships after `seconds` of modes following each other at their rates. */
  private predict(memberships: readonly number[], seconds: number): number[] {
    const { rates, exitRates } = this;
    const count = memberships.length;
    const next = memberships.slice();
    for (let from = 0; from < count; from++) {
      if (memberships[from] < NEGLIGIBLE) continue;
      // The divisor keeps a long step from moving more than there is.
      const flow = (memberships[from] * seconds) / (1 + exitRates[from] * seconds);
      next[from] -= flow * exitRates[from];
      for (let to = 0; to < count; to++) next[to] += flow * rates[from * count + to];
    }
    return next;
  }

  /** Bayes' rule, in place, with the likelihoods counted for `seconds`. */
  private correct(prior: number[], seconds: number): number[] {
    const { shortfalls } = this.fit;
    let total = 0;
    for (let mode = 0; mode < prior.length; mode++) {
      const shortfall = shortfalls[mode];
      prior[mode] = shortfall === -Infinity ? 0 : prior[mode] * Math.exp((shortfall * seconds) / EVIDENCE_SECONDS);
      total += prior[mode];
    }
    for (let mode = 0; mode < prior.length; mode++) prior[mode] /= total;
    return prior;
  }
}

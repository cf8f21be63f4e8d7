import { type Loads, SEVERITY } from "../drive/limits.js";
import { Densities } from "./density.js";
import { type Mode, type Model, weightsOf } from "./model.js";

/** Everyday driving is weighed this often, in seconds; a hard manoeuvre is weighed at every sample. */
const WEIGHING_INTERVAL = 0.5;
/** Samples this many seconds apart count as independent evidence, so that the sample rate does not matter. */
const EVIDENCE_SECONDS = 2;
/** Any mode may follow any other at this rate a second, even if no recording shows it. */
const LEAST_RATE = 1e-5;
/** The label moves on once its own mode's membership is below this. */
const LABEL_RELEASE = 0.1;
/** A manoeuvre under way goes on down to this share of its onset. */
const ONSET_RELEASE = 0.85;
/** A mode whose log-likelihood is this far behind the best one is ruled out. */
const HOPELESS = -40;
/** Six standard deviations from every mode, squared. */
const UNFAMILIAR_DISTANCE = 36;

/** Where the Bayesian filter stands. */
export interface Belief {
  /** The index of the mode that labels the sample, or -1 before any. */
  mode: number;
  /** A second manoeuvre that goes with the first, as when braking hard in a fast bend; or -1. */
  companion: number;
  /** Fuzzy memberships that sum to 1. The array is replaced, never changed, so it can be handed out. */
  memberships: readonly number[];
  unfamiliar: boolean;
  unweighedSeconds: number;
}

export function startBelief(): Belief {
  return { mode: -1, companion: -1, memberships: [], unfamiliar: false, unweighedSeconds: 0 };
}

/** Follows a drive through a model's modes. All that depends on the drive is in the `Belief`. */
export class ModeTracker {
  private readonly modes: readonly Mode[];
  private readonly densities: Densities;
  private readonly weights: number[];
  private readonly lowestOnsets: Loads = { cornering: Infinity, braking: Infinity, accelerating: Infinity };
  /** From each mode to each, row after row, and their sum for each row. */
  private readonly rates: Float64Array;
  private readonly exitRates: Float64Array;
  private readonly logLikelihoods: Float64Array;
  private readonly hasEverydayMode: boolean;

  constructor(model: Pick<Model, "features" | "modes">) {
    const { modes } = model;
    const rates = modes.map((mode, from) => mode.rates.map((rate, to) => (to === from ? 0 : rate + LEAST_RATE)));
    this.modes = modes;
    this.densities = new Densities(model);
    this.weights = weightsOf(model);
    this.rates = Float64Array.from(rates.flat());
    this.exitRates = Float64Array.from(rates, (row) => row.reduce((sum, rate) => sum + rate));
    this.logLikelihoods = new Float64Array(modes.length);
    this.hasEverydayMode = modes.some((mode) => !mode.manoeuvre);
    for (const { manoeuvre } of modes) {
      if (manoeuvre) this.lowestOnsets[manoeuvre.axis] = Math.min(this.lowestOnsets[manoeuvre.axis], manoeuvre.onset);
    }
  }

  /** Lets `elapsed` seconds pass, and tells whether this sample must be weighed. */
  isDue(belief: Belief, elapsed: number, loads: Loads): boolean {
    const { lowestOnsets } = this;
    belief.unweighedSeconds += elapsed;
    return (
      belief.mode < 0 ||
      belief.unweighedSeconds >= WEIGHING_INTERVAL ||
      loads.cornering >= lowestOnsets.cornering ||
      loads.braking >= lowestOnsets.braking ||
      loads.accelerating >= lowestOnsets.accelerating ||
      this.modes[belief.mode].manoeuvre !== undefined
    );
  }

  /** Takes in one row of features, as `writeFeatures` gives it. */
  weigh(belief: Belief, row: Float64Array, loads: Loads): void {
    const bestFit = this.measure(belief, row, loads);
    const seconds = belief.unweighedSeconds;
    belief.unweighedSeconds = 0;

    const current = belief.mode < 0 ? undefined : this.modes[belief.mode];
    if (current && SEVERITY[this.modes[bestFit].verdict] > SEVERITY[current.verdict]) {
      // Steadiness must never delay a warning.
      belief.memberships = this.modes.map((_, mode) => (mode === bestFit ? 1 : 0));
    } else if (current && this.logLikelihoods[belief.mode] > -Infinity) {
      belief.memberships = this.correct(this.predict(belief.memberships, seconds), bestFit, seconds / EVIDENCE_SECONDS);
    } else {
      belief.memberships = this.correct(this.weights.slice(), bestFit, 1);
    }
    if (!(belief.memberships[belief.mode] >= LABEL_RELEASE)) {
      belief.mode = belief.memberships.indexOf(Math.max(...belief.memberships));
    }
    belief.companion = this.findCompanion(belief.mode);
  }

  /** The likeliest mode off the axis of a manoeuvre, if that is a manoeuvre too. */
  private findCompanion(label: number): number {
    const { modes, logLikelihoods } = this;
    const axis = modes[label].manoeuvre?.axis;
    if (!axis) return -1;
    let best = -1;
    for (let mode = 0; mode < modes.length; mode++) {
      const candidate = modes[mode].manoeuvre?.axis !== axis && logLikelihoods[mode] > -Infinity;
      if (candidate && (best < 0 || logLikelihoods[mode] > logLikelihoods[best])) best = mode;
    }
    return best >= 0 && modes[best].manoeuvre ? best : -1;
  }

  /** Finds each mode's likelihood, and gives the mode that fits this row best. */
  private measure(belief: Belief, row: Float64Array, loads: Loads): number {
    const { modes, densities, logLikelihoods } = this;
    const marginal = densities.marginalFor(row);
    let bestFit = 0;
    let nearest = Infinity;
    for (let mode = 0; mode < modes.length; mode++) {
      const { manoeuvre } = modes[mode];
      const easing = mode === belief.mode ? ONSET_RELEASE : 1;
      if (manoeuvre && this.hasEverydayMode && loads[manoeuvre.axis] < easing * manoeuvre.onset) {
        logLikelihoods[mode] = -Infinity;
        continue;
      }
      const distance = densities.distance(marginal, row, mode);
      nearest = Math.min(nearest, distance);
      logLikelihoods[mode] = marginal.logPeaks[mode] - distance / 2;
      if (logLikelihoods[mode] > logLikelihoods[bestFit]) bestFit = mode;
    }
    belief.unfamiliar = nearest > UNFAMILIAR_DISTANCE;
    return bestFit;
  }

  /** The memberships after `seconds` of modes following each other at their rates. */
  private predict(memberships: readonly number[], seconds: number): number[] {
    const { rates, exitRates } = this;
    const count = memberships.length;
    const next = memberships.slice();
    for (let from = 0; from < count; from++) {
      if (memberships[from] === 0) continue;
      // The divisor keeps a long step from moving more than there is.
      const flow = (memberships[from] * seconds) / (1 + exitRates[from] * seconds);
      next[from] -= flow * exitRates[from];
      for (let to = 0; to < count; to++) next[to] += flow * rates[from * count + to];
    }
    return next;
  }

  /** Bayes' rule, in place, with the likelihoods counted `evidence` times. */
  private correct(prior: number[], bestFit: number, evidence: number): number[] {
    const { logLikelihoods } = this;
    let total = 0;
    for (let mode = 0; mode < prior.length; mode++) {
      const shortfall = logLikelihoods[mode] - logLikelihoods[bestFit];
      prior[mode] = shortfall < HOPELESS ? 0 : prior[mode] * Math.exp(evidence * shortfall);
      total += prior[mode];
    }
    for (let mode = 0; mode < prior.length; mode++) prior[mode] /= total;
    return prior;
  }
}

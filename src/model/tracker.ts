import { AXES, type Loads, SEVERITY } from "../drive/limits.js";
import { Densities } from "./density.js";
import { type Model, weightsOf } from "./model.js";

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
/** What flows from a smaller membership is lost in the least rate. */
const NEGLIGIBLE = LEAST_RATE / 10;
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

/** In place of an index into `AXES`. */
const EVERYDAY = -1;

/** Follows a drive through a model's modes. All that depends on the drive is in the `Belief`. */
export class ModeTracker {
  readonly densities: Densities;
  private readonly weights: number[];
  // By mode.
  private readonly axes: Int8Array;
  private readonly onsets: Float64Array;
  private readonly severities: Int8Array;
  private readonly exitRates: Float64Array;
  /** From each mode to each, row after row. */
  private readonly rates: Float64Array;
  private readonly lowestOnsets: Loads = { cornering: Infinity, braking: Infinity, accelerating: Infinity };
  // Scratch space for one row.
  private readonly loads = new Float64Array(AXES.length);
  private readonly logLikelihoods: Float64Array;

  constructor(model: Pick<Model, "features" | "modes">) {
    const { modes } = model;
    const rates = modes.map((mode, from) => mode.rates.map((rate, to) => (to === from ? 0 : rate + LEAST_RATE)));
    // Some mode must always be open to a sample.
    const hasEverydayMode = modes.some((mode) => !mode.manoeuvre);
    this.densities = new Densities(model);
    this.weights = weightsOf(model);
    this.axes = Int8Array.from(modes, ({ manoeuvre }) => (manoeuvre ? AXES.indexOf(manoeuvre.axis) : EVERYDAY));
    this.onsets = Float64Array.from(modes, ({ manoeuvre }) => (manoeuvre && hasEverydayMode ? manoeuvre.onset : 0));
    this.severities = Int8Array.from(modes, ({ verdict }) => SEVERITY[verdict]);
    this.exitRates = Float64Array.from(rates, (row) => row.reduce((sum, rate) => sum + rate));
    this.rates = Float64Array.from(rates.flat());
    this.logLikelihoods = new Float64Array(modes.length);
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
      this.axes[belief.mode] !== EVERYDAY
    );
  }

  /** Takes in one row of features, as `writeFeatures` gives it. */
  weigh(belief: Belief, row: Float64Array, loads: Loads): void {
    const { mode: current, unweighedSeconds: seconds } = belief;
    const bestFit = this.measure(belief, row, loads);
    const memberships = this.weights.slice();
    if (current >= 0 && this.severities[bestFit] > this.severities[current]) {
      // Steadiness must never delay a warning.
      memberships.fill(0)[bestFit] = 1;
    } else {
      const goesOn = current >= 0 && this.logLikelihoods[current] > -Infinity;
      if (goesOn) this.predict(belief.memberships, seconds, memberships);
      this.correct(memberships, bestFit, goesOn ? seconds / EVIDENCE_SECONDS : 1);
    }
    belief.memberships = memberships;
    belief.unweighedSeconds = 0;
    if (current < 0 || memberships[current] < LABEL_RELEASE)
      belief.mode = memberships.indexOf(Math.max(...memberships));
    belief.companion = this.axes[belief.mode] === EVERYDAY ? -1 : this.findCompanion(belief.mode);
  }

  /** The likeliest mode off the axis of a manoeuvre, if that is a manoeuvre too. */
  private findCompanion(label: number): number {
    const { axes, logLikelihoods } = this;
    let best = -1;
    for (let mode = 0; mode < axes.length; mode++) {
      const candidate = axes[mode] !== axes[label] && logLikelihoods[mode] > -Infinity;
      if (candidate && (best < 0 || logLikelihoods[mode] > logLikelihoods[best])) best = mode;
    }
    return best >= 0 && axes[best] !== EVERYDAY ? best : -1;
  }

  /** Finds each mode's likelihood, and gives the mode that fits this row best. */
  private measure(belief: Belief, row: Float64Array, { cornering, braking, accelerating }: Loads): number {
    const { axes, onsets, loads, densities, logLikelihoods } = this;
    loads[0] = cornering;
    loads[1] = braking;
    loads[2] = accelerating;
    densities.take(row);
    let bestFit = 0;
    let nearest = Infinity;
    for (let mode = 0; mode < axes.length; mode++) {
      const easing = mode === belief.mode ? ONSET_RELEASE : 1;
      if (axes[mode] !== EVERYDAY && loads[axes[mode]] < easing * onsets[mode]) {
        logLikelihoods[mode] = -Infinity;
        continue;
      }
      const distance = densities.distance(mode);
      if (distance < nearest) nearest = distance;
      logLikelihoods[mode] = densities.logPeak(mode) - distance / 2;
      if (logLikelihoods[mode] > logLikelihoods[bestFit]) bestFit = mode;
    }
    belief.unfamiliar = nearest > UNFAMILIAR_DISTANCE;
    return bestFit;
  }

  /** Writes the memberships after `seconds` of modes following each other at their rates into `next`. */
  private predict(memberships: readonly number[], seconds: number, next: number[]): void {
    const { rates, exitRates } = this;
    const count = memberships.length;
    for (let mode = 0; mode < count; mode++) next[mode] = memberships[mode];
    for (let from = 0; from < count; from++) {
      if (memberships[from] < NEGLIGIBLE) continue;
      // The divisor keeps a long step from moving more than there is.
      const flow = (memberships[from] * seconds) / (1 + exitRates[from] * seconds);
      next[from] -= flow * exitRates[from];
      for (let to = 0; to < count; to++) next[to] += flow * rates[from * count + to];
    }
  }

  /** Bayes' rule, in place, with the likelihoods counted `evidence` times. */
  private correct(prior: number[], bestFit: number, evidence: number): void {
    const { logLikelihoods } = this;
    // When no time has passed, nothing has flowed to the best fit, and all else may be ruled out.
    prior[bestFit] ||= LEAST_RATE;
    let total = 0;
    for (let mode = 0; mode < prior.length; mode++) {
      const shortfall = logLikelihoods[mode] - logLikelihoods[bestFit];
      if (shortfall < HOPELESS) prior[mode] = 0;
      else if (mode !== bestFit) prior[mode] *= Math.exp(evidence * shortfall);
      total += prior[mode];
    }
    for (let mode = 0; mode < prior.length; mode++) prior[mode] /= total;
  }
}

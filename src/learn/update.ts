import type { Gaussian } from "../cluster/mixture/gaussian.js";
import { SEVERITY } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import type { Motion } from "../drive/motion.js";
import { SLOT } from "../model/features.js";
import { MOST_MODES, type Model } from "../model/model.js";
import { ModeTracker, startBelief } from "../model/tracker.js";
import { LEAST_SECONDS } from "./grouping.js";
import { type Identity, ModeStatistics } from "./mode-statistics.js";
import { roadNameOf } from "./names.js";
import type { OnProgress } from "./progress.js";
import { readLogs } from "./read-logs.js";
import { isStratum, type Stratum, stratumOf } from "./strata.js";
import { LearningSeries, ROW_SECONDS } from "./table.js";

export interface UpdateOptions {
  /** The hours of driving after which old evidence counts half. 20 by default. */
  halfLife?: number;
  onProgress?: OnProgress;
}

/** The modes are made anew from their statistics after this many rows. */
const BLOCK_ROWS = 600;
/** A kind of road that the model lacks gets a mode after this many seconds on it. */
const NEW_ROAD_SECONDS = 60;
/** A mode fades no further than this many seconds, so that a rare one is not forgotten. */
const LEAST_MEMORY = 10;

/** Teaches a model further drives. Its car, and its modes' names and verdicts, stay as they are. */
export async function updateModel(model: Model, logs: readonly Log[], options: UpdateOptions = {}): Promise<Model> {
  const adaptation = new Adaptation(model, options.halfLife);
  await readLogs(logs, model.car, () => adaptation.startLog(), options.onProgress);
  return adaptation.finish();
}

interface ModeInTraining {
  identity: Identity;
  statistics: ModeStatistics;
}

/**
 * The recursive Bayesian mixture. Each row of everyday driving is shared among the everyday modes by the filter's
 * memberships. A hard manoeuvre goes only to a mode of its own sort, so that it never widens a safe one.
 */
export class Adaptation {
  private readonly series = new LearningSeries();
  private readonly training: ModeInTraining[];
  /** Sorts of driving that have no mode yet, by the name that they would get. */
  private readonly newcomers = new Map<string, ModeInTraining>();
  private readonly roads: Set<string>;
  private readonly belief = startBelief();
  private previous = -1;

  constructor(
    private model: Model,
    private readonly halfLife = 20,
  ) {
    const { modes, features } = model;
    this.training = modes.map((mode) => ({ identity: mode, statistics: ModeStatistics.from(mode, features) }));
    this.roads = new Set(modes.flatMap((mode) => (mode.manoeuvre ? [] : [roadNameOf(mode.typical.speed)])));
  }

  /** Gives what takes in the log's Motion. Memory does not grow with the log. */
  startLog(): (motion: Motion) => void {
    const resample = this.series.startLog();
    return (motion) => {
      resample(motion);
      if (this.series.length >= BLOCK_ROWS) this.learnBlock();
    };
  }

  /** The updated model, with the names and verdicts of `edited`, where that still has the modes that were given. */
  finish(edited?: Model): Model {
    this.learnBlock();
    const modes = this.model.modes.map((mode, index) => {
      const { name, verdict } = edited?.modes[index] ?? mode;
      return { ...mode, name, verdict };
    });
    return { ...this.model, modes };
  }

  private learnBlock(): void {
    const { series, training } = this;
    const kept = 0.5 ** ((series.length * ROW_SECONDS) / (3600 * this.halfLife));
    for (const { statistics } of training) {
      statistics.fade(Math.max(kept, Math.min(1, LEAST_MEMORY / statistics.seconds)));
    }
    const tracker = new ModeTracker(this.model);
    for (let row = 0; row < series.length; row++) this.learnRow(row, tracker);
    series.clear();

    this.admitNewcomers();
    const fallback: Gaussian = this.model.modes.reduce((most, mode) => (mode.seconds > most.seconds ? mode : most));
    const modes = training.map(({ identity, statistics }) => statistics.toMode(identity, training.length, fallback));
    this.model = { ...this.model, modes };
  }

  private learnRow(row: number, tracker: ModeTracker): void {
    const { series, belief, training } = this;
    if (series.breaks.has(row)) belief.mode = this.previous = -1;
    const loads = series.loads(row);
    belief.unweighedSeconds = ROW_SECONDS;
    tracker.weigh(belief, series.features(row), loads);

    const stratum = stratumOf(series, row);
    const label = stratum ? this.learnManoeuvre(row, stratum) : this.learnEveryday(row);
    if (label < 0) return;
    if (this.previous >= 0 && label !== this.previous) training[this.previous].statistics.countChange(label);
    this.previous = label;
  }

  /** These two give the mode that took the row, or -1. */
  private learnManoeuvre(row: number, stratum: Stratum): number {
    const { name, manoeuvre, feature } = stratum;
    const label = this.training.findIndex(({ identity }) => isStratum(stratum, identity.manoeuvre));
    if (label < 0) {
      if (this.model.features.includes(feature)) this.addToNewcomer(row, { name, verdict: manoeuvre.level, manoeuvre });
      return -1;
    }
    const { identity, statistics } = this.training[label];
    if (SEVERITY[identity.verdict] < SEVERITY[manoeuvre.level]) return -1;
    statistics.add(this.series, row);
    return label;
  }

  private learnEveryday(row: number): number {
    const { series, belief, training } = this;
    const road = roadNameOf(series.at(row, SLOT.speed));
    if (!this.roads.has(road)) {
      this.addToNewcomer(row, { name: road, verdict: "safe" });
      return -1;
    }
    if (belief.unfamiliar || training[belief.mode].identity.manoeuvre) return -1;
    belief.memberships.forEach((membership, mode) => {
      // The filter is slow to let go, and its lag must not smear a mode over the next kind of road.
      const onItsRoad = roadNameOf(this.model.modes[mode].typical.speed) === road;
      if (onItsRoad && !training[mode].identity.manoeuvre) training[mode].statistics.add(series, row, membership);
    });
    return belief.mode;
  }

  private addToNewcomer(row: number, identity: Identity): void {
    const learner = this.newcomers.get(identity.name) ?? {
      identity,
      statistics: new ModeStatistics(this.model.features),
    };
    this.newcomers.set(identity.name, learner);
    learner.statistics.add(this.series, row);
  }

  private admitNewcomers(): void {
    const { training, newcomers } = this;
    for (const [name, { identity, statistics }] of newcomers) {
      if (statistics.seconds < (identity.manoeuvre ? LEAST_SECONDS : NEW_ROAD_SECONDS) || training.length >= MOST_MODES)
        continue;
      let free = name;
      for (let copy = 2; training.some((other) => other.identity.name === free); copy++) free = `${name} ${copy}`;
      training.push({ identity: { ...identity, name: free }, statistics });
      if (!identity.manoeuvre) this.roads.add(name);
      newcomers.delete(name);
      this.belief.mode = -1;
    }
  }
}

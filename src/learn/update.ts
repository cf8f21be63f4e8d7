import { Moments } from "../cluster/mixture/moments.js";
import type { Verdict } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import type { Motion } from "../drive/motion.js";
import { signalsOf } from "../model/features.js";
import { MOST_MODES, type Model, ownSeconds } from "../model/model.js";
import type { Examples } from "./examples.js";
import { markIfPeculiar, taughtBy } from "./examples.js";
import { ModeStatistics } from "./mode-statistics.js";
import { ModesInTraining, modesOf } from "./modes.js";
import type { OnProgress } from "./progress.js";
import { clusterRare } from "./rare.js";
import { readLogs } from "./read-logs.js";
import type { Space } from "./space.js";
import { spaceOf } from "./space.js";
import { LearningSeries, ROW_SECONDS } from "./table.js";

export interface UpdateOptions {
  /** The hours of driving after which old evidence counts half. 20 by default. */
  halfLife?: number;
  /** Further logs. The modes that are peculiar to them get that verdict. */
  examples?: Examples;
  onProgress?: OnProgress;
}

/** The modes are made anew from their statistics after this many rows. */
const BLOCK_ROWS = 1200;
/** A mode explains the rows within this many standard deviations. */
const REACH = 4;
/** Driving that no mode explains is clustered once there are this many rows of it, and at the end. */
const MOST_UNEXPLAINED = 20_000;
/** It gets a mode once there are this many rows of one sort. */
const LEAST_ROWS = 20;
/** A mode fades no further than this many seconds, so that a rare one is not forgotten. */
const LEAST_MEMORY = 30;

/** Teaches a model further drives. Its car, its modes' names, and the verdicts that the user has given stay as they are. */
export async function updateModel(model: Model, logs: readonly Log[], options: UpdateOptions = {}): Promise<Model> {
  const adaptation = new Adaptation(model, options.halfLife);
  await readLogs(logs, model, () => adaptation.startLog(), options.onProgress);
  for (const { log, verdict } of taughtBy(options.examples ?? {}))
    await adaptation.learnExample(verdict, () =>
      readLogs([log], model, () => adaptation.startLog(), options.onProgress),
    );
  return adaptation.finish();
}

/** The recursive mixture. Each row moves the mode that explains it, and what none explains is clustered into new ones. */
export class Adaptation {
  private readonly series: LearningSeries;
  /** Stretches of rows that no mode explained, each with the rows that it led to; and which rows those are. */
  private readonly strange: LearningSeries;
  private unexplained: number[] = [];
  private readonly space: Space;
  private readonly all: ModeStatistics[];

  constructor(
    private readonly model: Model,
    private readonly halfLife = 20,
  ) {
    const { modes, features } = model;
    const moments = new Moments([...features.keys()]);
    for (const mode of modes) moments.addGaussian(mode, ownSeconds(mode));
    this.series = new LearningSeries(signalsOf(model));
    this.strange = new LearningSeries(signalsOf(model));
    this.space = spaceOf(features, moments);
    this.all = ModeStatistics.from(modes, this.space);
  }

  /** Gives what takes in the log's Motion. Memory does not grow with the log. */
  startLog(): (motion: Motion) => void {
    const resample = this.series.startLog();
    return (motion) => {
      resample(motion);
      if (this.series.length >= BLOCK_ROWS) this.learnBlock();
    };
  }

  /** `read` takes in a log. The modes that it is far more often in than all the driving before it get the verdict. */
  async learnExample(verdict: Verdict, read: () => Promise<void>): Promise<void> {
    this.learnBlock();
    this.addModes();
    const before = new Map(this.all.map((mode) => [mode, mode.seconds]));
    await read();
    this.learnBlock();
    this.addModes();
    const gained = new Map(this.all.map((mode) => [mode, Math.max(0, mode.seconds - (before.get(mode) ?? 0))]));
    markIfPeculiar(gained, before, verdict);
  }

  /** The updated model, with what the user has changed in `edited`, a copy of the model that was given. */
  finish(edited?: Model): Model {
    this.learnBlock();
    this.addModes();
    edited?.modes.forEach((mode, at) => {
      this.all[at].identity = mode;
    });
    return { ...this.model, modes: modesOf(this.all, this.space) };
  }

  private learnBlock(): void {
    const { series, all } = this;
    const kept = 0.5 ** ((series.length * ROW_SECONDS) / (3600 * this.halfLife));
    for (const statistics of all) statistics.fade(Math.max(kept, Math.min(1, LEAST_MEMORY / statistics.seconds)));
    const training = new ModesInTraining(series, this.space, all);
    for (const row of training.absorb([...Array(series.length).keys()], REACH))
      this.unexplained.push(this.strange.copyWithSequel(series, row));
    training.countChanges();
    series.clear();
    if (this.unexplained.length >= MOST_UNEXPLAINED) this.addModes();
  }

  private addModes(): void {
    const { strange, space, all } = this;
    const training = new ModesInTraining(strange, space, all);
    for (const rows of clusterRare(strange, this.unexplained, space, { room: MOST_MODES - all.length }))
      if (rows.length >= LEAST_ROWS) training.add(rows);
    strange.clear();
    this.unexplained = [];
  }
}

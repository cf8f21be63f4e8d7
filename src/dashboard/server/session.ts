import { createReadStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Alert } from "../../classify/assessment.js";
import { judgeTrip } from "../../classify/judge.js";
import { prepare, type Setup } from "../../classify/setup.js";
import { InputError } from "../../drive/input-error.js";
import type { Trip } from "../../drive/trip.js";
import type { ParseOptions } from "../../ingest/log-parser.js";
import { loadDbc, readLog } from "../../ingest/open-log.js";
import { learn } from "../../learn/learn.js";
import type { Model } from "../../model/model.js";
import { loadModel, saveModel } from "../../model/model-file.js";
import { type Command, NO_DATA, type Playback, type Snapshot } from "../protocol.js";
import { LiveStage } from "./live-stage.js";
import { ReplayStage } from "./replay-stage.js";
import type { Stage } from "./stage.js";
import { type Upload, Uploads } from "./uploads.js";

export interface SessionOptions {
  /** Its model is replaced in place, so that a running pipeline follows an edit. */
  setup: Setup;
  modelPath?: string;
  /** Where a model goes that has no file yet. */
  modelsFolder: string;
  reading: ParseOptions;
}

/** Opens a log anew, as a replay is judged again when the model changes. */
export type Opener = (onRemark?: (remark: string) => void) => Trip;

/** What the pages show and change: one trip, and one model. */
export class Session {
  stage: Stage | undefined;
  readonly uploads = new Uploads();
  private modelPath: string | undefined;
  private opener: Opener | undefined;
  private replayed: Upload[] = [];
  private work: Promise<unknown> = Promise.resolve();

  /** `onChange` hears when the pages need a new snapshot. */
  constructor(
    private readonly options: SessionOptions,
    private readonly onChange: () => void,
  ) {
    this.modelPath = options.modelPath;
  }

  snapshot(): Snapshot {
    const { stage, modelPath } = this;
    const { model, units, limits } = this.options.setup;
    const present = stage?.present() ?? { status: NO_DATA, now: null, ended: false };
    const trip = {
      source: stage?.source ?? "",
      isLive: stage instanceof LiveStage,
      rows: [],
      alerts: [...(stage?.alerts ?? [])],
    };
    return { ...present, ...trip, units, limits, model, modelPath };
  }

  goLive(source: string): LiveStage {
    const stage = new LiveStage(source, this.options.setup);
    this.stage = stage;
    this.onChange();
    return stage;
  }

  async replay(opener: Opener, playback: Partial<Playback>, remark: (text: string) => void = () => {}): Promise<void> {
    const { setup } = this.options;
    const trip = opener(remark);
    const stage = await ReplayStage.of(basename(trip.id), judgeTrip(trip, setup, remark), setup);
    stage.control(playback);
    this.stage = stage;
    this.opener = opener;
    this.onChange();
  }

  /** Plays a replay on. Gives the alerts on the way. */
  advance(seconds: number): Alert[] {
    return this.stage instanceof ReplayStage ? this.stage.advance(seconds) : [];
  }

  control(change: Partial<Playback>): void {
    if (this.stage instanceof ReplayStage) this.stage.control(change);
  }

  /** Gives what to tell the user. Commands that take time are done one after another. */
  obey(command: Command): Promise<string[]> {
    if (command.type === "control") {
      this.control(command);
      return Promise.resolve([]);
    }
    const done = this.work.then(() =>
      command.type === "edit" ? this.edit(command.modes) : this.useUploads(command.type, command.uploads),
    );
    this.work = done.catch(() => {});
    return done;
  }

  private async edit(edits: readonly Pick<Model["modes"][number], "name" | "verdict">[]): Promise<string[]> {
    const apply = (model: Model) => ({
      ...model,
      modes: model.modes.map((mode, index) => ({ ...mode, ...edits[index] })),
    });
    const { model } = this.options.setup;
    // The file may have been updated since it was loaded, and that must not be undone.
    const stored = this.modelPath === undefined ? model : await loadModel(this.modelPath);
    const isSameModel =
      edits.length === model.modes.length && model.modes.every(({ name }, index) => stored.modes[index]?.name === name);
    if (!isSameModel) throw new InputError("the model has been changed elsewhere. Start modewatch again to see it");
    await this.save(apply(stored), this.modelPath);
    await this.adopt(apply(model));
    return [`Saved to ${this.modelPath}`];
  }

  private async useUploads(purpose: "learn" | "replay", ids: readonly string[]): Promise<string[]> {
    const files = this.uploads.take(ids);
    const messages: string[] = [];
    const remark = (text: string) => messages.push(text);
    let spent = files;
    try {
      if (this.stage instanceof LiveStage)
        throw new InputError('this dashboard is watching a car. Use "modewatch replay" for logs');
      const openers = await this.openersOf(files);
      if (purpose === "replay") {
        await this.replay(openers[0], { playing: true }, remark);
        [spent, this.replayed] = [this.replayed, files];
      } else {
        const model = await learn(openers.map((open) => open(remark)));
        await this.save(model, undefined);
        await this.adopt(model);
        remark(`Learned ${model.modes.length} modes, and saved them to ${this.modelPath}`);
      }
    } finally {
      await this.uploads.discard(spent);
    }
    return messages;
  }

  private async openersOf(files: readonly Upload[]): Promise<Opener[]> {
    const dbcFile = files.find(({ name }) => /\.dbc$/i.test(name));
    const logs = files.filter((file) => file !== dbcFile);
    if (logs.length === 0) throw new InputError("drop a log together with the DBC file");
    const { bus, dbc: given } = this.options.reading;
    const dbc = dbcFile ? await loadDbc(dbcFile.path, dbcFile.name) : given;
    return logs.map(
      ({ name, path }) =>
        (onRemark) =>
          readLog(name, () => createReadStream(path), { dbc, bus, onRemark }),
    );
  }

  /** Without a path it gets a new file, so that nothing of the user's is replaced. */
  private async save(model: Model, path: string | undefined): Promise<void> {
    const { modelsFolder } = this.options;
    if (path === undefined) await mkdir(modelsFolder, { recursive: true, mode: 0o700 });
    const target = path ?? join(modelsFolder, `${new Date().toISOString().replace(/[:.]/g, "-")}.json`);
    await saveModel(target, model);
    this.modelPath = target;
  }

  private async adopt(model: Model): Promise<void> {
    const { setup } = this.options;
    Object.assign(setup, prepare({ ...setup, model }));
    if (this.opener && this.stage instanceof ReplayStage) await this.replay(this.opener, this.stage.playback);
    else this.onChange();
  }
}

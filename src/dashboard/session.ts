import pLimit from "p-limit";
import type { Subscription } from "rxjs";
import { BehaviorSubject, filter, firstValueFrom, Subject } from "rxjs";
import { InputError } from "../drive/input-error.js";
import type { Remark } from "../drive/log.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import type { Bytes } from "../ingest/read-log.js";
import { readDbc, readLog } from "../ingest/read-log.js";
import { learn } from "../learn/learn.js";
import type { Model } from "../model/model.js";
import type { MonitorEvent, MonitorSettings, Playback } from "../monitor/events.js";
import type { OpenLog } from "../monitor/monitor.js";
import { replay } from "../monitor/monitor.js";
import type { Client, Command, CommandResult, ModeEdit } from "./client.js";
import { failure } from "./client.js";
import type { ScreenState } from "./screen.js";
import { applyEvent, startScreen } from "./screen.js";

const CHANGED_ELSEWHERE = "the model has been changed elsewhere. Start modewatch again to see it";

/** Where a session keeps models. */
export interface ModelStore {
  /** Replaces a stored model with what `change` makes of it, with no other writer in between. */
  change(path: string, change: (stored: Model) => Model): Promise<Model>;
  /** Gives a model a new place, so that nothing of the user's is replaced. */
  add(model: Model): Promise<string>;
}

export interface DroppedFile {
  name: string;
  bytes(): Bytes;
}

/** What the pages show and change: one drive, live or replayed, and its settings. */
export class Session implements Client {
  readonly settings: BehaviorSubject<MonitorSettings>;
  readonly phoneYaw = new Subject<number | null>();
  readonly screens: BehaviorSubject<ScreenState>;
  /** Each after it has reached the screen. */
  readonly events = new Subject<MonitorEvent>();
  private readonly controls = new Subject<Partial<Playback>>();
  private replaying: Subscription | undefined;
  /** Commands that take time are done one after another. */
  private readonly inTurn = pLimit(1);

  /** `reading` is how to read dropped logs. */
  constructor(
    settings: MonitorSettings,
    private readonly models: ModelStore,
    private readonly reading: ParseOptions = {},
  ) {
    this.settings = new BehaviorSubject(settings);
    this.screens = new BehaviorSubject(startScreen(settings));
  }

  /** The subscriber that puts a monitor on the screen. */
  readonly show = (event: MonitorEvent): void => {
    if (event.type === "assessment") return;
    this.screens.next(applyEvent(this.screens.value, event));
    this.events.next(event);
  };

  /** Settles once the log is on the screen, paused. If it cannot be read, the screen stays as it was. */
  async replay(open: OpenLog, remark: Remark): Promise<void> {
    const shown = this.nextChange();
    const replaying = replay(open, this.settings, this.controls, remark).subscribe(this.show);
    await shown.catch((error) => {
      replaying.unsubscribe();
      throw error;
    });
    this.replaying?.unsubscribe();
    this.replaying = replaying;
  }

  control(change: Partial<Playback>): void {
    this.controls.next(change);
  }

  send(command: Command): Promise<CommandResult> {
    return this.run(command, (files) => files.map((file) => ({ name: file.name, bytes: () => bytesOf(file) })));
  }

  /** As `send`, where something else stands for the files. */
  async run<Dropped>(command: Command<Dropped>, open: (files: Dropped[]) => DroppedFile[]): Promise<CommandResult> {
    const messages: string[] = [];
    const remark = (text: string) => messages.push(text);
    try {
      if (command.type === "control") this.control(command);
      else if (command.type === "yaw") this.phoneYaw.next(command.rate);
      else if (command.type === "edit") await this.inTurn(() => this.edit(command.modes, remark));
      else await this.inTurn(() => this.useFiles(command.type, open(command.files), remark));
      return { ok: true, messages };
    } catch (error) {
      return failure(error);
    }
  }

  close(): void {
    this.replaying?.unsubscribe();
    this.events.complete();
  }

  private async edit(edits: readonly ModeEdit[], remark: Remark): Promise<void> {
    const { model, modelPath } = this.settings.value;
    if (edits.length !== model.modes.length) throw new InputError(CHANGED_ELSEWHERE);
    const apply = (stored: Model) => withEdits(stored, model, edits);
    const edited = modelPath === undefined ? apply(model) : await this.models.change(modelPath, apply);
    const path = modelPath ?? (await this.models.add(edited));
    await this.useModel(edited, path);
    remark(`Saved to ${path}`);
  }

  private async useFiles(purpose: "learn" | "replay", files: readonly DroppedFile[], remark: Remark): Promise<void> {
    if (this.screens.value.isLive)
      throw new InputError('this dashboard is watching a car. Use "modewatch replay" for logs');
    const dbcFile = files.find(({ name }) => /\.dbc$/i.test(name));
    const { bus, dbc: given } = this.reading;
    const dbc = dbcFile ? await readDbc(dbcFile.name, dbcFile.bytes()) : given;
    const logs = files
      .filter((file) => file !== dbcFile)
      .map(
        ({ name, bytes }): OpenLog =>
          (onRemark) =>
            readLog(name, bytes, { dbc, bus, onRemark }),
      );
    if (logs.length === 0) throw new InputError("drop a log together with the DBC file");
    if (purpose === "replay") return this.replay(logs[0], remark).then(() => this.control({ playing: true }));

    const model = await learn(logs.map((open) => open(remark)));
    const path = await this.models.add(model);
    await this.useModel(model, path);
    remark(`Learned ${model.modes.length} modes, and saved them to ${path}`);
  }

  private useModel(model: Model, modelPath: string): Promise<void> {
    const shown = this.nextChange();
    const settings = { ...this.settings.value, model, modelPath };
    this.settings.next(settings);
    // A replay shows them once it has been judged by them.
    if (!this.replaying) this.show({ type: "settings", settings });
    return shown;
  }

  private async nextChange(): Promise<void> {
    const isChange = ({ type }: MonitorEvent) => type === "opened" || type === "settings" || type === "failed";
    const event = await firstValueFrom(this.events.pipe(filter(isChange)));
    if (event.type === "failed") throw event.error;
  }
}

/** Only what differs from the model that was `shown` is written, as the stored one may have been changed since. */
function withEdits(stored: Model, shown: Model, edits: readonly ModeEdit[]): Model {
  const modes = stored.modes.map((mode) => ({ ...mode }));
  shown.modes.forEach((before, index) => {
    const mode = modes[stored.modes.findIndex(({ name }) => name === before.name)];
    const edit = { ...edits[index], advice: edits[index].advice || undefined };
    const changed = (["name", "verdict", "advice"] as const).filter((field) => edit[field] !== before[field]);
    if (changed.length === 0) return;
    if (!mode) throw new InputError(CHANGED_ELSEWHERE);
    for (const field of changed) Object.assign(mode, { [field]: edit[field] });
  });
  return { ...stored, modes };
}

async function* bytesOf(file: File): AsyncGenerator<Uint8Array> {
  yield new Uint8Array(await file.arrayBuffer());
}

import pLimit from "p-limit";
import type { Subscription } from "rxjs";
import { BehaviorSubject, filter, firstValueFrom, Subject } from "rxjs";
import { InputError } from "../drive/input-error.js";
import type { Log, Remark } from "../drive/log.js";
import { unlessRefused } from "../drive/log.js";
import type { NamedBytes } from "../ingest/bytes.js";
import { namedBytesOf } from "../ingest/bytes.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import type { StoredLogbook } from "../logbook/stored-logbook.js";
import type { Model } from "../model/model.js";
import type { MonitorEvent, MonitorSettings, Playback } from "../monitor/events.js";
import type { OpenLog } from "../monitor/monitor.js";
import { replay } from "../monitor/monitor.js";
import type { Preferences } from "../monitor/preferences.js";
import { withPreferences } from "../monitor/preferences.js";
import type { Network } from "../roads/network.js";
import type { Correction } from "../roads/roads.js";
import { Roads, withOwn } from "../roads/roads.js";
import { counted } from "../ui/words.js";
import type { Client, Command, CommandResult, FileUse, ModeEdit } from "./client.js";
import { DroppedFiles } from "./dropped-files.js";
import type { ScreenState } from "./screen.js";
import { applyEvent, startScreen } from "./screen.js";
import { withoutFlags } from "./without-flags.js";

const CHANGED_ELSEWHERE = "the model has been changed elsewhere. Start modewatch again to see it";

/** What a session needs of the laptop or the phone that it runs on. */
export interface Device {
  /** Replaces a stored model with what `change` makes of it, with no other writer in between. */
  changeModel(path: string, change: (stored: Model) => Model): Promise<Model>;
  /** Stores a model that takes over from the one at `before`, so that it is also used next time. Gives its path. */
  adoptModel(model: Model, before: string | undefined, remark: Remark): Promise<string>;
  /** Stores a roads file, so that it is also used next time. Gives its path. */
  adoptRoads(bytes: Uint8Array, name: string): Promise<string>;
  keep(preferences: Preferences): Promise<void>;
  learn(logs: Log[]): Promise<Model>;
  logbook(): Promise<StoredLogbook>;
}

/** What the pages show and change: one drive, live or replayed, and its settings. */
export class Session implements Client {
  readonly settings: BehaviorSubject<MonitorSettings>;
  readonly phoneYaw = new Subject<number | null>();
  readonly screens: BehaviorSubject<ScreenState>;
  /** Each after it has reached the screen. */
  readonly events = new Subject<MonitorEvent>();
  /** Why the model and the limits may not be changed, if someone else sets them. */
  lockedBecause: string | undefined;
  private readonly controls = new Subject<Partial<Playback>>();
  private replaying: Subscription | undefined;
  /** Commands that take time are done one after another. */
  private readonly inTurn = pLimit(1);

  /** `reading` is how to read dropped logs. */
  constructor(
    settings: MonitorSettings,
    private readonly device: Device,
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
    this.endReplay();
    this.replaying = replaying;
  }

  endReplay(): void {
    this.replaying?.unsubscribe();
    this.replaying = undefined;
  }

  logbook(): Promise<StoredLogbook> {
    return this.device.logbook();
  }

  /** Puts to use what the logbook's trips show of the roads. If the logbook fails, the drive goes on without. */
  async learnRoads(): Promise<void> {
    const learnedBefore = Date.now();
    const own = await this.logbook()
      .then((logbook) => logbook.roadsBefore(learnedBefore))
      .catch(() => undefined);
    if (own) this.useOwnRoads(own, learnedBefore);
  }

  /** Without any, they are forgotten, as their trips may be deleted before the next drive. */
  useOwnRoads(own?: Network, learnedBefore?: number): void {
    const { value } = this.settings;
    if (own || value.roads?.own)
      this.useSettings({ ...value, roads: withOwn(value.roads, own), learnedBefore }).catch(() => {});
  }

  control(change: Partial<Playback>): void {
    this.controls.next(change);
  }

  send(command: Command): Promise<CommandResult> {
    return this.run(command, (files) => files.map(namedBytesOf));
  }

  /** As `send`, where something else stands for the files. */
  async run<Dropped>(command: Command<Dropped>, open: (files: Dropped[]) => NamedBytes[]): Promise<CommandResult> {
    if (command.type === "look")
      return { ok: true, messages: [], roads: this.settings.value.roads?.linesAround(command, command.metres) };
    const messages: string[] = [];
    const remark = (text: string) => messages.push(withoutFlags(text));
    let dropped: DroppedFiles | undefined;
    let ok = true;
    try {
      if (command.type === "control") this.control(command);
      else if (command.type === "yaw") this.phoneYaw.next(command.rate);
      else if (command.type === "edit") await this.inTurn(() => this.edit(command.modes, remark));
      else if (command.type === "choose") await this.inTurn(() => this.choose(command.preferences));
      else if (command.type === "correct") await this.inTurn(() => this.correct(command, remark));
      else if (command.type === "judge-anew") await (await this.logbook()).judgeAnew(command.trip, this.settings.value);
      else if (command.type === "learn-trips")
        await this.inTurn(async () => this.learn(await (await this.logbook()).logsOf(command.filter), remark));
      else {
        const { mappings = this.reading.mappings } = command;
        const files = new DroppedFiles(open(command.files), { ...this.reading, mappings });
        dropped = files;
        await this.inTurn(() => this.useFiles(command.type, files, remark));
      }
    } catch (error) {
      ok = false;
      remark((error as Error).message);
    }
    return { ok, messages, columns: dropped?.unreadColumns };
  }

  close(): void {
    this.endReplay();
    this.events.complete();
  }

  private async edit(edits: readonly ModeEdit[], remark: Remark): Promise<void> {
    const { model, modelPath } = this.settings.value;
    if (edits.length !== model.modes.length) throw new InputError(CHANGED_ELSEWHERE);
    const apply = (stored: Model) => withEdits(stored, model, edits);
    if (modelPath === undefined) return this.adopt(apply(model), "Saved", remark);
    await this.useSettings({ ...this.settings.value, model: await this.device.changeModel(modelPath, apply) });
    remark(`Saved to ${modelPath}`);
  }

  private async choose(preferences: Preferences): Promise<void> {
    if (["limits", "topSpeed", "modelPath"].some((choice) => choice in preferences)) this.refuseIfLocked();
    await this.device.keep(preferences);
    await this.useSettings(withPreferences(this.settings.value, preferences));
  }

  private async correct({ latitude, longitude, limit }: Correction, remark: Remark): Promise<void> {
    const roads = (this.settings.value.roads ?? new Roads([])).correctedBy({ latitude, longitude, limit });
    await this.device.keep({ corrections: [...roads.corrections] });
    await this.useSettings({ ...this.settings.value, roads });
    remark("The speed limit is corrected, from one junction to the next.");
  }

  private async adoptRoads(files: DroppedFiles, remark: Remark): Promise<void> {
    const { name, bytes } = await files.roads();
    const roadsPath = await this.device.adoptRoads(bytes, name);
    const roads = await (await this.logbook()).store.roadsAt(roadsPath);
    await this.useSettings({ ...this.settings.value, roads, roadsPath, learnedBefore: undefined });
    remark(`The roads of ${name} are in use, and saved.`);
  }

  private async useFiles(use: FileUse, files: DroppedFiles, remark: Remark): Promise<void> {
    if (use === "model") return this.adopt(await files.model(), "The model is in use, and saved", remark);
    this.refuseWhileDriving();
    if (use === "roads") return this.adoptRoads(files, remark);
    const logs = await files.logs();
    if (use === "replay" && logs.length > 1) throw new InputError("one log can be replayed at a time");
    if (use === "replay") return this.replay(logs[0], remark).then(() => this.control({ playing: true }));
    if (use === "learn")
      return this.learn(
        logs.map((open) => open(remark)),
        remark,
      );

    const { added, known, refused } = await (await this.logbook()).add(logs, this.settings.value, remark);
    if (refused === logs.length) throw new InputError("Nothing was added.");
    remark(
      `Added ${counted(added.length, "trip")}${known.length > 0 ? `; the logbook had ${known.length} already` : ""}.`,
    );
  }

  private async learn(logs: Log[], remark: Remark): Promise<void> {
    this.refuseWhileDriving();
    this.refuseIfLocked();
    if (logs.length === 0) throw new InputError("there are no trips to learn from yet");
    const model = await this.device.learn(logs.length > 1 ? logs.map((log) => unlessRefused(log, remark)) : logs);
    await this.adopt(
      model,
      `Learned ${model.modes.length} modes, and saved them`,
      remark,
      this.settings.value.modelPath,
    );
  }

  /** Heavy work would hold up the warnings. */
  private refuseWhileDriving(): void {
    const { isLive, ended } = this.screens.value;
    if (isLive && !ended)
      throw new InputError("this dashboard is watching a car. Logs can be used once the drive has ended");
  }

  private refuseIfLocked(): void {
    if (this.lockedBecause) throw new InputError(this.lockedBecause);
  }

  private async adopt(model: Model, done: string, remark: Remark, before?: string): Promise<void> {
    this.refuseIfLocked();
    const modelPath = await this.device.adoptModel(model, before, remark);
    await this.useSettings({ ...this.settings.value, model, modelPath });
    remark(`${done} to ${modelPath}`);
  }

  useSettings(settings: MonitorSettings): Promise<void> {
    const shown = this.nextChange();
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

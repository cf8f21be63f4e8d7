import type { Sample } from "../drive/channels.js";
import { blankSample } from "../drive/channels.js";
import { InputError } from "../drive/input-error.js";
import type { Log, Remark } from "../drive/log.js";
import { clockFrom } from "../drive/log.js";
import { readLog } from "../ingest/read-log.js";
import { signalsOf } from "../model/features.js";
import type { MonitorSettings } from "../monitor/events.js";
import type { Network } from "../roads/network.js";
import type { ExportFormat, Logbook, LoggedTrip, Overview, Place, TripFilter } from "../trip/logbook.js";
import { alertId, tripOfAlert } from "../trip/logbook.js";
import type { Timeline } from "../trip/timeline.js";
import type { Added } from "./adding.js";
import { addLog } from "./adding.js";
import { backupNameOf, formatBackup, type LogToAdd } from "./backup.js";
import { csvOf, gpxOf } from "./exports.js";
import { fileRecording, markRows, pickUp, scrub } from "./filing.js";
import type { FoundTrip } from "./judging.js";
import { judgeRecording } from "./judging.js";
import { matching, overviewOf } from "./overview.js";
import { ownRoads } from "./own-roads.js";
import { placesIn } from "./places.js";
import type { Stored } from "./records.js";
import { alertsOf, excuses, listedOf, load, rescored, save, summaryOf, withoutPosition } from "./records.js";
import { sliceOf } from "./rows.js";
import { loadSettings, storeSettings } from "./settings-store.js";
import type { Entry, Store, Transaction } from "./store.js";
import { tracesOf } from "./traces.js";

const LONGEST_TEXT = 2000;

/** The logbook of a laptop or a phone. Each change is one transaction, so any number of them can share a store. */
export class StoredLogbook implements Logbook {
  /** `usual` gives the settings for recordings that were made without any being noted. */
  constructor(
    readonly store: Store,
    private readonly usual: () => Promise<MonitorSettings>,
  ) {}

  pickUp(): Promise<void> {
    return pickUp(this.store, this.usual);
  }

  /** A log that cannot be read is remarked on, and costs no other. `driver` outranks the one that a log names. */
  async add(logs: readonly LogToAdd[], settings: MonitorSettings, remark: Remark, driver?: string) {
    const all: Added & { refused: number } = { added: [], known: [], refused: 0 };
    const name = driver && checked(driver);
    await this.pickUp();
    for (const open of logs) {
      try {
        const { added, known } = await addLog(this.store, open, settings, name);
        all.added.push(...added);
        all.known.push(...known);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        remark(error.message);
        all.refused++;
      }
    }
    await this.pickUp();
    return all;
  }

  async overview(filter: TripFilter, count: number): Promise<Overview> {
    await this.pickUp();
    return overviewOf(await this.entries(), filter, count);
  }

  async places(filter: TripFilter): Promise<Place[]> {
    return placesIn(matching(await this.entries(), filter));
  }

  async trip(id: string): Promise<LoggedTrip> {
    const stored = await this.load(id);
    const { entry, details } = stored;
    return {
      listed: listedOf(entry),
      summary: { ...summaryOf(details), driver: entry.driver },
      alerts: alertsOf(stored),
      settings: await loadSettings(this.store, details.settings),
      remarks: details.remarks,
    };
  }

  async traces(id: string): Promise<Timeline> {
    const stored = await this.load(id);
    const settings = await loadSettings(this.store, stored.details.settings);
    return tracesOf(this.inRecordingTime(stored, settings), settings, stored.details);
  }

  /** The readings of these trips, to learn from. */
  async logsOf(filter: TripFilter): Promise<Log[]> {
    return matching(await this.entries(), filter).map((entry) => this.logOf(entry));
  }

  async roadsBefore(time: number): Promise<Network | undefined> {
    await this.pickUp();
    return ownRoads(this.store, time);
  }

  async excuse(id: string, note: string | null): Promise<void> {
    const missing = new InputError(`the logbook has no alert ${JSON.stringify(id)}`);
    const stored = await this.load(tripOfAlert(id)).catch((error) =>
      Promise.reject(error instanceof InputError ? missing : error),
    );
    const { trip, settings } = await this.judge(stored, await loadSettings(this.store, stored.details.settings));
    await this.change(stored.entry.id, ({ entry, details }) => {
      const alert = details.alerts.find((own) => alertId(entry.id, own) === id);
      if (!alert) throw missing;
      const { kind, level, raisedAt, clearedAt } = alert;
      const others = details.excuses.filter((excuse) => !excuses(excuse, alert));
      const all = note === null ? others : [...others, { kind, level, raisedAt, clearedAt, note: checked(note) }];
      return { entry, details: rescored({ ...details, excuses: all }, trip, settings.model) };
    });
  }

  async judgeAnew(id: string, by: MonitorSettings): Promise<void> {
    const { trip, summary, alerts } = await this.judge(await this.load(id), by);
    const settings = await storeSettings(this.store, by);
    await this.change(id, ({ entry, details }) => {
      const { file, started, driver, vehicle } = details.judged;
      const judged = { ...summary, file, started, driver, vehicle };
      const own = entry.isPrivate ? alerts.map(withoutPosition) : alerts;
      return { entry, details: rescored({ ...details, settings, judged, alerts: own }, trip, by.model) };
    });
  }

  setDriver(id: string, driver: string): Promise<void> {
    return this.change(id, ({ entry, details }) => ({
      entry: { ...entry, driver: checked(driver) || undefined },
      details,
    }));
  }

  makePrivate(id: string): Promise<void> {
    return this.blank(id, "stripped", async (tables, { entry, details }) => {
      await save(tables, { ...entry, isPrivate: true }, { ...details, alerts: details.alerts.map(withoutPosition) });
    });
  }

  delete(id: string): Promise<void> {
    return this.blank(id, "erased", async (tables) => {
      await tables.delete("entries", id);
      await tables.delete("details", id);
    });
  }

  async exportTrip(id: string, format: ExportFormat): Promise<string> {
    const { entry, details } = await this.load(id);
    const signals = signalsOf((await loadSettings(this.store, details.settings)).model);
    // A trip begins with its first speed, which may be later than its first row.
    const early = details.offset - details.judged.from;
    const { driver, vehicle } = entry;
    const log = {
      ...this.logOf(entry, signals),
      facts: { started: clockFrom(entry.started)(early), driver, vehicle, recording: id },
    };
    return format === "csv" ? csvOf(log, signals) : gpxOf(log, entry.startedAt + 1000 * early);
  }

  /** The files from which `add` makes every trip again as it stands, each read only when it is asked for. */
  async exportAll(): Promise<{ name: string; text(): Promise<string> }[]> {
    await this.pickUp();
    const backupOf = async (id: string) => {
      const stored = await this.load(id);
      return formatBackup(stored, await loadSettings(this.store, stored.details.settings));
    };
    return (await this.entries()).flatMap(({ id }) => {
      const name = `${encodeURIComponent(id)}.csv`;
      return [
        { name, text: () => this.exportTrip(id, "csv") },
        { name: backupNameOf(name), text: () => backupOf(id) },
      ];
    });
  }

  private entries(): Promise<Entry[]> {
    return this.store.transact("read", (tables) => tables.all("entries"));
  }

  private load(id: string): Promise<Stored> {
    return this.store.transact("read", (tables) => load(tables, id));
  }

  private change(id: string, change: (stored: Stored) => Stored): Promise<void> {
    return this.store.transact("write", async (tables) => {
      const { entry, details } = change(await load(tables, id));
      await save(tables, entry, details);
    });
  }

  private logOf({ file, recording, rows }: Entry, signals?: readonly string[]): Log {
    return readLog(file, () => sliceOf(this.store.recordings.read(recording), rows), { signals });
  }

  /** An empty row at the recording's start gives the trip the times that it had there. */
  private inRecordingTime({ entry, details: { offset } }: Stored, { model }: MonitorSettings): Log {
    const log = this.logOf(entry, signalsOf(model));
    async function* batches(): AsyncGenerator<readonly Sample[]> {
      let hasBegun = offset === 0;
      for await (const batch of log.batches) {
        if (!hasBegun && batch.length > 0) yield [{ ...blankSample(), time: batch[0].time - offset }];
        hasBegun ||= batch.length > 0;
        yield batch;
      }
    }
    return { id: log.id, batches: batches() };
  }

  private async judge(stored: Stored, settings: MonitorSettings): Promise<FoundTrip> {
    const { trips } = await judgeRecording(this.inRecordingTime(stored, settings), [{ row: 0, settings }]);
    if (trips.length === 0) throw new InputError(`${stored.entry.file} no longer holds this trip's readings`);
    return trips.reduce((longest, own) => (own.summary.seconds > longest.summary.seconds ? own : longest));
  }

  /** The recording is marked first, so that whoever opens the logbook next finishes what a kill has cut short. */
  private async blank(
    id: string,
    kind: "erased" | "stripped",
    change: (tables: Transaction, stored: Stored) => Promise<void>,
  ) {
    const { recording: recordingId } = (await this.load(id)).entry;
    await fileRecording(this.store, recordingId, false);
    await this.store.transact("write", async (tables) => {
      const stored = await load(tables, id);
      const { rows } = stored.entry;
      const recording = await tables.get("recordings", recordingId);
      const isLast = (await tables.find("recording", recordingId)).every((other) => other.rows[0] <= rows[0]);
      if (recording?.open && isLast) throw new InputError("this trip is still being recorded. End the drive first");
      await change(tables, stored);
      await tables.delete("passes", id);
      await markRows(tables, stored.entry, kind);
    });
    await scrub(this.store, recordingId);
    await this.store.compact();
    if (await this.store.recordings.isAway(recordingId))
      throw new InputError(
        `the logbook is changed, but ${recordingId} is missing. It loses those readings once it is back and the logbook is opened`,
      );
  }
}

export function checked(text: string): string {
  if (text.length > LONGEST_TEXT) throw new InputError(`a name or a note may have ${LONGEST_TEXT} characters at most`);
  return text.trim();
}

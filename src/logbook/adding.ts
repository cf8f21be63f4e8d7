// How other logs come into a logbook, each drive once.

import type { Sample } from "../drive/channels.js";
import { InputError } from "../drive/input-error.js";
import { recordingHeader, recordingLine } from "../drive/native-log.js";
import { signalsOf } from "../model/features.js";
import type { Model } from "../model/model.js";
import type { MonitorSettings } from "../monitor/events.js";
import { total } from "../report/habits.js";
import type { ListedTrip } from "../trip/logbook.js";
import type { TripSummary } from "../trip/summary.js";
import { baseName } from "../ui/words.js";
import { type Backup, type LogToAdd, readBackup } from "./backup.js";
import { markRows, newRecording, saveNew } from "./filing.js";
import type { FoundTrip, Judgement } from "./judging.js";
import { judgeRecording } from "./judging.js";
import { folded } from "./overview.js";
import type { Stored } from "./records.js";
import { listedOf, load, rescored, save, withoutPosition } from "./records.js";
import { storeSettings } from "./settings-store.js";
import type { Entry, Recording, Store, Transaction } from "./store.js";
import { COPY } from "./store.js";

/** Another export of a drive begins and lasts within this many seconds of it, is as long within this share, and on average as fast within these km/h. */
const SAME_DRIVE = { seconds: 5, share: 0.02, kmh: 5 };

export interface Added {
  added: ListedTrip[];
  /** Those that the logbook had already. */
  known: ListedTrip[];
}

/** Keeps a copy of a log's readings, and files those of its trips that are new. Rows that it does not need are left to `pickUp`. */
export async function addLog(store: Store, open: LogToAdd, usual: MonitorSettings, driver?: string): Promise<Added> {
  const backup = open.backup && (await readBackup(open.backup));
  const by = backup?.settings ?? usual;
  const remarks: string[] = [];
  const log = open((text) => remarks.push(text));
  const signals = signalsOf(by.model);
  log.askFor?.(signals);
  const named = { id: baseName(log.id), facts: log.facts ?? {} };
  const copy = await store.recordings.create();
  async function* copied(): AsyncGenerator<readonly Sample[]> {
    let isFirst = true;
    for await (const batch of log.batches) {
      let text = "";
      for (const sample of batch) {
        if (isFirst) text = recordingHeader(signals);
        text += recordingLine(sample, signals, isFirst ? { ...named.facts, driver: undefined } : undefined);
        isFirst = false;
      }
      await copy.append(text);
      yield batch;
    }
  }

  try {
    const judgement = await judgeRecording({ ...named, batches: copied() }, [{ row: 0, settings: by }]);
    if (judgement.trips.length === 0) throw new InputError(`${log.id}: the car never moves in it, so it holds no trip`);
    await copy.close();
    judgement.remarks = [...remarks.map((text) => text.replace(log.id, named.id)), ...judgement.remarks];
    for (const { summary } of judgement.trips) summary.driver = driver || summary.driver || by.driver;
    const recording = newRecording(copy.id, named.id, await storeSettings(store, by));
    return await store.transact("write", (tables) =>
      backup
        ? restore(tables, recording, judgement, { ...backup, driver: driver || backup.driver })
        : fileCopy(tables, recording, judgement, by.model),
    );
  } catch (error) {
    await copy.close().catch(() => {});
    const isFiled = await store.transact("read", (tables) => tables.get("recordings", copy.id));
    if (!isFiled) await store.recordings.remove(copy.id);
    throw error;
  }
}

async function fileCopy(tables: Transaction, recording: Recording, judgement: Judgement, model: Model): Promise<Added> {
  const result: Added = { added: [], known: [] };
  const [{ settings }] = recording.settings;
  for (const found of judgement.trips) {
    const twin = await twinOf(tables, found);
    const stored = twin && (await load(tables, twin.id));
    if (stored && !isFuller(found, stored)) {
      recording.erased.push(found.rows);
      result.known.push(listedOf(stored.entry));
      continue;
    }
    const summary = { ...found.summary, id: twin?.id ?? found.summary.id };
    const entry = await saveNew(tables, recording.id, { ...found, summary }, settings, judgement);
    if (twin?.isPrivate) recording.stripped.push(found.rows);
    result.added.push(listedOf(stored ? await takeOver(tables, stored, found, model) : entry));
  }
  await tables.put("recordings", { ...recording, isDirty: recording.erased.length + recording.stripped.length > 0 });
  return result;
}

/** Files a trip as it stood in the logbook that it comes from. One that this logbook has already stays as it is here. */
async function restore(
  tables: Transaction,
  recording: Recording,
  { trips }: Judgement,
  backup: Backup,
): Promise<Added> {
  const { id } = backup.details;
  const [{ settings }] = recording.settings;
  const [{ trip, summary, passing }] = trips;
  const rows = [0, trips[trips.length - 1].rows[1]] as const;
  const twin = await twinOf(tables, { trip, summary: { ...summary, id } });
  await tables.put("recordings", twin ? { ...recording, erased: [rows], isDirty: true } : recording);
  if (twin) return { added: [], known: [listedOf(twin)] };
  if (!backup.isPrivate) await tables.put("passes", { id, pass: passing.finish() });
  const filing = { ...backup, recording: recording.id, rows, fingerprint: trip.fingerprint };
  return { added: [listedOf(await save(tables, filing, { ...backup.details, settings }))], known: [] };
}

/** Whether it has all that the logbook's copy has, and more. A monitor's own recording is never given up. */
function isFuller({ channels, summary }: FoundTrip, { entry, details }: Stored): boolean {
  const [longer, more] = [summary.seconds - entry.seconds, channels & ~details.channels];
  const hasAll = (details.channels & ~channels) === 0 && longer >= -SAME_DRIVE.seconds;
  return entry.recording.startsWith(COPY) && hasAll && (more !== 0 || longer > SAME_DRIVE.seconds);
}

/** Gives a trip that has just been saved anew what the user had said of it, and drops its old rows. */
async function takeOver(tables: Transaction, old: Stored, { trip, summary }: FoundTrip, model: Model): Promise<Entry> {
  await markRows(tables, old.entry, "erased");
  const { entry, details } = await load(tables, old.entry.id);
  const { driver = entry.driver, isPrivate } = old.entry;
  const shift = summary.from - old.details.judged.from;
  const excuses = old.details.excuses.map((excuse) => ({
    ...excuse,
    raisedAt: excuse.raisedAt + shift,
    clearedAt: excuse.clearedAt && excuse.clearedAt + shift,
  }));
  if (isPrivate) await tables.delete("passes", entry.id);
  const alerts = isPrivate ? details.alerts.map(withoutPosition) : details.alerts;
  return save(tables, { ...entry, driver, isPrivate }, rescored({ ...details, alerts, excuses }, trip, model));
}

/** The same drive: by its id, by its speeds, or by its start, length, distance and course of speed. */
async function twinOf(
  tables: Transaction,
  { summary, trip }: Pick<FoundTrip, "summary" | "trip">,
): Promise<Entry | undefined> {
  const startedAt = Date.parse(summary.started ?? "");
  const reach = 1000 * SAME_DRIVE.seconds;
  const atOnce = Number.isNaN(startedAt) ? [] : await tables.find("startedAt", startedAt - reach, startedAt + reach);
  const isAlike = ({ km, seconds, vehicle = summary.vehicle, driver = summary.driver }: Entry) =>
    Math.abs(km / summary.km - 1) <= SAME_DRIVE.share &&
    Math.abs(seconds - summary.seconds) <= SAME_DRIVE.seconds &&
    folded(vehicle) === folded(summary.vehicle ?? vehicle) &&
    folded(driver) === folded(summary.driver ?? driver);
  const copy = (await tables.get("entries", summary.id)) ?? (await tables.find("fingerprint", trip.fingerprint))[0];
  if (copy) return copy;
  for (const entry of atOnce.filter(isAlike))
    if (speedsAgree(summary, (await load(tables, entry.id)).details.judged)) return entry;
  return undefined;
}

/** Two cars that set off together may drive as far and as long. One logger may start a few seconds after the other. */
function speedsAgree(first: TripSummary, second: TripSummary): boolean {
  const others = second.profile.speeds;
  const speedAt = (seconds: number) => {
    const next = others.findIndex(([time]) => time - second.from >= seconds);
    const [[from, before], [to, after]] =
      next > 0 ? others.slice(next - 1) : ([others.at(next), others.at(next)] as typeof others);
    return before + ((after - before) * (seconds + second.from - from)) / (to - from || Infinity);
  };
  const { speeds } = first.profile;
  const gapAt = (shift: number) =>
    total(speeds.map(([time, speed]) => Math.abs(speed - speedAt(time - first.from + shift))));
  return [-1, -0.5, 0, 0.5, 1].some((share) => gapAt(share * SAME_DRIVE.seconds) <= SAME_DRIVE.kmh * speeds.length);
}

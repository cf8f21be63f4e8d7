// How trips come into a logbook: from a monitor's recording, or from any other log.

import type { Sample } from "../drive/channels.js";
import { InputError } from "../drive/input-error.js";
import { recordingHeader, recordingLine } from "../drive/native-log.js";
import { readLog } from "../ingest/read-log.js";
import { signalsOf } from "../model/features.js";
import type { MonitorSettings } from "../monitor/events.js";
import type { OpenLog } from "../monitor/monitor.js";
import type { ListedTrip } from "../trip/logbook.js";
import { baseName } from "../ui/words.js";
import type { FoundTrip, Judgement } from "./judging.js";
import { judgeRecording } from "./judging.js";
import { listedOf, load, rescored, save } from "./records.js";
import { blanker } from "./rows.js";
import { loadSettings, storeSettings } from "./settings-store.js";
import type { Entry, Recording, Store, StoredSettings, Transaction } from "./store.js";

/** Another export of a drive begins and lasts within this many seconds of it, and is as long within this share. */
const SAME_DRIVE = { seconds: 5, share: 0.02 };

export interface Added {
  added: ListedTrip[];
  /** Those that the logbook had already. */
  known: ListedTrip[];
}

const newRecording = (id: string, name: string, settings: StoredSettings): Recording => ({
  id,
  name,
  settings: [{ row: 0, settings }],
  erased: [],
  stripped: [],
  isDirty: false,
});

/** Notes that this process or page writes a recording, and judges it by these settings from this row on. */
export async function noteSettings(store: Store, id: string, row: number, latest: MonitorSettings): Promise<void> {
  const settings = await storeSettings(store, latest);
  const open = { writer: store.recordings.writer, filedSize: -1 };
  await store.transact("write", async (tables) => {
    const before = (await tables.get("recordings", id)) ?? newRecording(id, baseName(id), settings);
    const earlier = before.settings.filter((own) => own.row < row);
    await tables.put("recordings", { ...before, open, settings: [...earlier, { row, settings }] });
  });
}

/** Files the trips of a recording that may have grown. `hasEnded` says that its writer is done with it. */
export async function fileRecording(store: Store, id: string, hasEnded: boolean): Promise<void> {
  const { recordings } = store;
  const recording = await store.transact("read", (tables) => tables.get("recordings", id));
  if (!recording?.open) return;
  const isOver = hasEnded || !(await recordings.isAlive(recording.open.writer));
  const size = await recordings.sizeOf(id);
  const hasGrown = size !== undefined && size !== recording.open.filedSize;
  if (!hasGrown && !isOver) return;

  const judgement = hasGrown ? await judgeStored(store, recording) : { trips: [], remarks: [] };
  const settings = await Promise.all(judgement.trips.map((found) => storeSettings(store, found.settings)));
  const open = isOver ? undefined : { ...recording.open, filedSize: size ?? -1 };
  await store.transact("write", async (tables) => {
    // Someone else has filed it meanwhile, or deleted a trip of it.
    if (JSON.stringify(await tables.get("recordings", id)) !== JSON.stringify(recording)) return;
    const filed = await tables.find("recording", id);
    const latest = filed.sort((a, b) => a.rows[0] - b.rows[0]).at(-1);
    for (const [at, found] of judgement.trips.entries()) {
      const [from, to] = found.rows;
      if (latest && from < latest.rows[1]) {
        if (to > latest.rows[1]) await extend(tables, latest, found, settings[at], judgement);
      } else if (!(await tables.get("entries", found.summary.id))) {
        await saveNew(tables, id, found, settings[at], judgement);
      }
    }
    await tables.put("recordings", { ...recording, open });
  });
}

/** A recording with nothing to judge in it has no trips. */
async function judgeStored(store: Store, { id, name, settings: stored, erased }: Recording): Promise<Judgement> {
  const settings = await Promise.all(
    stored.map(async ({ row, settings: own }) => ({ row, settings: await loadSettings(store, own) })),
  );
  const log = readLog(name, () => store.recordings.read(id), { signals: signalsOf(settings[0].settings.model) });
  return judgeRecording(log, settings, erased).catch((error) => {
    if (error instanceof InputError) return { trips: [], remarks: [] };
    throw error;
  });
}

/** A trip that was filed while it was being driven keeps what the user has said of it. */
async function extend(
  tables: Transaction,
  entry: Entry,
  found: FoundTrip,
  settings: StoredSettings,
  { remarks }: Judgement,
) {
  const { details } = await load(tables, entry.id);
  const longer = { ...details, settings, remarks, judged: found.summary, alerts: found.alerts };
  const filing = { ...entry, rows: [entry.rows[0], found.rows[1]] as const, fingerprint: found.trip.fingerprint };
  await save(tables, filing, rescored(longer, found.trip, found.settings.model));
}

function saveNew(
  tables: Transaction,
  recording: string,
  found: FoundTrip,
  settings: StoredSettings,
  { remarks }: Judgement,
) {
  const { rows, offset, summary, alerts, trip } = found;
  const startedAt = Date.parse(summary.started ?? "") || Date.now();
  const filing = {
    recording,
    rows,
    startedAt,
    fingerprint: trip.fingerprint,
    driver: summary.driver,
    isPrivate: false,
  };
  return save(tables, filing, { id: summary.id, offset, settings, judged: summary, alerts, excuses: [], remarks });
}

/** Brings a logbook up to date with what monitors have recorded, and finishes whatever was cut short. */
export async function pickUp(store: Store, usual: () => Promise<MonitorSettings>): Promise<void> {
  const present = await store.recordings.list();
  const recordings = await store.transact("read", (tables) => tables.all("recordings"));
  const known = new Set(recordings.map(({ id }) => id));
  const strays = present.filter((id) => !known.has(id));
  if (strays.length > 0) {
    const settings = await storeSettings(store, await usual());
    await store.transact("write", async (tables) => {
      for (const id of strays) {
        const recording = { ...newRecording(id, baseName(id), settings), open: { writer: "", filedSize: -1 } };
        if (!(await tables.get("recordings", id))) await tables.put("recordings", recording);
      }
    });
  }
  for (const { id, isDirty } of recordings) if (isDirty) await scrub(store, id);
  for (const id of [...recordings.filter(({ open }) => open).map((own) => own.id), ...strays])
    await fileRecording(store, id, false);
  for (const id of await store.recordings.abandoned(known)) {
    // Its writer may have filed it just before it ended.
    if (!(await store.transact("read", (tables) => tables.get("recordings", id)))) await store.recordings.remove(id);
  }
}

/** Blanks a recording's deleted and private rows, or removes it with its last trip. */
export async function scrub(store: Store, id: string): Promise<void> {
  const [recording, trips] = await store.transact(
    "read",
    async (tables) => [await tables.get("recordings", id), await tables.find("recording", id)] as const,
  );
  if (!recording) return;
  const isSpent = trips.length === 0 && !recording.open;
  if (isSpent) await store.recordings.remove(id);
  else await store.recordings.overwrite(id, blanker(recording));
  await store.transact("write", async (tables) => {
    const isSame = JSON.stringify(await tables.get("recordings", id)) === JSON.stringify(recording);
    if (isSpent) await tables.delete("recordings", id);
    else if (isSame) await tables.put("recordings", { ...recording, isDirty: false });
  });
}

/** Keeps a copy of a log's readings, and files those of its trips that are new. */
export async function addLog(store: Store, open: OpenLog, by: MonitorSettings, driver?: string): Promise<Added> {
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
    const result = await store.transact("write", (tables) => fileCopy(tables, recording, judgement));
    if (result.known.length > 0) await scrub(store, copy.id);
    return result;
  } catch (error) {
    await copy.close().catch(() => {});
    const isFiled = await store.transact("read", (tables) => tables.get("recordings", copy.id));
    if (!isFiled) await store.recordings.remove(copy.id);
    throw error;
  }
}

async function fileCopy(tables: Transaction, recording: Recording, judgement: Judgement): Promise<Added> {
  const result: Added = { added: [], known: [] };
  for (const found of judgement.trips) {
    const twin = await twinOf(tables, found);
    if (twin) recording.erased.push(found.rows);
    const entry = twin ?? (await saveNew(tables, recording.id, found, recording.settings[0].settings, judgement));
    result[twin ? "known" : "added"].push(listedOf(entry));
  }
  await tables.put("recordings", { ...recording, isDirty: result.known.length > 0 });
  return result;
}

/** The same drive: by its id, by its speeds, or by its start, length and distance. */
async function twinOf(tables: Transaction, { summary, trip }: FoundTrip): Promise<Entry | undefined> {
  const startedAt = Date.parse(summary.started ?? "");
  const reach = 1000 * SAME_DRIVE.seconds;
  const atOnce = Number.isNaN(startedAt) ? [] : await tables.find("startedAt", startedAt - reach, startedAt + reach);
  const isAlike = ({ km, seconds, vehicle = summary.vehicle, driver = summary.driver }: Entry) =>
    Math.abs(km / summary.km - 1) <= SAME_DRIVE.share &&
    Math.abs(seconds - summary.seconds) <= SAME_DRIVE.seconds &&
    vehicle === (summary.vehicle ?? vehicle) &&
    driver === (summary.driver ?? driver);
  return (
    (await tables.get("entries", summary.id)) ??
    (await tables.find("fingerprint", trip.fingerprint))[0] ??
    atOnce.find(isAlike)
  );
}

// How a logbook keeps up with its recordings.

import { InputError } from "../drive/input-error.js";
import { readLog } from "../ingest/read-log.js";
import { signalsOf } from "../model/features.js";
import type { MonitorSettings } from "../monitor/events.js";
import { baseName } from "../ui/words.js";
import type { FoundTrip, Judgement } from "./judging.js";
import { judgeRecording } from "./judging.js";
import { roadsOf } from "./own-roads.js";
import { load, rescored, save } from "./records.js";
import { blanker } from "./rows.js";
import { loadSettings, storeSettings } from "./settings-store.js";
import type { Entry, Recording, Store, StoredSettings, Transaction } from "./store.js";

export const newRecording = (id: string, name: string, settings: StoredSettings): Recording => ({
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
  // A writer that was taken for dead still files its drive.
  if (!recording || !(recording.open || hasEnded)) return;
  const { writer = "", filedSize = -1 } = recording.open ?? {};
  const isOver = hasEnded || !(await recordings.isAlive(writer));
  const size = await recordings.sizeOf(id);
  const hasGrown = size !== undefined && size !== filedSize;
  if (!hasGrown && !isOver) return;

  const judgement = hasGrown ? await judgeStored(store, recording) : { trips: [], remarks: [] };
  const settings = await Promise.all(judgement.trips.map((found) => storeSettings(store, found.settings)));
  const open = isOver ? undefined : { writer, filedSize: size ?? -1 };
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
  // One in which the car never moved would keep its position where nobody could delete it.
  if (isOver && !recordings.areVisible) await scrub(store, id);
}

/** A recording with nothing to judge in it has no trips. */
async function judgeStored(store: Store, { id, name, settings: stored, erased }: Recording): Promise<Judgement> {
  const settings = await Promise.all(
    stored.map(async ({ row, settings: own }) => ({
      row,
      settings: { ...(await loadSettings(store, own)), roads: await roadsOf(store, own, id) },
    })),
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
  const longer = {
    ...details,
    settings,
    remarks,
    channels: found.channels,
    judged: found.summary,
    alerts: found.alerts,
  };
  const filing = { ...entry, rows: [entry.rows[0], found.rows[1]] as const, fingerprint: found.trip.fingerprint };
  if (!entry.isPrivate) await tables.put("passes", { id: entry.id, pass: found.passing.finish() });
  await save(tables, filing, rescored(longer, found.trip, found.settings.model));
}

export async function saveNew(
  tables: Transaction,
  recording: string,
  found: FoundTrip,
  settings: StoredSettings,
  { remarks }: Judgement,
) {
  const { rows, offset, channels, summary, alerts, trip } = found;
  const startedAt = Date.parse(summary.started ?? "") || Date.now();
  const filing = {
    recording,
    rows,
    startedAt,
    fingerprint: trip.fingerprint,
    driver: summary.driver,
    isPrivate: false,
  };
  await tables.put("passes", { id: summary.id, pass: found.passing.finish() });
  return save(tables, filing, {
    id: summary.id,
    offset,
    channels,
    settings,
    judged: summary,
    alerts,
    excuses: [],
    remarks,
  });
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
  if (!recording || (await store.recordings.isAway(id))) return;
  const isSpent = trips.length === 0 && !recording.open;
  if (isSpent) await store.recordings.remove(id);
  else if (recording.isDirty) await store.recordings.overwrite(id, blanker(recording));
  await store.transact("write", async (tables) => {
    const isSame = JSON.stringify(await tables.get("recordings", id)) === JSON.stringify(recording);
    if (isSpent) await tables.delete("recordings", id);
    else if (isSame) await tables.put("recordings", { ...recording, isDirty: false });
  });
}

/** Notes rows for `scrub` to blank. */
export async function markRows(tables: Transaction, { recording: id, rows }: Entry, kind: "erased" | "stripped") {
  const recording = await tables.get("recordings", id);
  if (recording) await tables.put("recordings", { ...recording, [kind]: [...recording[kind], rows], isDirty: true });
}

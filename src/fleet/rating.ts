import type { Log } from "../drive/log.js";
import type { FoundTrip } from "../logbook/judging.js";
import { judgeRecording } from "../logbook/judging.js";
import { rescored } from "../logbook/records.js";
import type { Excuse } from "../logbook/store.js";
import { signalsOf } from "../model/features.js";
import { recordingOf } from "../trip/identity.js";
import { storedLog } from "./archive.js";
import { type Note, noteKey, type RatedRecording, type StoredRecording } from "./events.js";
import { EVENTS_STREAM, eventSubject } from "./names.js";
import { readStored } from "./reading.js";
import type { FleetSettings } from "./settings.js";
import { contentOf, publishEvent, type Store } from "./store.js";

/** A stored recording, with the settings that judged each part of it. */
export async function openRecording(store: Store, fleet: FleetSettings, vehicle: string, recording: StoredRecording) {
  const { settings: noted = [{ row: 0, id: undefined }] } = recording;
  const settings = await Promise.all(
    noted.map(async ({ row, id }) => ({ row, settings: (await fleet.at(vehicle, id)).setup })),
  );
  const log: Log = storedLog(store, vehicle, recording);
  log.askFor?.(settings.flatMap((own) => signalsOf(own.settings.model)));
  return { log, settings };
}

export async function judgeStored(
  store: Store,
  fleet: FleetSettings,
  vehicle: string,
  recording: StoredRecording,
): Promise<FoundTrip[]> {
  const { log, settings } = await openRecording(store, fleet, vehicle, recording);
  return (await judgeRecording(log, settings)).trips;
}

/** Scores a recording's trips, without the alerts that are excused, and stores that. Gives its sequence number. */
export async function rate(
  store: Store,
  fleet: FleetSettings,
  vehicle: string,
  recording: StoredRecording,
): Promise<number> {
  const trips = await judgeStored(store, fleet, vehicle, recording);
  // The vehicle never moved, or has been deleted meanwhile.
  if (trips.length === 0) return 0;
  const { excuses, notes } = await excusesOf(store, vehicle, recording);
  const legs = trips.map(({ summary: judged, alerts, trip, settings }) => {
    const { excusedSummary = judged } = rescored({ judged, alerts, excuses }, trip, settings.model);
    // A page draws the trip from its readings.
    return { ...excusedSummary, profile: undefined };
  });
  const rating: RatedRecording = {
    trip: recording.trip,
    legs,
    recording,
    rows: trips[trips.length - 1].rows[1],
    notes,
  };
  return (await publishEvent(store, "ratings", vehicle, undefined, rating)).seq;
}

async function excusesOf(
  store: Store,
  vehicle: string,
  { trip, span, startedAt = 0 }: StoredRecording,
): Promise<{ excuses: Excuse[]; notes: number }> {
  const subject = eventSubject("notes", vehicle);
  const excuses = new Map<string, Excuse>();
  let notes = 0;
  // Most vehicles have none, and this is far cheaper than a read.
  const hasAny = await store.manager.streams.getMessage(EVENTS_STREAM, { last_by_subj: subject });
  for await (const message of hasAny ? readStored(store, EVENTS_STREAM, subject) : []) {
    const note = contentOf<Note>(message);
    if (!note || !("alert" in note)) continue;
    // A tracker's recording may have grown at its start since, or have taken in another.
    const shift = span ? (Date.parse(note.alert.time ?? "") - startedAt) / 1000 - note.alert.raisedAt : 0;
    if (!span && recordingOf(note.trip) !== trip) continue;
    notes++;
    const key = noteKey(vehicle, note.trip, note.alert);
    const [raisedAt, clearedAt] = [
      note.alert.raisedAt + shift,
      (note.alert.clearedAt ?? note.alert.raisedAt + 1) + shift,
    ];
    if (note.note === null) excuses.delete(key);
    else excuses.set(key, { ...note.alert, raisedAt, clearedAt, note: note.note });
  }
  return { excuses: [...excuses.values()], notes };
}

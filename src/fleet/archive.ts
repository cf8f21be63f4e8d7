// Reading and deleting what a fleet has stored.

import type { Log } from "../drive/log.js";
import type { Batch } from "./batch.js";
import { parseBatch, samplesAfter } from "./batch.js";
import { alertId, type FleetAlert, type RatedRecording, type StoredRecording } from "./events.js";
import {
  BROADCASTS,
  BUCKETS,
  EVENTS_STREAM,
  eventSubject,
  partitionOf,
  samplesStream,
  samplesSubject,
  vehicleIn,
  vehicleKey,
} from "./names.js";
import { contentOf, readStored, type Store } from "./store.js";

/** Each finished alert, once, even if it was published again after the broker had forgotten its id. */
export async function* storedAlerts(store: Store, vehicle = "*"): AsyncGenerator<FleetAlert> {
  const seen = new Set<string>();
  for await (const message of readStored(store, EVENTS_STREAM, eventSubject("alerts", vehicle))) {
    const alert = contentOf<FleetAlert>(message);
    if (typeof alert?.clearedAt !== "number" || seen.has(alertId(alert))) continue;
    seen.add(alertId(alert));
    yield alert;
  }
}

export async function* storedRatings(store: Store): AsyncGenerator<[vehicle: string, rating: RatedRecording]> {
  for await (const message of readStored(store, EVENTS_STREAM, eventSubject("ratings", "*"))) {
    const rating = contentOf<RatedRecording>(message);
    if (rating?.legs) yield [vehicleIn(message.subject), rating];
  }
}

export async function* storedBatches(store: Store, vehicle: string, from?: number): AsyncGenerator<[Batch, number]> {
  for await (const message of readStored(store, samplesStream(partitionOf(vehicle)), samplesSubject(vehicle), from)) {
    const batch = parseBatch(message.string());
    if (typeof batch !== "string") yield [batch, message.seq];
  }
}

export async function storedRecordings(store: Store, vehicle: string): Promise<StoredRecording[]> {
  const recordings = new Map<string, StoredRecording>();
  for await (const [{ trip }, from] of storedBatches(store, vehicle))
    if (!recordings.has(trip)) recordings.set(trip, { trip, from });
  return [...recordings.values()];
}

export function storedLog(store: Store, vehicle: string, { trip, from }: StoredRecording): Log {
  const facts = { vehicle, recording: trip };
  let signals: readonly string[] = [];
  const askFor = (wanted: readonly string[]) => {
    signals = wanted;
  };
  async function* read() {
    let count = 0;
    for await (const [batch] of storedBatches(store, vehicle, from)) {
      if (batch.trip !== trip) continue;
      const { started, driver } = batch;
      Object.assign(facts, started && { started }, driver && { driver });
      yield samplesAfter(batch, count, signals);
      count = Math.max(count, batch.first + batch.rows.length);
      if (batch.end) return;
    }
  }
  return { id: `${vehicle}/${trip}`, facts, askFor, batches: read() };
}

/** Tells whether anything of it was stored. */
export async function deleteVehicle({ js, connection }: Store, vehicle: string): Promise<boolean> {
  const { streams } = await js.jetstreamManager();
  const purges = [
    await streams.purge(samplesStream(partitionOf(vehicle)), { filter: samplesSubject(vehicle) }),
    await streams.purge(EVENTS_STREAM, { filter: eventSubject("*", vehicle) }),
    // The bucket's own purge would leave a marker with the vehicle's id.
    await streams.purge(`KV_${BUCKETS.states}`, { filter: `$KV.${BUCKETS.states}.${vehicleKey(vehicle)}` }),
  ];
  connection.publish(BROADCASTS.deleted, vehicle);
  await connection.flush();
  return purges.some(({ purged }) => purged > 0);
}

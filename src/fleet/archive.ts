// Reading and deleting the drives that a fleet has stored.

import type { Sample } from "../drive/channels.js";
import { Course } from "../drive/course.js";
import type { Log, LogFacts } from "../drive/log.js";
import type { Batch } from "./batch.js";
import { parseBatch, samplesAfter } from "./batch.js";
import type { StoredRecording } from "./events.js";
import {
  BROADCASTS,
  BUCKETS,
  bucketStream,
  deletedKey,
  EVENTS_STREAM,
  eventSubject,
  keySubject,
  partitionOf,
  samplesStream,
  samplesSubject,
  vehicleKey,
} from "./names.js";
import { readStored } from "./reading.js";
import { withCheckedSpeeds } from "./speed-check.js";
import type { Store } from "./store.js";

export const streamOf = ({ partitions }: Store, vehicle: string) => samplesStream(partitionOf(vehicle, partitions));

export async function* storedBatches(
  store: Store,
  vehicle: string,
  from = 1,
  to = Infinity,
): AsyncGenerator<[Batch, number]> {
  const subject = samplesSubject(vehicle, store.partitions);
  for await (const message of readStored(store, streamOf(store, vehicle), subject, from)) {
    if (message.seq > to) return;
    const batch = parseBatch(message.string());
    if (typeof batch !== "string") yield [batch, message.seq];
  }
}

/** A tracker's reports are all one. */
export async function storedRecordings(store: Store, vehicle: string): Promise<StoredRecording[]> {
  const recordings = new Map<string | undefined, StoredRecording>();
  for await (const [{ trip, again }, from] of storedBatches(store, vehicle))
    if (again || !recordings.has(trip))
      recordings.set(trip, trip ? { trip, from } : { trip: "tracker", from, span: [0, Infinity] });
  return [...recordings.values()];
}

export function storedLog(store: Store, vehicle: string, recording: StoredRecording): Log & { facts: LogFacts } {
  const { trip, from, to, span, startedAt, driver } = recording;
  const facts: LogFacts = {
    vehicle,
    recording: trip,
    driver,
    started: startedAt ? new Date(startedAt).toISOString() : undefined,
  };
  let signals: readonly string[] = [];
  const askFor = (wanted: readonly string[]) => {
    signals = wanted;
  };
  async function* readBatches() {
    let count = 0;
    for await (const [batch] of storedBatches(store, vehicle, from, to)) {
      if (batch.trip !== trip) continue;
      facts.started ??= batch.started;
      facts.driver ??= batch.driver;
      yield samplesAfter(batch, count, signals);
      count = Math.max(count, batch.first + batch.rows.length);
      if (batch.end) return;
    }
  }
  async function* readReports([first, last]: [number, number]) {
    const course = new Course();
    const reports = await storedReports(store, vehicle, recording, first, last);
    if (reports.length > 0) facts.started = new Date(1000 * reports[0].time).toISOString();
    yield withCheckedSpeeds(reports).map((sample) => course.complete(sample));
  }
  return { id: `${vehicle}/${trip}`, facts, askFor, batches: span ? readReports(span) : readBatches() };
}

/** In order of time, and each once. */
export async function storedReports(
  store: Store,
  vehicle: string,
  { from, to }: StoredRecording,
  first: number,
  last: number,
): Promise<Sample[]> {
  const byTime = new Map<number, Sample>();
  for await (const [batch] of storedBatches(store, vehicle, from, to))
    for (const sample of batch.trip ? [] : samplesAfter(batch, 0))
      if (sample.time >= first && sample.time <= last && !byTime.has(sample.time)) byTime.set(sample.time, sample);
  return [...byTime.values()].sort((a, b) => a.time - b.time);
}

/** Tells whether anything of it was stored. */
export async function deleteVehicle(store: Store, vehicle: string): Promise<boolean> {
  const { connection, manager, models } = store;
  const key = vehicleKey(vehicle);
  // A bucket's own purge would leave a marker with the vehicle's id.
  const inBucket = (bucket: string, own = key) => [bucketStream(bucket), keySubject(bucket, own)];
  const places = [
    [streamOf(store, vehicle), samplesSubject(vehicle, store.partitions)],
    [EVENTS_STREAM, eventSubject("*", vehicle)],
    ...[BUCKETS.states, BUCKETS.models, BUCKETS.tokens].map((bucket) => inBucket(bucket)),
    inBucket(BUCKETS.pastModels, `${key}.*`),
  ];
  let count = 0;
  for (const [stream, filter] of places) count += (await manager.streams.purge(stream, { filter })).purged;
  // For pages that are not listening just now, and so that the vehicle does not take this for a loss.
  if (count > 0) await models.put(deletedKey(vehicle), "{}");
  connection.publish(BROADCASTS.deleted, vehicle);
  await connection.flush();
  return count > 0;
}

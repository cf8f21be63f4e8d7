// Making a fleet's streams and buckets.

import { DiscardPolicy, type JetStreamApiError, jetstreamManager, type StreamAPI } from "@nats-io/jetstream";
import { type KV, Kvm } from "@nats-io/kv";
import { type NatsConnection, nanos } from "@nats-io/transport-node";
import { InputError } from "../drive/input-error.js";
import { refuseLessRoom, refuseShorterAge } from "./excess.js";
import {
  BUCKETS,
  bucketStream,
  EVENTS_STREAM,
  eventSubject,
  partitionSubject,
  SHAPE_KEY,
  samplesStream,
  USUAL_PARTITIONS,
} from "./names.js";

export interface Provisions {
  keepDays?: number;
  /** For all drives together. */
  keepGb?: number;
  /** The days and the room may be lowered even where that deletes something. */
  deleteExcess?: boolean;
  replicas?: number;
  partitions?: number;
  /** The days and the room are only for streams that are missing, as another command may have changed the rest since. */
  isRepair?: boolean;
}

/** What is settled when a fleet is made. `room` is the bytes that the broker then had. */
export interface Shape {
  partitions: number;
  room?: number;
}

export const REQUEST_MILLISECONDS = 3000;
/** A worker that has not renewed a lease for this long has lost it. */
const LEASE_MILLISECONDS = 3000;
const DAY_MILLISECONDS = 86_400_000;
const USUAL_DAYS = 30;
/** Of the broker's room. The rest keeps leases and checkpoints working, and lets the broker start on a fuller disk. */
const SHARES = { samples: 0.4, events: 0.1 };
const NOT_CLUSTERED = 10_074;
const NAME_IN_USE = 10_058;
const PROBE = "MODEWATCH_PROBE";

const codeOf = (error: unknown) => (error as JetStreamApiError).code;
const lacksRoom = (error: unknown) => /insufficient|resource limits|no suitable peers/.test((error as Error).message);

/** Makes what is missing. What exists changes only in the settings that are given, and gets a limit if it has none. */
export async function provision(connection: NatsConnection, wanted: Provisions = {}): Promise<Shape> {
  const { keepDays, keepGb, deleteExcess, replicas, isRepair } = wanted;
  const { streams } = await jetstreamManager(connection, { timeout: REQUEST_MILLISECONDS });
  const existing = new Map<string, Awaited<ReturnType<StreamAPI["info"]>>>();
  for await (const info of streams.list()) existing.set(info.config.name, info);
  const { models, copies } = await openModels(
    connection,
    existing.get(bucketStream(BUCKETS.models))?.config.num_replicas,
    replicas,
  );
  const shape = await settleShape(models, existing.has(samplesStream(0)) ? undefined : wanted.partitions, () =>
    roomOf(streams, copies),
  );
  if (wanted.partitions && wanted.partitions !== shape.partitions)
    throw new InputError(`this fleet was made with ${shape.partitions} partitions, and that cannot be changed`);

  const { partitions } = shape;
  const givenAge = keepDays ? nanos(keepDays * DAY_MILLISECONDS) : undefined;
  const givenBytes = keepGb && Math.floor((1e9 * keepGb) / partitions);
  const age = isRepair ? undefined : givenAge;
  if (!isRepair && !deleteExcess) {
    const infosOf = (...names: string[]) => names.flatMap((name) => existing.get(name) ?? []);
    const samples = infosOf(...Array.from({ length: partitions }, (_, at) => samplesStream(at)));
    if (age) refuseShorterAge([...samples, ...infosOf(EVENTS_STREAM)], age);
    if (givenBytes) refuseLessRoom(samples, givenBytes);
  }

  const maxAge = age ?? existing.get(EVENTS_STREAM)?.config.max_age ?? givenAge ?? nanos(USUAL_DAYS * DAY_MILLISECONDS);
  const update = async (name: string, changes: object) => {
    const given = Object.entries({ ...changes, num_replicas: replicas }).filter(([, value]) => value !== undefined);
    if (given.length > 0) await streams.update(name, Object.fromEntries(given));
  };
  const keepBucket = async (bucket: string, ttl: number, changes = {}) => {
    if (existing.has(bucketStream(bucket))) return update(bucketStream(bucket), changes);
    // Reads go to the leader, as a follower's copy may be stale.
    await new Kvm(connection).create(bucket, { ttl, replicas: copies, allow_direct: false });
  };
  const keepStream = async (name: string, subject: string, share: number, discard: DiscardPolicy, given?: number) => {
    const [info, bytes] = [existing.get(name), given ?? (shape.room && Math.floor(share * shape.room))];
    // The broker holds each message's id in memory for the window's length, and samples are many.
    const window = nanos(name === EVENTS_STREAM ? 600_000 : 10_000);
    const config = { max_age: maxAge, max_bytes: bytes, discard, num_replicas: copies, duplicate_window: window };
    if (!info) return void (await streams.add({ name, subjects: [subject], ...config }));
    await update(name, { max_age: age, ...(given && !isRepair && { max_bytes: given, discard }) });
    // A limit below what a stream holds would delete some of it.
    if (info.config.max_bytes < 0 && bytes && !given)
      await update(name, { max_bytes: Math.max(bytes, Math.ceil(1.5 * info.state.bytes)), discard }).catch(
        (error) => lacksRoom(error) || Promise.reject(error),
      );
  };

  const isDirect = existing.get(bucketStream(BUCKETS.models))?.config.allow_direct ?? true;
  await update(bucketStream(BUCKETS.models), isDirect ? {} : { allow_direct: true });
  await keepBucket(BUCKETS.states, maxAge / 1e6, { max_age: age });
  await keepBucket(BUCKETS.leases, LEASE_MILLISECONDS);
  await keepBucket(BUCKETS.pastModels, 0);
  await keepBucket(BUCKETS.tokens, 0);
  await keepStream(EVENTS_STREAM, eventSubject("*", "*"), SHARES.events, DiscardPolicy.Old);
  for (let at = 0; at < partitions; at++)
    await keepStream(
      samplesStream(at),
      partitionSubject(at, partitions),
      SHARES.samples / partitions,
      DiscardPolicy.New,
      givenBytes,
    );
  return shape;
}

/** A leaf node gives a cluster's name too, so only a try tells whether there can be three copies. */
async function openModels(connection: NatsConnection, present: number | undefined, replicas: number | undefined) {
  const buckets = new Kvm(connection);
  if (present)
    return { models: await buckets.open(BUCKETS.models, { allow_direct: false }), copies: replicas ?? present };
  // A vehicle reads directly, as only such a read can be permitted key by key.
  const create = async (copies: number) => ({
    models: await buckets.create(BUCKETS.models, { replicas: copies, allow_direct: true }),
    copies,
  });
  if (replicas || !connection.info?.cluster) return create(replicas ?? 1);
  return create(3).catch((error) => (codeOf(error) === NOT_CLUSTERED ? create(1) : Promise.reject(error)));
}

/** The first to write it settles it. A broker that is too full for that must still let a vehicle be deleted. */
async function settleShape(
  models: KV,
  partitions = USUAL_PARTITIONS,
  findRoom: () => Promise<number | undefined>,
): Promise<Shape> {
  const stored = await models.get(SHAPE_KEY);
  if (stored) return stored.json();
  const shape = { partitions, room: await findRoom() };
  return models.create(SHAPE_KEY, JSON.stringify(shape)).then(
    () => shape,
    (error) => (lacksRoom(error) ? shape : Promise.reject(error)),
  );
}

/** A broker tells no client its room, but refuses a stream that asks for more. This is right within a factor of two. */
async function roomOf(streams: StreamAPI, copies: number): Promise<number | undefined> {
  for (let bytes = 2 ** 46; bytes >= 2 ** 20; bytes /= 2) {
    const fault = await streams.add({ name: PROBE, max_bytes: bytes, num_replicas: copies }).then(
      () => undefined,
      (error: Error) => error,
    );
    if (!fault || codeOf(fault) === NAME_IN_USE) await streams.delete(PROBE).catch(() => {});
    if (!fault) return bytes;
    if (!lacksRoom(fault)) throw fault;
  }
  return undefined;
}

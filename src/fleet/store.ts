import {
  type Consumer,
  type ConsumerMessages,
  type JetStreamClient,
  type JsMsg,
  jetstream,
  jetstreamManager,
} from "@nats-io/jetstream";
import { type KV, Kvm } from "@nats-io/kv";
import { type Msg, type NatsConnection, nanos } from "@nats-io/transport-node";
import { defer, firstValueFrom, retry } from "rxjs";
import {
  BUCKETS,
  EVENTS_STREAM,
  type EventKind,
  eventSubject,
  PARTITIONS,
  samplesStream,
  samplesSubject,
} from "./names.js";

export interface Retention {
  keepDays?: number;
  replicas?: number;
}

export interface Store extends Record<keyof typeof BUCKETS, KV> {
  connection: NatsConnection;
  js: JetStreamClient;
}

const REQUEST_MILLISECONDS = 3000;
/** A worker that has not renewed a lease for this long has lost it. */
const LEASE_MILLISECONDS = 3000;
const DAY_MILLISECONDS = 86_400_000;
const USUAL_DAYS = 30;

/** A cluster that has just started or lost a node takes a while to choose leaders, and puts consumers on the lost node. */
export function withRetries<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  return firstValueFrom(defer(ask).pipe(retry({ count: 10, delay: 1000 })));
}

/** Makes the streams and buckets that are missing. Those that exist change only in the settings that are given. */
export async function provision(connection: NatsConnection, { keepDays, replicas }: Retention = {}): Promise<void> {
  const { streams } = await jetstreamManager(connection, { timeout: REQUEST_MILLISECONDS });
  const existing = new Set<string>();
  for await (const name of streams.names()) existing.add(name);
  const copies = replicas ?? (connection.info?.cluster ? 3 : 1);
  const keptFor = (keepDays ?? USUAL_DAYS) * DAY_MILLISECONDS;
  const copying = replicas === undefined ? {} : { num_replicas: replicas };
  const changes = { ...copying, ...(keepDays && { max_age: nanos(keptFor) }) };

  // The broker holds each message id in memory for the window's length, and samples are many.
  const addStream = (name: string, subject: string, windowSeconds: number) => () =>
    streams.add({
      name,
      subjects: [subject],
      max_age: nanos(keptFor),
      num_replicas: copies,
      duplicate_window: nanos(1000 * windowSeconds),
    });
  // Reads go to the leader, as a follower's copy may be stale.
  const addBucket = (name: string, ttl: number) => () =>
    new Kvm(connection).create(name, { ttl, replicas: copies, allow_direct: false });
  const wanted: [name: string, add: () => Promise<unknown>, changes: object][] = [
    [EVENTS_STREAM, addStream(EVENTS_STREAM, eventSubject("*", "*"), 600), changes],
    [`KV_${BUCKETS.states}`, addBucket(BUCKETS.states, keptFor), changes],
    [`KV_${BUCKETS.models}`, addBucket(BUCKETS.models, 0), copying],
    [`KV_${BUCKETS.leases}`, addBucket(BUCKETS.leases, LEASE_MILLISECONDS), copying],
  ];
  for (const partition of PARTITIONS)
    wanted.push([
      samplesStream(partition),
      addStream(samplesStream(partition), samplesSubject("*", partition), 10),
      changes,
    ]);
  for (const [name, add, changed] of wanted) {
    if (!existing.has(name)) await add();
    else if (Object.keys(changed).length > 0) await streams.update(name, changed);
  }
}

export async function openStore(connection: NatsConnection): Promise<Store> {
  const js = jetstream(connection, { timeout: REQUEST_MILLISECONDS });
  const open = (name: string) => new Kvm(js).open(name, { allow_direct: false });
  const [models, states, leases] = await Promise.all([BUCKETS.models, BUCKETS.states, BUCKETS.leases].map(open));
  return { connection, js, models, states, leases };
}

/** An event that is published again under the same `id` is stored once. */
export function publishEvent({ js }: Store, kind: EventKind, vehicle: string, id: string, event: object) {
  return js.publish(eventSubject(kind, vehicle), JSON.stringify(event), { msgID: `${kind} ${vehicle} ${id}` });
}

export function listen({ connection }: Store, subject: string, onMessage: (message: Msg) => void): void {
  connection.subscribe(subject, { callback: (error, message) => void (error ?? onMessage(message)) });
}

/**
 * A reader's consumer lives on one node, and if that is lost, the client waits for it for ever. So these messages end
 * when its heartbeats stop, and the caller starts again from where it was.
 */
export async function consumeWhileAlive(consumer: Consumer, most?: number): Promise<ConsumerMessages> {
  const messages = await consumer.consume({ max_messages: most, idle_heartbeat: 1000, expires: 5000 });
  let [heartbeats, signs] = [0, -1];
  // The client's own watch on heartbeats is off while it reconnects, which it may never finish.
  const watching = setInterval(() => {
    const before = signs;
    signs = heartbeats + messages.getReceived();
    if (signs === before && messages.getProcessed() === messages.getReceived()) messages.stop();
  }, REQUEST_MILLISECONDS).unref();
  const count = async () => {
    for await (const { type } of messages.status()) heartbeats += Number(type === "heartbeat");
    clearInterval(watching);
  };
  void count();
  return messages;
}

export function consumerFrom({ js }: Store, stream: string, subject: string, from: number): Promise<Consumer> {
  return withRetries(() => js.consumers.get(stream, { filter_subjects: subject, opt_start_seq: from }));
}

/** The messages that a stream holds on a subject, in order, until none is left. */
export async function* readStored(store: Store, stream: string, subject: string, from = 1): AsyncGenerator<JsMsg> {
  const read = { next: from, isDone: false };
  while (!read.isDone) yield* readOn(await consumerFrom(store, stream, subject, read.next), read);
}

async function* readOn(consumer: Consumer, read: { next: number; isDone: boolean }): AsyncGenerator<JsMsg> {
  read.isDone = (await consumer.info(true)).num_pending === 0;
  const messages = read.isDone ? undefined : await consumeWhileAlive(consumer);
  // If the rest is deleted or expires meanwhile, no message comes that says it is the last. A new consumer can tell.
  let handled = 0;
  const endIfEmpty = async () => {
    const { num_pending: pending, delivered } = await consumer.info();
    if (pending === 0 && delivered.consumer_seq === handled) messages?.stop();
  };
  const watching = setInterval(() => endIfEmpty().catch(() => {}), REQUEST_MILLISECONDS);
  try {
    for await (const message of messages ?? []) {
      yield message;
      handled = message.info.deliverySequence;
      read.next = message.seq + 1;
      read.isDone = message.info.pending === 0;
      if (read.isDone) return;
    }
  } finally {
    clearInterval(watching);
    await messages?.close();
    // The broker drops an idle consumer by itself, in time.
    await consumer.delete().catch(() => {});
  }
}

/** A message's JSON, or undefined if it has none. */
export function contentOf<Content>(message: { json<Value>(): Value }): Content | undefined {
  try {
    return message.json<Content>();
  } catch {
    return undefined;
  }
}

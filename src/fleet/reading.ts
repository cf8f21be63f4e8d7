// Reading streams, through the loss of a broker and of what it had stored.

import { setTimeout as sleep } from "node:timers/promises";
import { AckPolicy, type Consumer, type ConsumerMessages, DeliverPolicy, type JsMsg } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { REQUEST_MILLISECONDS } from "./provision.js";
import { type Store, withRetries } from "./store.js";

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

function consumerFrom({ js }: Store, stream: string, subject: string, from: number): Promise<Consumer> {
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

/** The sequence number of the first message since a time, or else of the next to come. */
export async function firstSince({ manager: { consumers } }: Store, stream: string, time: number): Promise<number> {
  const { name, delivered } = await consumers.add(stream, {
    deliver_policy: DeliverPolicy.StartTime,
    opt_start_time: new Date(time).toISOString(),
    ack_policy: AckPolicy.None,
    inactive_threshold: nanos(REQUEST_MILLISECONDS),
    mem_storage: true,
    num_replicas: 1,
  });
  await consumers.delete(stream, name).catch(() => {});
  return delivered.stream_seq + 1;
}

/** How far a stream has been read, and a time on the broker's clock by which all of that had been stored. */
export interface Place {
  sequence: number;
  time: number;
}

/**
 * A broker acknowledges before it writes, so after a power cut it gives the numbers of what it has lost to new
 * messages. Their times give them away. Gives the last number before those.
 */
export async function lastKept(store: Store, stream: string, { sequence, time }: Place): Promise<number> {
  return sequence === 0 ? 0 : Math.min(sequence, (await firstSince(store, stream, time + 1)) - 1);
}

export interface Follower {
  /** Gives the sequence number to go on from, each time that the reading starts. */
  start(): Promise<number>;
  hear(message: JsMsg): unknown;
}

/** Reads a stream for as long as the connection is open. */
export async function follow(store: Store, stream: string, follower: Follower, onFault: (error: Error) => void) {
  let messages: ConsumerMessages | undefined;
  store.breaks.subscribe(() => messages?.stop());
  while (!store.connection.isClosed()) {
    try {
      const consumer = await store.js.consumers.get(stream, { opt_start_seq: await follower.start() });
      messages = await consumeWhileAlive(consumer);
      for await (const message of messages) await follower.hear(message);
    } catch (error) {
      if (!store.connection.isClosed()) onFault(error as Error);
      await sleep(1000, undefined, { ref: false });
    }
  }
}

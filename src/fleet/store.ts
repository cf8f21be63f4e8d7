import { type JetStreamClient, type JetStreamManager, jetstream } from "@nats-io/jetstream";
import { type KV, Kvm } from "@nats-io/kv";
import type { Msg, NatsConnection } from "@nats-io/transport-node";
import { defer, firstValueFrom, type Observable, retry, throwError, timer } from "rxjs";
import { InputError } from "../drive/input-error.js";
import type { Remark } from "../drive/log.js";
import { statusOf } from "./connection.js";
import { BUCKETS, type EventKind, eventSubject } from "./names.js";
import { type Provisions, provision, REQUEST_MILLISECONDS } from "./provision.js";

export interface Store extends Record<keyof typeof BUCKETS, KV> {
  connection: NatsConnection;
  js: JetStreamClient;
  manager: JetStreamManager;
  partitions: number;
  /** Each time that the link is lost. The broker may come back with less than it had. */
  breaks: Observable<unknown>;
  /** Makes the streams anew on a broker that has come back empty. */
  repair(): Promise<unknown>;
}

/** A cluster that has just started or lost a node takes a while to choose leaders, and puts consumers on the lost node. */
export function withRetries<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
  const delay = (error: Error) => (error instanceof InputError ? throwError(() => error) : timer(1000));
  return firstValueFrom(defer(ask).pipe(retry({ count: 10, delay })));
}

/** Makes the fleet first, if there is none. */
export async function openStore(connection: NatsConnection, wanted: Provisions = {}): Promise<Store> {
  const { partitions } = await withRetries(() => provision(connection, wanted));
  const js = jetstream(connection, { timeout: REQUEST_MILLISECONDS });
  const open = async ([key, name]: [string, string]) => [key, await new Kvm(js).open(name, { allow_direct: false })];
  return {
    ...Object.fromEntries(await Promise.all(Object.entries(BUCKETS).map(open))),
    connection,
    js,
    manager: await js.jetstreamManager(false),
    partitions,
    breaks: statusOf(connection, "disconnect"),
    repair: () => provision(connection, { ...wanted, partitions, isRepair: true }),
  };
}

/** An event that is published again under the same `id` is stored once. */
export function publishEvent({ js }: Store, kind: EventKind, vehicle: string, id: string | undefined, event: object) {
  return js.publish(eventSubject(kind, vehicle), JSON.stringify(event), { msgID: id && `${kind} ${vehicle} ${id}` });
}

export function listen({ connection }: Store, subject: string, onMessage: (message: Msg) => void): void {
  connection.subscribe(subject, { callback: (error, message) => void (error ?? onMessage(message)) });
}

/** For work that is tried again and again: it tells of a fault once, until there is another. */
export function faultReporter(remark: Remark): (error: Error) => void {
  let last = "";
  return ({ message }) => {
    if (message !== last) remark(`NATS: ${message}; trying again`);
    last = message;
  };
}

/** A message's JSON, or undefined if it has none. */
export function contentOf<Content>(message: { json<Value>(): Value }): Content | undefined {
  try {
    return message.json<Content>();
  } catch {
    return undefined;
  }
}

import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { ConsumerMessages, JsMsg } from "@nats-io/jetstream";
import pLimit from "p-limit";
import { storedBatches } from "../archive.js";
import { parseBatch } from "../batch.js";
import { alertId, type Sighting } from "../events.js";
import {
  BROADCASTS,
  type EventKind,
  ID,
  partitionKey,
  partitionOf,
  samplesStream,
  vehicleIn,
  vehicleKey,
} from "../names.js";
import type { FleetSettings } from "../settings.js";
import { consumeWhileAlive, publishEvent, type Store } from "../store.js";
import { advance } from "./advance.js";
import type { Checkpoint } from "./checkpoint.js";
import { parseCheckpoint } from "./checkpoint.js";

/** After a failure, up to this much is handled again. */
const CHECKPOINT_MILLISECONDS = 10_000;
const SIGHTINGS_MILLISECONDS = 250;
const MOST_SIGHTINGS = 1000;
const MOST_WAITING = 500;
const WRITES_AT_ONCE = 200;

type Event = [kind: EventKind, vehicle: string, id: string, content: object];

interface LoadedVehicle {
  state: Checkpoint | undefined;
  /** Of its checkpoint, which is replaced only if no one else has written it since. */
  revision: number;
  hasChanged: boolean;
}

/** Handles one partition's batches in order, from its last checkpoint, until it is stopped or anything fails. */
export class Partition {
  readonly finished: Promise<void>;
  private readonly vehicles = new Map<string, LoadedVehicle>();
  private readonly sightings = new Map<string, Sighting>();
  private readonly waiting: JsMsg[] = [];
  private position = 0;
  private savedPosition = 0;
  private messages: ConsumerMessages | undefined;
  private isStopping = false;
  private readonly queue = pLimit(1);
  private failure: unknown;

  constructor(
    private readonly number: number,
    private readonly store: Store,
    private readonly settings: FleetSettings,
  ) {
    this.finished = this.run();
  }

  stop(): void {
    this.isStopping = true;
    this.messages?.stop();
  }

  /** Keeps a deleted vehicle from coming back with the next checkpoint. */
  forget(vehicle: string): void {
    const drop = async () => {
      this.vehicles.delete(vehicle);
      this.sightings.delete(vehicle);
    };
    this.inTurn(drop).catch(() => this.stop());
  }

  private async run(): Promise<void> {
    const { js, states } = this.store;
    this.position = this.savedPosition = Number((await states.get(partitionKey(this.number)))?.string() ?? 0);
    const consumer = await js.consumers.get(samplesStream(this.number), {
      opt_start_seq: this.position + 1,
      inactive_threshold: 30_000,
    });
    const messages = await consumeWhileAlive(consumer, MOST_WAITING);
    this.messages = messages;
    if (this.isStopping) messages.stop();
    // Partitions that start together must not all checkpoint together.
    const period = CHECKPOINT_MILLISECONDS * (1 - 0.3 * Math.random());
    const timers = [
      setInterval(() => this.inTurn(() => this.checkpoint()).catch(() => messages.stop()), period),
      setInterval(() => this.broadcast(), SIGHTINGS_MILLISECONDS),
    ];
    try {
      for await (const message of messages) {
        if (this.waiting.push(message) === 1) this.inTurn(() => this.handleWaiting()).catch(() => messages.stop());
        if (this.waiting.length >= MOST_WAITING) await this.inTurn(async () => {});
      }
      await this.inTurn(() => this.checkpoint());
      this.broadcast();
    } finally {
      timers.forEach(clearInterval);
      messages.stop();
    }
  }

  /** Batches and checkpoints take turns. After one has failed, no other is begun. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    return this.queue(async () => {
      if (!this.failure)
        await work().catch((error) => {
          this.failure = error;
        });
      if (this.failure) throw this.failure;
    });
  }

  /** Messages are taken in groups, so that the round trips for their vehicles' checkpoints overlap. */
  private async handleWaiting(): Promise<void> {
    await nextTurnOfLoop();
    const messages = this.waiting.splice(0);
    const vehicles = messages.map(({ subject }) => vehicleIn(subject));
    const unknown = new Set(vehicles.filter((vehicle) => !this.vehicles.has(vehicle) && this.owns(vehicle)));
    await Promise.all([...unknown].map((vehicle) => this.load(vehicle)));
    const events = messages.flatMap((message, at) => this.handle(message, vehicles[at]));
    // One after another, so that they are stored in order even if one fails.
    for (const event of events) await publishEvent(this.store, ...event);
    this.position = (messages.at(-1) as JsMsg).seq;
  }

  private owns(vehicle: string): boolean {
    return ID.test(vehicle) && partitionOf(vehicle) === this.number;
  }

  private handle(message: JsMsg, vehicle: string): Event[] {
    const { streamSequence: sequence, timestampNanos } = message.info;
    const loaded = this.vehicles.get(vehicle);
    if (!loaded) return [this.rejection("_", sequence, `${message.subject} is no vehicle's subject`)];
    if (sequence <= (loaded.state?.handled ?? 0)) return [];
    const batch = parseBatch(message.string());
    if (typeof batch === "string") return [this.rejection(vehicle, sequence, batch)];

    const delivery = { vehicle, batch, sequence, heardAt: Math.round(timestampNanos / 1e6) };
    const { state, alerts, ended } = advance(loaded.state, delivery, this.settings.of(vehicle));
    loaded.state = state;
    loaded.hasChanged = true;
    this.sightings.set(vehicle, state.sighting);
    return [
      ...alerts.map((alert): Event => ["alerts", vehicle, `${alertId(alert)} ${alert.clearedAt === null}`, alert]),
      ...ended.map((recording): Event => ["ended", vehicle, recording.trip, recording]),
    ];
  }

  private rejection(vehicle: string, sequence: number, reason: string): Event {
    const stream = samplesStream(this.number);
    return ["rejected", vehicle, `${stream} ${sequence}`, { stream, sequence, reason }];
  }

  private async load(vehicle: string): Promise<void> {
    const entry = await this.store.states.get(vehicleKey(vehicle));
    const state = entry?.operation === "PUT" ? (parseCheckpoint(entry) ?? (await this.rebuild(vehicle))) : undefined;
    this.vehicles.set(vehicle, { state, revision: entry?.revision ?? 0, hasChanged: false });
  }

  /** A checkpoint that is broken is worked out again from the batches that led to it. */
  private async rebuild(vehicle: string): Promise<Checkpoint | undefined> {
    let state: Checkpoint | undefined;
    for await (const [batch, sequence] of storedBatches(this.store, vehicle)) {
      if (sequence > this.position) break;
      state = advance(state, { vehicle, batch, sequence, heardAt: 0 }, this.settings.of(vehicle)).state;
    }
    return state;
  }

  /** The position is written last, so that it is never ahead of a vehicle. Vehicles that have been quiet are let go. */
  private async checkpoint(): Promise<void> {
    const { states } = this.store;
    for (const [vehicle, { hasChanged }] of this.vehicles) if (!hasChanged) this.vehicles.delete(vehicle);
    const changed = [...this.vehicles];
    const save = async ([vehicle, loaded]: [string, LoadedVehicle]) => {
      loaded.revision = await states.put(vehicleKey(vehicle), JSON.stringify(loaded.state), {
        previousSeq: loaded.revision,
      });
      loaded.hasChanged = false;
    };
    while (changed.length > 0) await Promise.all(changed.splice(0, WRITES_AT_ONCE).map(save));
    if (this.position > this.savedPosition) await states.put(partitionKey(this.number), `${this.position}`);
    this.savedPosition = this.position;
  }

  private broadcast(): void {
    const { connection } = this.store;
    const sightings = [...this.sightings.values()];
    this.sightings.clear();
    while (sightings.length > 0 && !connection.isClosed())
      connection.publish(BROADCASTS.sightings, JSON.stringify(sightings.splice(0, MOST_SIGHTINGS)));
  }
}

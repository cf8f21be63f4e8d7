import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { ConsumerMessages, JsMsg } from "@nats-io/jetstream";
import pLimit from "p-limit";
import type { Remark } from "../../drive/log.js";
import { parseBatch } from "../batch.js";
import type { Sighting } from "../events.js";
import { BROADCASTS, ID, partitionKey, partitionOf, samplesStream, vehicleIn, vehicleKey } from "../names.js";
import { consumeWhileAlive, lastKept } from "../reading.js";
import type { FleetSettings } from "../settings.js";
import { contentOf, publishEvent, type Store } from "../store.js";
import { parseCheckpoint } from "./checkpoint.js";
import type { Event } from "./judge.js";
import { makeRoom } from "./room.js";
import { Vehicle } from "./vehicle.js";

/** After a failure, up to this much is handled again. A crowded partition would spend too long on more frequent ones. */
const CHECKPOINT_MILLISECONDS = { least: 10_000, perVehicle: 16 };
const ROOM_MILLISECONDS = 5000;
const REVIEW_MILLISECONDS = 250;
/** Among so many, a vehicle whose status stays the same is shown only so often. */
const CROWD = { vehicles: 100, milliseconds: 4000 };
const MOST_SIGHTINGS = 1000;
const MOST_WAITING = 500;
const WRITES_AT_ONCE = 50;

/** Handles one partition's batches in order, from its last checkpoint, until it is stopped or anything fails. */
export class Partition {
  readonly finished: Promise<void>;
  private readonly stream: string;
  private readonly vehicles = new Map<string, Vehicle>();
  /** When each vehicle with a recording under way needs a review, whether or not it is loaded. */
  private due = new Map<string, number>();
  private readonly sightings = new Map<string, Sighting>();
  private readonly waiting: JsMsg[] = [];
  private position = 0;
  private savedPosition = 0;
  /** Partitions that start together must not all checkpoint together. */
  private savedAt = performance.now() - CHECKPOINT_MILLISECONDS.least * Math.random();
  /** The broker's time at the last batch, and ours. It stands still while there is a backlog. */
  private clock = { broker: Date.now(), ours: performance.now(), isBehind: true };
  private messages: ConsumerMessages | undefined;
  private isStopping = false;
  private readonly queue = pLimit(1);
  private writing = Promise.resolve();
  private failure: unknown;

  constructor(
    private readonly number: number,
    private readonly store: Store,
    private readonly settings: FleetSettings,
    private readonly remark: Remark,
  ) {
    this.stream = samplesStream(number);
    this.finished = this.run();
  }

  /** With a `fault`, no checkpoint is written, as the broker may no longer have what that would say was handled. */
  stop(fault?: Error): void {
    this.failure ??= fault;
    this.isStopping = true;
    this.messages?.stop();
  }

  /** Keeps a deleted vehicle from coming back with the next checkpoint. */
  forget(vehicle: string): void {
    this.soon(async () => {
      for (const own of [this.vehicles, this.sightings, this.due]) own.delete(vehicle);
    });
  }

  private async run(): Promise<void> {
    await this.restore();
    const consumer = await this.store.js.consumers.get(this.stream, {
      opt_start_seq: this.position + 1,
      inactive_threshold: 30_000,
    });
    this.clock.isBehind = (await consumer.info(true)).num_pending > 0;
    const messages = await consumeWhileAlive(consumer, MOST_WAITING);
    this.messages = messages;
    if (this.isStopping) messages.stop();
    const every = (period: number, work: () => Promise<void>) => setInterval(() => this.soon(work), period);
    const timers = [
      every(ROOM_MILLISECONDS, () => makeRoom(this.store, this.stream, this.position, this.remark)),
      every(REVIEW_MILLISECONDS, () => this.review()),
    ];
    try {
      for await (const message of messages) {
        if (this.waiting.push(message) === 1) this.soon(() => this.handleWaiting());
        if (this.waiting.length >= MOST_WAITING) await this.inTurn(async () => {});
      }
      await this.inTurn(() => this.checkpoint());
      await this.inTurn(() => this.writing);
      this.broadcast();
    } finally {
      timers.forEach(clearInterval);
      messages.stop();
    }
  }

  private async restore(): Promise<void> {
    const { states } = this.store;
    const [saved, due] = await Promise.all([states.get(partitionKey(this.number)), states.get(this.dueKey)]);
    this.due = new Map(due && contentOf(due));
    this.savedPosition = Number(saved?.string() ?? 0);
    this.position = await lastKept(this.store, this.stream, {
      sequence: this.savedPosition,
      time: saved?.created.getTime() ?? 0,
    });
    if (this.position < this.savedPosition)
      this.remark(
        `the broker has lost batches of partition ${this.number} that it had acknowledged. Each monitor sends its own again`,
      );
  }

  private get dueKey(): string {
    return `due.${this.number}`;
  }

  private soon(work: () => Promise<void>): void {
    this.inTurn(work).catch(() => this.stop());
  }

  /** Batches, reviews and checkpoints take turns. After one has failed, no other is begun. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    return this.queue(async () => {
      if (!this.failure)
        await work().catch((error) => {
          this.failure ??= error;
        });
      if (this.failure) throw this.failure;
    });
  }

  /** Messages are taken in groups, so that the round trips for their vehicles' checkpoints overlap. */
  private async handleWaiting(): Promise<void> {
    await nextTurnOfLoop();
    const messages = this.waiting.splice(0);
    const ids = messages.map(({ subject }) => vehicleIn(subject));
    await this.load(ids);
    const events: Event[] = [];
    for (const [at, message] of messages.entries()) {
      const { streamSequence: sequence, timestampNanos, pending } = message.info;
      const heardAt = Math.round(timestampNanos / 1e6);
      if (at === messages.length - 1) this.clock = { broker: heardAt, ours: performance.now(), isBehind: pending > 0 };
      const vehicle = this.vehicles.get(ids[at]);
      if (vehicle?.hasHandled(sequence, heardAt)) continue;
      const batch = vehicle ? parseBatch(message.string()) : `${message.subject} is no vehicle's subject`;
      if (typeof batch === "string") {
        const { stream } = this;
        events.push(["rejected", vehicle?.id ?? "_", `${stream} ${sequence}`, { stream, sequence, reason: batch }]);
      } else if (vehicle) {
        if (vehicle.needsPast(batch)) await vehicle.recallPast({ batch, sequence, heardAt });
        vehicle.take({ batch, sequence, heardAt });
        this.collect(vehicle, events);
      }
    }
    await this.publish(events);
    this.position = (messages.at(-1) as JsMsg).seq;
  }

  private async review(): Promise<void> {
    const { broker, ours, isBehind } = this.clock;
    // A backlog that has been deleted never ends, so a long quiet ends it.
    const quiet = performance.now() - ours;
    const now = broker + (this.waiting.length > 0 || (isBehind && quiet < ROOM_MILLISECONDS) ? 0 : quiet);
    const ids: string[] = [];
    for (const [id, dueAt] of this.due) if (dueAt <= now) ids.push(id);
    await this.load(ids);
    const events: Event[] = [];
    for (const id of ids) {
      const vehicle = this.vehicles.get(id) as Vehicle;
      this.due.delete(id);
      // One that has no checkpoint has expired, or was deleted.
      if (vehicle.state.handled === 0) continue;
      await vehicle.review(now);
      this.collect(vehicle, events);
    }
    await this.publish(events);
    this.broadcast();
    const { least, perVehicle } = CHECKPOINT_MILLISECONDS;
    if (performance.now() - this.savedAt > Math.max(least, perVehicle * this.vehicles.size)) await this.checkpoint();
  }

  private collect(vehicle: Vehicle, events: Event[]): void {
    const { id, judge, dueAt, shown } = vehicle;
    const { status, heardAt } = vehicle.state.sighting;
    if (judge.events.length > 0) for (const event of judge.events.splice(0)) events.push(event);
    if (
      this.vehicles.size < CROWD.vehicles ||
      status !== shown?.status ||
      heardAt - shown.heardAt >= CROWD.milliseconds
    ) {
      this.sightings.set(id, vehicle.state.sighting);
      vehicle.shown = { status, heardAt };
    }
    if (dueAt < Infinity) this.due.set(id, dueAt);
    else this.due.delete(id);
  }

  /** A vehicle's go one after another, so that they are stored in order even if one fails. */
  private async publish(events: readonly Event[]): Promise<void> {
    const last = new Map<string, Promise<unknown>>();
    for (const event of events)
      last.set(
        event[1],
        Promise.resolve(last.get(event[1])).then(() => publishEvent(this.store, ...event)),
      );
    await Promise.all(last.values());
  }

  /** Without a checkpoint, or with a broken one, a recording under way is worked out again from its stored batches. */
  private async load(ids: readonly string[]): Promise<void> {
    const { store, settings, vehicles } = this;
    const isOurs = (id: string) => ID.test(id) && partitionOf(id, store.partitions) === this.number;
    const loadOne = async (id: string) => {
      const entry = await store.states.get(vehicleKey(id));
      vehicles.set(id, new Vehicle(id, parseCheckpoint(entry), entry?.revision ?? 0, store, settings));
    };
    await Promise.all([...new Set(ids.filter((id) => !vehicles.has(id) && isOurs(id)))].map(loadOne));
  }

  /** Takes the checkpoint, and lets go of the vehicles that have been quiet. Batches go on while it is written. */
  private async checkpoint(): Promise<void> {
    await this.writing;
    for (const [id, { hasChanged }] of this.vehicles) if (!hasChanged) this.vehicles.delete(id);
    const changed = [...this.vehicles.values()].map((vehicle) => {
      vehicle.hasChanged = false;
      return { vehicle, text: JSON.stringify(vehicle.state) };
    });
    this.savedAt = performance.now();
    this.writing = this.write(changed, JSON.stringify([...this.due]), this.position).catch((error) => this.stop(error));
  }

  /** The position is written last, so that it is never ahead of a vehicle. */
  private async write(changed: { vehicle: Vehicle; text: string }[], due: string, position: number): Promise<void> {
    const { states } = this.store;
    const save = async ({ vehicle, text }: (typeof changed)[number]) => {
      if (this.failure || this.vehicles.get(vehicle.id) !== vehicle) return;
      vehicle.revision = await states.put(vehicleKey(vehicle.id), text, { previousSeq: vehicle.revision });
    };
    if (changed.length > 0) await states.put(this.dueKey, due);
    while (changed.length > 0) await Promise.all(changed.splice(0, WRITES_AT_ONCE).map(save));
    if (position !== this.savedPosition && !this.failure) await states.put(partitionKey(this.number), `${position}`);
    this.savedPosition = position;
  }

  private broadcast(): void {
    const { connection } = this.store;
    const sightings = [...this.sightings.values()];
    this.sightings.clear();
    while (sightings.length > 0 && !connection.isClosed())
      connection.publish(BROADCASTS.sightings, JSON.stringify(sightings.splice(0, MOST_SIGHTINGS)));
  }
}

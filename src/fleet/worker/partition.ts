import type { ConsumerMessages, JsMsg } from "@nats-io/jetstream";
import { parseBatch } from "../batch.js";
import { alertId, type Sighting } from "../events.js";
import type { Models } from "../models.js";
import { BROADCASTS, ID, partitionKey, partitionOf, samplesStream, vehicleIn, vehicleKey } from "../names.js";
import { publishEvent, type Store } from "../store.js";
import { advance, type VehicleState } from "./vehicle-state.js";

/** After a failure, up to this much is handled again. */
const CHECKPOINT_MILLISECONDS = 10_000;
const SIGHTINGS_MILLISECONDS = 250;
const MOST_SIGHTINGS = 1000;
const WRITES_AT_ONCE = 200;

interface Held {
  state: VehicleState | undefined;
  /** Of its checkpoint, which is replaced only if no one else has written it since. */
  revision: number;
  hasChanged: boolean;
}

/** Handles one partition's batches in order, from its last checkpoint, until it is stopped or anything fails. */
export class Partition {
  readonly finished: Promise<void>;
  private readonly vehicles = new Map<string, Held>();
  private readonly sightings = new Map<string, Sighting>();
  private position = 0;
  private savedPosition = 0;
  private messages: ConsumerMessages | undefined;
  private isStopping = false;
  /** Batches and checkpoints take turns. After one has failed, no other is begun. */
  private turn: Promise<void> = Promise.resolve();

  constructor(
    private readonly number: number,
    private readonly store: Store,
    private readonly models: Models,
  ) {
    this.finished = this.run();
  }

  stop(): void {
    this.isStopping = true;
    this.messages?.stop();
  }

  private async run(): Promise<void> {
    const { js, states } = this.store;
    this.position = this.savedPosition = Number((await states.get(partitionKey(this.number)))?.string() ?? 0);
    const consumer = await js.consumers.get(samplesStream(this.number), {
      opt_start_seq: this.position + 1,
      inactive_threshold: 30_000,
    });
    const messages = await consumer.consume({ max_messages: 200, idle_heartbeat: 1000, expires: 5000 });
    this.messages = messages;
    if (this.isStopping) messages.stop();
    // Partitions that start together must not all checkpoint together.
    const period = CHECKPOINT_MILLISECONDS * (1 - 0.3 * Math.random());
    const timers = [
      setInterval(() => this.inTurn(() => this.checkpoint()).catch(() => messages.stop()), period),
      setInterval(() => this.broadcast(), SIGHTINGS_MILLISECONDS),
    ];
    try {
      for await (const message of messages) await this.inTurn(() => this.handle(message));
      await this.inTurn(() => this.checkpoint());
      this.broadcast();
    } finally {
      timers.forEach(clearInterval);
      messages.stop();
    }
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.turn = this.turn.then(work);
    return this.turn;
  }

  private async handle(message: JsMsg): Promise<void> {
    const { store } = this;
    const { seq: sequence } = message;
    const vehicle = vehicleIn(message.subject);
    const belongs = ID.test(vehicle) && partitionOf(vehicle) === this.number;
    const batch = belongs ? parseBatch(message.string()) : "this is not the vehicle's subject";
    if (typeof batch === "string") {
      const rejection = { stream: samplesStream(this.number), sequence, reason: batch };
      await publishEvent(store, "rejected", ID.test(vehicle) ? vehicle : "_", `${this.number} ${sequence}`, rejection);
    } else {
      const held = this.vehicles.get(vehicle) ?? (await this.load(vehicle));
      if (sequence > (held.state?.handled ?? 0)) {
        const delivery = { vehicle, batch, sequence, heardAt: Math.round(message.info.timestampNanos / 1e6) };
        const { state, alerts, ended } = advance(held.state, delivery, this.models.of(vehicle));
        held.state = state;
        held.hasChanged = true;
        this.sightings.set(vehicle, state.sighting);
        for (const alert of alerts)
          await publishEvent(store, "alerts", vehicle, `${alertId(alert)} ${alert.clearedAt === null}`, alert);
        for (const place of ended) await publishEvent(store, "ended", vehicle, place.trip, place);
      }
    }
    this.position = sequence;
  }

  private async load(vehicle: string): Promise<Held> {
    const entry = await this.store.states.get(vehicleKey(vehicle));
    const state = entry?.operation === "PUT" ? entry.json<VehicleState>() : undefined;
    const held = { state, revision: entry?.revision ?? 0, hasChanged: false };
    this.vehicles.set(vehicle, held);
    return held;
  }

  /** The position is written last, so that it is never ahead of a vehicle. Vehicles that have been quiet are let go. */
  private async checkpoint(): Promise<void> {
    const { states } = this.store;
    for (const [vehicle, { hasChanged }] of this.vehicles) if (!hasChanged) this.vehicles.delete(vehicle);
    const changed = [...this.vehicles];
    const save = async ([vehicle, held]: [string, Held]) => {
      held.revision = await states.put(vehicleKey(vehicle), JSON.stringify(held.state), { previousSeq: held.revision });
      held.hasChanged = false;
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

import { setTimeout as sleep } from "node:timers/promises";
import type { JsMsg } from "@nats-io/jetstream";
import { Subject } from "rxjs";
import type { Remark } from "../../drive/log.js";
import { MOST_MILLISECONDS_AHEAD } from "../batch.js";
import { EVENTS_STREAM, type EventKind, eventSubject, kindIn, vehicleIn, vehicleKey } from "../names.js";
import { firstSince, follow, lastKept, type Place, readStored } from "../reading.js";
import type { FleetSettings } from "../settings.js";
import { faultReporter, type Store } from "../store.js";
import { IndexDatabase } from "./database.js";
import { Indexer } from "./indexer.js";

const TIDYING_MILLISECONDS = 1000;
const EVENTS_AT_A_TIME = 5000;
const PATIENCE_MILLISECONDS = 5000;

/** An index for one question: of some kinds of event, of one vehicle or all, and since a time. */
export async function indexOnce(
  store: Store,
  kinds: readonly EventKind[],
  vehicle = "*",
  since = 0,
): Promise<IndexDatabase> {
  const database = new IndexDatabase();
  const indexer = new Indexer(database);
  const from = since > 0 ? await firstSince(store, EVENTS_STREAM, since - MOST_MILLISECONDS_AHEAD) : 1;
  for await (const message of readStored(store, EVENTS_STREAM, eventSubject("*", vehicle), from))
    if (kinds.includes(kindIn(message.subject))) indexer.hear(message);
  for await (const key of vehicle === "*" ? await store.states.keys(vehicleKey("*")) : [])
    indexer.addVehicle(vehicleIn(key));
  return database;
}

/** Keeps an index in step with the stream of events, through deletions, expiry and a broker's losses. */
export class IndexKeeper {
  readonly database: IndexDatabase;
  readonly indexer: Indexer;
  /** What it has dropped: all that was stored by a time, of one vehicle or of any. */
  readonly forgotten = new Subject<{ storedBy: number; vehicle?: string }>();
  /** How many events it has yet to read. */
  behind = 0;
  private place: Place;
  private unsaved = 0;

  constructor(
    private readonly store: Store,
    private readonly settings: FleetSettings,
    path: string,
  ) {
    this.database = new IndexDatabase(path);
    this.indexer = new Indexer(this.database);
    this.place = this.fact<Place>("place") ?? { sequence: 0, time: 0 };
  }

  /** Goes on for as long as the connection is open. `others` are vehicles that are known apart from the index. */
  async run(others: () => Iterable<string>, remark: Remark): Promise<void> {
    const { store } = this;
    const onFault = faultReporter(remark);
    void follow(store, EVENTS_STREAM, { start: () => this.start(), hear: (message) => this.hear(message) }, onFault);
    while (!store.connection.isClosed()) {
      await this.tidy(others).catch((error) => store.connection.isClosed() || onFault(error));
      await sleep(TIDYING_MILLISECONDS, undefined, { ref: false });
    }
  }

  /** Settles once an event is in the index, or in a few seconds. */
  async reach(sequence: number): Promise<void> {
    const deadline = performance.now() + PATIENCE_MILLISECONDS;
    while (this.place.sequence < sequence && performance.now() < deadline) await sleep(20);
  }

  save(): void {
    if (this.unsaved > 0) this.setFact("place", this.place);
    this.unsaved = 0;
    this.database.commit();
  }

  private async start(): Promise<number> {
    const { store, place } = this;
    await store.repair();
    const { state } = await store.manager.streams.info(EVENTS_STREAM);
    if ((await lastKept(store, EVENTS_STREAM, place)) < place.sequence) {
      this.indexer.forget(Number.MAX_SAFE_INTEGER);
      this.place = { sequence: 0, time: 0 };
      this.unsaved++;
    }
    this.behind = Math.min(state.messages, state.last_seq - this.place.sequence);
    return this.place.sequence + 1;
  }

  private hear(message: JsMsg): void {
    this.indexer.hear(message);
    this.place = { sequence: message.seq, time: message.time.getTime() };
    this.behind = message.info.pending;
    if (++this.unsaved >= EVENTS_AT_A_TIME) this.save();
  }

  private async tidy(others: () => Iterable<string>): Promise<void> {
    const { store, settings, database } = this;
    const forget = (storedBy: number, vehicle?: string) => {
      this.indexer.forget(storedBy, vehicle);
      this.forgotten.next({ storedBy, vehicle });
    };
    this.save();
    const { config, state } = await store.manager.streams.info(EVENTS_STREAM);
    if (state.messages === 0) this.behind = 0;
    if (config.max_age > 0) forget(Date.now() - config.max_age / 1e6);
    if (!(await settings.refresh())) return;
    const done = this.fact<number>("deletedAt") ?? 0;
    const indexed = database.all<string>("SELECT json_quote(key) AS json FROM names WHERE kind = 'vehicle'");
    for (const vehicle of new Set([...indexed, ...others()])) {
      const deletedAt = settings.deletedAt(vehicle);
      if (deletedAt <= done) continue;
      forget(deletedAt, vehicle);
      this.setFact("deletedAt", Math.max(deletedAt, this.fact<number>("deletedAt") ?? 0));
    }
  }

  private fact<Fact>(name: string): Fact | undefined {
    return this.database.all<Fact>("SELECT json FROM facts WHERE name = ?", name)[0];
  }

  private setFact(name: string, fact: unknown): void {
    this.database.run("REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify(fact));
  }
}

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ConsumerMessages } from "@nats-io/jetstream";
import type { Remark } from "../../drive/log.js";
import { BROADCASTS, partitionKey, partitionOf } from "../names.js";
import { FleetSettings } from "../settings.js";
import { faultReporter, listen, type Store } from "../store.js";
import { Partition } from "./partition.js";
import { startRating } from "./rater.js";

const TICK_MILLISECONDS = 500;
/** A worker that has not been heard for this long no longer counts in the sharing. */
const PRESENCE_MILLISECONDS = 2500;

interface Lease {
  revision: number;
  partition: Partition;
  released: Promise<void>;
}

/**
 * Takes its share of the partitions, each under a lease that the key-value store lets expire. A lease only saves
 * work: if two workers hold one for a moment, their alerts are de-duplicated, and only one's checkpoint is taken.
 */
export class Worker {
  private readonly id = randomUUID();
  private readonly heardAt = new Map<string, number>();
  private readonly leases = new Map<number, Lease>();
  private readonly settings: FleetSettings;
  private rating: ConsumerMessages | undefined;
  private readonly reportFault: (error: Error) => void;
  private needsRepair = false;

  constructor(
    private readonly store: Store,
    private readonly remark: Remark,
  ) {
    this.settings = new FleetSettings(store, remark);
    this.reportFault = faultReporter(remark);
  }

  async run(stop: AbortSignal): Promise<void> {
    const { connection, partitions, breaks } = this.store;
    breaks.subscribe(() => this.startOver(new Error("the link to the broker is lost")));
    listen(this.store, BROADCASTS.workers, (message) => this.heardAt.set(message.string(), performance.now()));
    listen(this.store, BROADCASTS.deleted, (message) =>
      this.leases.get(partitionOf(message.string(), partitions))?.partition.forget(message.string()),
    );
    let served = 0;
    while (!stop.aborted) {
      if (connection.isClosed()) throw (await connection.closed()) ?? new Error("the broker has closed the connection");
      connection.publish(BROADCASTS.workers, this.id);
      await this.tick().catch((error) => {
        this.needsRepair = true;
        this.reportFault(error);
      });
      if (served !== this.leases.size) this.remark(`Serving ${this.leases.size} of ${partitions} partitions`);
      served = this.leases.size;
      await sleep(TICK_MILLISECONDS, undefined, { signal: stop }).catch(() => {});
    }
    this.rating?.stop();
    for (const { partition } of this.leases.values()) partition.stop();
    await Promise.all([...this.leases.values()].map(({ released }) => released));
  }

  /** The broker may come back with less than it had, so all is read from it anew. */
  private startOver(fault: Error): void {
    for (const { partition } of this.leases.values()) partition.stop(fault);
    this.needsRepair = true;
  }

  private async tick(): Promise<void> {
    const { partitions } = this.store;
    await Promise.all([...this.leases].map(([number, lease]) => this.renew(number, lease)));
    if (this.needsRepair) {
      this.rating?.stop();
      this.rating = undefined;
      await this.store.repair();
      this.needsRepair = false;
    }
    await this.settings.refresh();
    this.rating ??= await startRating(this.store, this.settings, this.remark);
    for (const [id, at] of this.heardAt) if (performance.now() - at > PRESENCE_MILLISECONDS) this.heardAt.delete(id);
    const share = Math.ceil(partitions / new Set([this.id, ...this.heardAt.keys()]).size);
    for (const { partition } of [...this.leases.values()].slice(share)) partition.stop();
    for (let number = 0; number < partitions; number++)
      if (this.leases.size < share && !this.leases.has(number)) await this.take(number);
  }

  private async renew(number: number, lease: Lease): Promise<void> {
    try {
      lease.revision = await this.store.leases.update(partitionKey(number), this.id, lease.revision);
    } catch (error) {
      lease.partition.stop(error as Error);
      this.needsRepair = true;
    }
  }

  private async take(number: number): Promise<void> {
    const { leases } = this.store;
    const key = partitionKey(number);
    const present = await leases.get(key);
    if (present?.operation === "PUT") return;
    const revision = await leases
      .put(key, this.id, { previousSeq: present?.revision ?? 0 })
      .catch((error) => (isTaken(error) ? undefined : Promise.reject(error)));
    if (revision === undefined) return;
    const partition = new Partition(number, this.store, this.settings, this.remark);
    const release = async () => {
      await partition.finished.catch((error) => this.reportFault(error));
      this.leases.delete(number);
      // If this fails, the lease expires.
      await leases.delete(key, { previousSeq: lease.revision }).catch(() => {});
    };
    const lease: Lease = { revision, partition, released: release() };
    this.leases.set(number, lease);
  }
}

const isTaken = ({ message }: Error) => message.includes("wrong last sequence");

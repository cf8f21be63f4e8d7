import { setTimeout as sleep } from "node:timers/promises";
import { jetstream } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import type { LogFacts, Remark } from "../../drive/log.js";
import { type Batch, LONGEST_FACT, MOST_ROWS } from "../batch.js";
import { type Address, connectorFor } from "../connection.js";
import { checkVehicle, samplesSubject } from "../names.js";
import { provision } from "../store.js";
import { UnsentRecording } from "./outbox.js";

const BATCH_MILLISECONDS = 1000;
/** A large batch takes a while over a weak mobile link. */
const SENDING_MILLISECONDS = 8000;
const FEWEST_ROWS = 30;

/** Sends a vehicle's recordings to the fleet, in order, a batch at a time. Nothing that goes wrong here stops a warning. */
export class Uplink {
  private connection: NatsConnection | undefined;
  /** The recording that is still growing. */
  private live: UnsentRecording | undefined;
  private flushLive = () => {};
  private isEnding = false;
  private isFailing = false;
  /** Batches shrink fast until a slow link gets one through in time, and grow slowly while it is quick. */
  private mostRows = MOST_ROWS;
  private readonly delivered: Promise<void>;
  private isAbandoned = false;

  private constructor(
    private readonly connect: () => Promise<NatsConnection>,
    private readonly vehicle: string,
    private readonly recordings: UnsentRecording[],
    private readonly remark: Remark,
  ) {
    this.delivered = this.run();
  }

  static async start(address: Address, vehicle: string, folder: string, remark: Remark) {
    const connect = await connectorFor(address, { inboxPrefix: `_INBOX.${checkVehicle(vehicle)}` });
    return new Uplink(connect, vehicle, await UnsentRecording.leftIn(folder, vehicle, remark), remark);
  }

  /** `flush` writes out what the recorder still holds. */
  follow(path: string, facts: LogFacts & { recording: string }, flush: () => void): void {
    this.flushLive = flush;
    const recording = new UnsentRecording(path, {
      vehicle: this.vehicle,
      trip: facts.recording,
      started: new Date().toISOString(),
      driver: facts.driver?.slice(0, LONGEST_FACT),
      bytes: 0,
      rows: 0,
    });
    this.live = recording;
    this.recordings.push(recording);
    recording.save().catch((error) => this.remark(`fleet: ${error.message}`));
  }

  /** Delivers the rest and the trip's end, unless `deadline` settles first. */
  async close(deadline: Promise<unknown>): Promise<void> {
    this.live = undefined;
    this.isEnding = true;
    await Promise.race([this.delivered, deadline]);
    this.isAbandoned = true;
    if (this.recordings.length > 0) this.remark("fleet: the rest of the drive will be sent at the next start");
    await this.connection?.close();
  }

  private async run(): Promise<void> {
    while (!this.isAbandoned && (this.recordings.length > 0 || !this.isEnding)) {
      const hasMore = this.recordings.length > 0 && (await this.attempt(this.recordings[0]));
      if (!hasMore) await sleep(BATCH_MILLISECONDS);
    }
  }

  private async attempt(recording: UnsentRecording): Promise<boolean> {
    const begun = performance.now();
    try {
      const hasMore = await this.sendNext(recording);
      if (performance.now() - begun < BATCH_MILLISECONDS)
        this.mostRows = Math.min(MOST_ROWS, this.mostRows + FEWEST_ROWS);
      return hasMore;
    } catch (error) {
      this.mostRows = Math.max(FEWEST_ROWS, this.mostRows >> 2);
      if (!this.isFailing && !this.isAbandoned)
        this.remark(`fleet: ${(error as Error).message}; the drive is recorded, and will be sent later`);
      this.isFailing = true;
      return false;
    }
  }

  /** Tells whether more is waiting. */
  private async sendNext(recording: UnsentRecording): Promise<boolean> {
    const isComplete = recording !== this.live;
    if (!isComplete) this.flushLive();
    const chunk = await recording.read(this.mostRows);
    const end = isComplete && chunk.isAll;
    if (chunk.rows.length > 0 || end) {
      const { trip, rows: first, started, driver } = recording.bookmark;
      const late = !chunk.isAll || this.recordings.length > 1;
      await this.publish({
        version: 1,
        trip,
        first,
        columns: chunk.columns,
        rows: chunk.rows,
        started,
        driver,
        late,
        end,
      });
    }
    await recording.markDelivered(chunk);
    if (end) {
      await recording.markWhole();
      this.recordings.shift();
    }
    return end || !chunk.isAll;
  }

  private async publish(batch: Batch): Promise<void> {
    if (!this.connection || this.connection.isClosed()) this.connection = await this.connect();
    const { connection, vehicle } = this;
    if (this.isAbandoned) await connection.close();
    const msgID = `${vehicle} ${batch.trip} ${batch.first} ${batch.rows.length} ${batch.end}`;
    const send = () =>
      jetstream(connection).publish(samplesSubject(vehicle), JSON.stringify(batch), {
        msgID,
        timeout: SENDING_MILLISECONDS,
      });
    // On a new broker the streams may be missing, and a vehicle may have the right to make them.
    await send().catch((error) => provision(connection).then(send, () => Promise.reject(error)));
    if (this.isFailing) this.remark("fleet: sending again");
    this.isFailing = false;
  }
}

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { LogFacts, Remark } from "../../drive/log.js";
import { LONGEST_FACT, MOST_ROWS } from "../../monitor/batch-rows.js";
import { counted } from "../../ui/words.js";
import type { Batch } from "../batch.js";
import { deletedKey } from "../names.js";
import type { Line } from "./line.js";
import type { FleetMemory } from "./memory.js";
import { SAVING_MILLISECONDS, UnsentRecording } from "./outbox.js";

const BATCH_MILLISECONDS = 1000;
/** A fleet keeps a drive for a day at least, so one that is gone sooner has not expired. */
const LEAST_KEPT_MILLISECONDS = 86_400_000;
const FEWEST_ROWS = 30;

/** Sends a vehicle's recordings to the fleet, in order, a batch at a time. Nothing that goes wrong here stops a warning. */
export class Uplink {
  /** The recording that is still growing. */
  private live: UnsentRecording | undefined;
  private flushLive = () => {};
  private isEnding = false;
  private isFailing = false;
  /** Batches shrink fast until a slow link gets one through in time, and grow slowly while it is quick. */
  private mostRows = MOST_ROWS;
  private readonly delivered: Promise<void>;
  private isAbandoned = false;

  /** The sequence number of the vehicle's last stored batch, as far as is known. */
  private expected: number | undefined;
  private savedAt = performance.now();

  constructor(
    private readonly line: Line,
    private readonly memory: FleetMemory,
    private recordings: UnsentRecording[],
    private readonly remark: Remark,
  ) {
    this.expected = memory.receipts.at(-1)?.sequence;
    this.delivered = this.run();
  }

  /** `flush` writes out what the recorder still holds. */
  follow(path: string, facts: LogFacts & { recording: string }, withPositions: boolean, flush: () => void): void {
    this.flushLive = flush;
    const recording = new UnsentRecording(path, {
      vehicle: this.line.vehicle,
      trip: facts.recording,
      started: new Date(Date.parse(facts.started ?? "") || Date.now()).toISOString(),
      withPositions,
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
    await Promise.all([this.memory.save(), this.line.close()]);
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
      const { columns, rows } = chunk;
      const late = !chunk.isAll || this.recordings.length > 1;
      const again = (first === 0 && recording.bookmark.again) || undefined;
      if (!(await this.send(recording, { version: 1, trip, first, columns, rows, started, driver, late, end, again })))
        return true;
    }
    await recording.markDelivered(chunk);
    if (end) {
      await recording.markWhole();
      this.recordings.shift();
    }
    if (end || performance.now() - this.savedAt > SAVING_MILLISECONDS) {
      this.savedAt = performance.now();
      await this.memory.save();
    }
    return end || !chunk.isAll;
  }

  /** Tells whether it is stored. */
  private async send(recording: UnsentRecording, batch: Batch): Promise<boolean> {
    let answer = await this.line.send(batch, this.expected);
    if ("last" in answer) {
      if (answer.last < (this.expected ?? 0) && (await this.makeUpForLoss(answer.last))) return false;
      // An acknowledgement was lost, or another device has this id.
      answer = await this.line.send(batch, undefined);
    }
    if (!("stored" in answer)) return false;
    this.expected = answer.stored;
    this.memory.note(recording, answer.stored);
    if (this.isFailing) this.remark("fleet: sending again");
    this.isFailing = false;
    return true;
  }

  /** The broker has nothing of this vehicle after `last`. Tells whether there is anything to send again. */
  private async makeUpForLoss(last: number): Promise<boolean> {
    const { memory } = this;
    const isWanted = last > 0 || !(await this.mayBeDeleted());
    const lost = memory.receipts.filter(
      ({ path, sequence, deliveredAt }) =>
        isWanted &&
        sequence > last &&
        (last > 0 || Date.now() - deliveredAt < LEAST_KEPT_MILLISECONDS) &&
        existsSync(path),
    );
    const resent = lost.map(({ path, bookmark }) => {
      const recording =
        this.recordings.find((own) => own.bookmark.trip === bookmark.trip) ?? new UnsentRecording(path, bookmark);
      Object.assign(recording.bookmark, { bytes: 0, rows: 0, again: true });
      return recording;
    });
    this.recordings = [...new Set([...resent, ...this.recordings])];
    memory.receipts = memory.receipts.filter(({ sequence }) => sequence <= last);
    this.expected = undefined;
    await Promise.all(resent.map((recording) => recording.save()));
    await memory.save();
    if (lost.length > 0)
      this.remark(`fleet: the broker has lost some of ${counted(lost.length, "drive")}; sending that again`);
    return lost.length > 0;
  }

  /** What a manager has deleted must not come back, so a vehicle that may not ask takes that to be the cause. */
  private async mayBeDeleted(): Promise<boolean> {
    const { line, memory } = this;
    const mark = await line
      .read(deletedKey(line.vehicle))
      .catch((error: Error) => (/permissions/i.test(error.message) ? null : Promise.reject(error)));
    const isNew = mark === null || (mark !== undefined && mark.storedAt !== memory.deletion);
    memory.deletion = mark?.storedAt;
    return isNew;
  }
}

// A broker acknowledges before it writes, and no tracker sends again what was acknowledged. So the gateway does.

import type { Remark } from "../../drive/log.js";
import { counted } from "../../ui/words.js";
import { streamOf } from "../archive.js";
import type { Batch } from "../batch.js";
import { deletedKey, samplesSubject } from "../names.js";
import { faultReporter, type Store } from "../store.js";
import type { Filed, Journal, Receipt } from "./journal.js";

/** A broker writes through to its disk every two minutes. */
const KEPT_MILLISECONDS = 300_000;
const TIDYING_MILLISECONDS = 2000;

/** Stores batches in the broker, and makes up for those that it loses in a power cut. */
export class Sender {
  /** Settles once the broker has all that is in the journal. There is none at the start, and after a break in the link. */
  private madeUp: Promise<void> | undefined;

  constructor(
    private readonly store: Store,
    private readonly journal: Journal,
    private readonly remark: Remark,
  ) {
    store.breaks.subscribe(() => {
      this.madeUp = undefined;
    });
    const reportFault = faultReporter(remark);
    const tidy = async () => {
      const before = Date.now() - KEPT_MILLISECONDS;
      await this.makeUp();
      journal.forgetBefore(before);
    };
    setInterval(() => tidy().catch(reportFault), TIDYING_MILLISECONDS).unref();
  }

  /** Settles once both the broker and the journal have it. */
  async send(vehicle: string, batch: Batch): Promise<void> {
    // A worker passes over a phone's rows if later ones have come before them.
    await this.makeUp();
    await this.journal.add(await this.publish(vehicle, JSON.stringify(batch)));
  }

  private async publish(vehicle: string, text: string): Promise<Receipt> {
    const { stream, seq } = await this.store.js.publish(samplesSubject(vehicle, this.store.partitions), text);
    return { vehicle, text, stream, sequence: seq, time: Date.now() };
  }

  private makeUp(): Promise<void> {
    this.madeUp ??= this.sendLost().catch((error) => {
      this.madeUp = undefined;
      throw error;
    });
    return this.madeUp;
  }

  private async sendLost(): Promise<void> {
    const lost: Filed[] = [];
    // A stream loses only its end, so it has all before the last batch that it has kept.
    const whole = new Set<string>();
    for (const receipt of this.journal.newestFirst()) {
      if (whole.has(receipt.stream)) continue;
      const fate = await this.fateOf(receipt);
      if (fate === "kept") whole.add(receipt.stream);
      if (fate === "lost") lost.push(receipt);
    }
    for (const { id, vehicle, text } of lost.reverse()) this.journal.renew(id, await this.publish(vehicle, text));
    if (lost.length > 0)
      this.remark(`The broker had lost ${counted(lost.length, "report")}, and has been sent them again`);
  }

  /** What has expired, or was deleted by a manager, must not come back. */
  private async fateOf({ vehicle, text, sequence, time }: Receipt): Promise<"kept" | "lost" | "removed"> {
    const { manager, models, partitions } = this.store;
    const stream = streamOf(this.store, vehicle);
    const stored = await manager.streams.getMessage(stream, { seq: sequence });
    // The number of a lost message is given out again.
    if (stored?.subject === samplesSubject(vehicle, partitions) && stored.string() === text) return "kept";
    if (!stored && sequence <= (await manager.streams.info(stream)).state.last_seq) return "removed";
    const deletion = await models.get(deletedKey(vehicle));
    return deletion && deletion.created.getTime() >= time ? "removed" : "lost";
  }
}

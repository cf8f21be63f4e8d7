import { droppedReadings, estimateMotion, startMotion } from "../drive/estimate.js";
import type { Log } from "../drive/log.js";
import type { Motion } from "../drive/motion.js";
import { signalsOf } from "../model/features.js";
import type { Model } from "../model/model.js";
import type { OnProgress } from "./progress.js";

/** Puts logs through the same Motion that classifying uses. `startLog` gives what takes in each log's. */
export async function readLogs(
  logs: readonly Log[],
  { car, features }: Pick<Model, "car" | "features">,
  startLog: () => (motion: Motion) => void,
  onProgress?: OnProgress,
): Promise<void> {
  for (const [index, log] of logs.entries()) {
    log.askFor?.(signalsOf({ features }));
    const state = startMotion();
    const take = startLog();
    for await (const batch of log.batches) {
      for (let at = 0; at < batch.length; at++) take(estimateMotion(state, batch[at], car));
    }
    onProgress?.({ stage: "reading", log, done: index + 1, total: logs.length, dropped: droppedReadings(state) });
  }
}

import { expose } from "comlink";
import type { Sample } from "../../drive/channels.js";
import { learn } from "../../learn/learn.js";

/** `pull` gives a log's next batch, and nothing after its last. */
function learnFrom(ids: string[], pull: (log: number) => Promise<readonly Sample[] | undefined>) {
  async function* batchesOf(log: number) {
    for (let batch = await pull(log); batch; batch = await pull(log)) yield batch;
  }
  return learn(ids.map((id, log) => ({ id, batches: batchesOf(log) })));
}
export type Learner = typeof learnFrom;

expose(learnFrom);

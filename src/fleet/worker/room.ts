import type { Remark } from "../../drive/log.js";
import { counted } from "../../ui/words.js";
import { NEARLY_FULL } from "../excess.js";
import { vehicleIn } from "../names.js";
import type { Store } from "../store.js";

/**
 * A full partition refuses new rows. So before it is, the vehicle that takes the most room loses the older half of its
 * readings, of those that have been `handled`. Its alerts and scores stay.
 */
export async function makeRoom({ manager: { streams } }: Store, stream: string, handled: number, remark: Remark) {
  const { config, state } = await streams.info(stream);
  if (config.max_bytes < 0 || state.bytes < NEARLY_FULL * config.max_bytes) return;
  const { subjects = {}, last_seq: last } = (await streams.info(stream, { subjects_filter: ">" })).state;
  const sizeOf = async ([subject, count]: [string, number]) => {
    const latest = await streams.getMessage(stream, { last_by_subj: subject });
    return { subject, count, bytes: count * (latest?.data.length ?? 0) };
  };
  const [{ subject, count }] = (await Promise.all(Object.entries(subjects).map(sizeOf))).sort(
    (a, b) => b.bytes - a.bytes,
  );
  const { purged } = await streams.purge(stream, { filter: subject, keep: Math.max(1, count >> 1, last - handled) });
  if (purged > 0)
    remark(
      `${vehicleIn(subject)} takes the most room in a partition that is nearly full, and has lost its oldest ${counted(purged, "message")}. Raise --keep-gb to keep more`,
    );
}

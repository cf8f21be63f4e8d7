import { statusOf } from "../connection.js";
import type { Sighting } from "../events.js";
import { BROADCASTS, vehicleKey } from "../names.js";
import { contentOf, listen, type Store, withRetries } from "../store.js";
import { Board } from "./board.js";

/** What was broadcast just before a board listened is in a checkpoint by then: in a usual partition, and in a crowded one. */
const CHECKPOINTED_MILLISECONDS = [12_000, 180_000];

/** A board that follows the workers' word, and catches up from their checkpoints whenever it may have missed some. */
export async function liveBoard(store: Store): Promise<Board> {
  const board = new Board();
  listen(store, BROADCASTS.workers, () => board.hearWorker(Date.now()));
  listen(store, BROADCASTS.deleted, (message) => board.forget(Infinity, message.string()));
  listen(store, BROADCASTS.sightings, (message) => {
    const sightings = contentOf<Sighting[]>(message);
    if (Array.isArray(sightings)) for (const sighting of sightings) board.see(sighting);
  });
  const readCheckpoints = async (isLate: boolean) => {
    for await (const entry of await withRetries(() => store.states.history({ key: vehicleKey("*") }))) {
      const { sighting } = contentOf<{ sighting?: Sighting }>(entry) ?? {};
      if (!sighting?.vehicle) continue;
      // A broadcast of the same moment may be later than its checkpoint.
      if (!isLate || sighting.heardAt !== board.sightings.get(sighting.vehicle)?.heardAt) board.see(sighting);
    }
  };
  const catchUp = () => {
    for (const wait of CHECKPOINTED_MILLISECONDS) setTimeout(() => readCheckpoints(true).catch(() => {}), wait).unref();
    return readCheckpoints(false);
  };
  statusOf(store.connection, "reconnect").subscribe(() => catchUp().catch(() => {}));
  await catchUp();
  return board;
}

import { statusOf } from "../connection.js";
import type { Sighting } from "../events.js";
import { BROADCASTS, vehicleKey } from "../names.js";
import { contentOf, listen, type Store, withRetries } from "../store.js";
import { Board } from "./board.js";

/** A board that follows the workers' word, and catches up from their checkpoints whenever it may have missed some. */
export async function liveBoard(store: Store): Promise<Board> {
  const board = new Board();
  listen(store, BROADCASTS.workers, () => board.hearWorker(Date.now()));
  listen(store, BROADCASTS.deleted, (message) => board.forget(Infinity, message.string()));
  listen(store, BROADCASTS.sightings, (message) => {
    const sightings = contentOf<Sighting[]>(message);
    if (Array.isArray(sightings)) for (const sighting of sightings) board.see(sighting);
  });
  const catchUp = async () => {
    for await (const entry of await withRetries(() => store.states.history({ key: vehicleKey("*") }))) {
      const { sighting } = contentOf<{ sighting?: Sighting }>(entry) ?? {};
      if (sighting?.vehicle) board.see(sighting);
    }
  };
  statusOf(store.connection, "reconnect").subscribe(() => catchUp().catch(() => {}));
  await catchUp();
  return board;
}

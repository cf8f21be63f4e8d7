import { InputError } from "../drive/input-error.js";
import { type Address, connectorFor } from "../fleet/connection.js";
import { checkVehicle } from "../fleet/names.js";
import type { Provisions } from "../fleet/provision.js";
import { openStore, type Store } from "../fleet/store.js";

export const INDEX_FILE = "index.sqlite";
export const JOURNAL_FILE = "gateway.sqlite";

export type FleetFlags = Address & Provisions & { vehicle?: string };

export async function withStore(flags: FleetFlags, use: (store: Store) => Promise<unknown>): Promise<void> {
  if (flags.vehicle !== undefined) checkVehicle(flags.vehicle);
  const connection = await (await connectorFor(flags))();
  try {
    if (!connection.info?.jetstream) throw new InputError("this broker has no JetStream. Start it with -js");
    await use(await openStore(connection, flags));
  } finally {
    await connection.close();
  }
}

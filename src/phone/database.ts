import type { IDBPDatabase } from "idb";
import { openDB } from "idb";
import { InputError } from "../drive/input-error.js";
import type { Store, Transaction } from "../logbook/store.js";
import { ENTRY_INDEXES, NEWER_LOGBOOK, SCHEMA_VERSION, TABLES } from "../logbook/store.js";
import { decodeRoads } from "../roads/file.js";
import { Roads } from "../roads/roads.js";
import { explainStorage, PARTS, RecordingParts } from "./recording-parts.js";

/** The app's settings, and the user's models and roads, by name. */
export const KEPT = "kept";
export const [PREFERENCES, ROADS] = ["preferences", "roads"];

export async function openDatabase(name = "modewatch"): Promise<IDBPDatabase> {
  const upgrade = (database: IDBPDatabase) => {
    for (const table of TABLES) {
      const store = database.createObjectStore(table, { keyPath: "id" });
      if (table === "entries") for (const field of ENTRY_INDEXES) store.createIndex(field, field);
    }
    database.createObjectStore(PARTS);
    database.createObjectStore(KEPT);
  };
  return openDB(name, SCHEMA_VERSION, { upgrade }).catch((error: Error) => {
    throw error.name === "VersionError" ? new InputError(NEWER_LOGBOOK) : error;
  });
}

/** A logbook's store in a browser. */
export class IndexedDbStore implements Store {
  readonly recordings: RecordingParts;

  constructor(private readonly database: IDBPDatabase) {
    this.recordings = new RecordingParts(database);
  }

  async transact<Result>(mode: "read" | "write", work: (tables: Transaction) => Promise<Result>): Promise<Result> {
    const transaction = this.database.transaction([...TABLES], mode === "write" ? "readwrite" : "readonly", {
      durability: "strict",
    });
    const done = transaction.done.then(
      () => undefined,
      (error: Error) => error,
    );
    const tables: Transaction = {
      get: (table, id) => transaction.objectStore(table).get(id),
      all: (table) => transaction.objectStore(table).getAll(),
      find: (field, low, high = low) =>
        transaction.objectStore("entries").index(field).getAll(IDBKeyRange.bound(low, high)),
      // As JSON would keep it, so that both kinds of store hold the same.
      put: async (table, row) => void (await transaction.objectStore(table).put?.(JSON.parse(JSON.stringify(row)))),
      delete: async (table, id) => transaction.objectStore(table).delete?.(id),
    };
    const result = await work(tables).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw explainStorage(transaction.error ?? error);
    });
    const failure = await done;
    if (failure) throw explainStorage(failure);
    return result;
  }

  /** A phone keeps one roads file. */
  async roadsAt(path: string): Promise<Roads> {
    const [bytes, preferences] = await Promise.all([ROADS, PREFERENCES].map((key) => this.database.get(KEPT, key)));
    return new Roads(decodeRoads(bytes, path), preferences?.corrections);
  }

  /** The browser does that in its own time. */
  async compact(): Promise<void> {}
}

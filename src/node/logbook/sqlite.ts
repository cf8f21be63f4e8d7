import pLimit from "p-limit";
import { InputError } from "../../drive/input-error.js";
import type { RecordingStore, Store, Tables, Transaction } from "../../logbook/store.js";
import { ENTRY_INDEXES, NEWER_LOGBOOK, SCHEMA_VERSION, TABLES } from "../../logbook/store.js";
import type { Roads } from "../../roads/roads.js";
import { Database, troubleOf, type Value } from "../files/database.js";
import { explainPath } from "../files/file-error.js";
import { keptPreferences } from "../files/preferences.js";

/** Another process may be compacting a large logbook. */
const WAITING_MILLISECONDS = 60_000;
const fieldOf = (field: string) => `json_extract(json, '$.${field}')`;

/** The tables as rows of JSON. The journal is the kind that is deleted at each commit, as a write-ahead log keeps old rows. */
export class SqliteStore implements Store {
  private readonly database: Database;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly path: string,
    readonly recordings: RecordingStore,
  ) {
    try {
      this.database = new Database(path);
      this.database.exec(`PRAGMA busy_timeout = ${WAITING_MILLISECONDS}; PRAGMA secure_delete = ON`);
      this.migrate();
    } catch (error) {
      throw this.explain(error);
    }
  }

  transact<Result>(mode: "read" | "write", work: (tables: Transaction) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const { database } = this;
      try {
        database.exec(mode === "write" ? "BEGIN IMMEDIATE" : "BEGIN");
        const result = await work(this.tables);
        database.exec("COMMIT");
        return result;
      } catch (error) {
        if (database.isTransaction) database.exec("ROLLBACK");
        throw this.explain(error);
      }
    });
  }

  /** A deleted row is overwritten at once, but copies of it can lie in pages from which it was once moved. */
  compact(): Promise<void> {
    return this.inTurn(() => {
      try {
        this.database.exec("VACUUM");
      } catch (error) {
        // Deleting must work on a full disk.
        if (troubleOf(error) !== "full") throw this.explain(error);
      }
    });
  }

  private readonly tables: Transaction = {
    get: async (table, id) => this.select(table, "id = ?", id)[0],
    all: async (table) => this.select(table, "1"),
    find: async (field, low, high = low) => this.select("entries", `${fieldOf(field)} BETWEEN ? AND ?`, low, high),
    put: async (table, row) =>
      void this.database.run(`REPLACE INTO ${table} VALUES (?, ?)`, row.id, JSON.stringify(row)),
    delete: async (table, id) => void this.database.run(`DELETE FROM ${table} WHERE id = ?`, id),
  };

  private select<Table extends keyof Tables>(table: Table, condition: string, ...values: Value[]) {
    return this.database.all<Tables[Table]>(`SELECT json FROM ${table} WHERE ${condition}`, ...values);
  }

  async roadsAt(path: string): Promise<Roads> {
    return (await import("../files/roads-file.js")).loadRoads(path, (await keptPreferences()).corrections);
  }

  private migrate(): void {
    const { version } = this.database;
    if (version > SCHEMA_VERSION) throw new InputError(`${this.path}: ${NEWER_LOGBOOK}`);
    if (version === SCHEMA_VERSION) return;
    const schema = [
      ...TABLES.map((table) => `CREATE TABLE IF NOT EXISTS ${table} (id TEXT PRIMARY KEY, json TEXT NOT NULL)`),
      ...ENTRY_INDEXES.map((field) => `CREATE INDEX IF NOT EXISTS by_${field} ON entries (${fieldOf(field)})`),
      `PRAGMA user_version = ${SCHEMA_VERSION}`,
    ];
    this.database.exec(`BEGIN IMMEDIATE; ${schema.join("; ")}; COMMIT`);
  }

  private explain(error: unknown): unknown {
    const [trouble, { message }] = [troubleOf(error), error as Error];
    if (trouble === "full") return new Error(`${this.path}: there is no room for it on the disk`);
    if (trouble === "damaged") return new InputError(`${this.path}: this logbook is damaged (${message})`);
    return trouble ? new Error(`${this.path}: ${message}`) : explainPath(this.path, error);
  }
}

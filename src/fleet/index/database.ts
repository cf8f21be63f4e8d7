import { rmSync } from "node:fs";
import { Database, troubleOf, type Value } from "../../node/files/database.js";

/** An index of another version is thrown away, as the streams can make it again. */
const VERSION = 1;
/** Of a trip that could not be scored, `seconds` is 0. `who` is what a ranking by driver goes by. `clearedBy` is an event's number. */
const SCHEMA = `
  CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT);
  CREATE TABLE names (kind TEXT, key TEXT, name TEXT, PRIMARY KEY (kind, key)) WITHOUT ROWID;
  CREATE TABLE notes (id TEXT PRIMARY KEY, vehicle TEXT, storedAt INTEGER, text TEXT);
  CREATE TABLE trips (id TEXT PRIMARY KEY, vehicle TEXT, who TEXT, startedAt INTEGER, storedAt INTEGER, sequence INTEGER,
    rows INTEGER, notes INTEGER, seconds INTEGER, safety INTEGER, economy INTEGER, ecology INTEGER, json TEXT);
  CREATE INDEX trips_by_who ON trips (who, startedAt, seconds, safety, economy, ecology);
  CREATE INDEX trips_by_vehicle ON trips (vehicle, startedAt, seconds, safety, economy, ecology);
  CREATE INDEX trips_by_start ON trips (startedAt);
  CREATE INDEX trips_by_age ON trips (storedAt);
  CREATE TABLE alerts (id TEXT UNIQUE, trip TEXT, vehicle TEXT, who TEXT, time INTEGER, storedAt INTEGER,
    clearedBy INTEGER, json TEXT);
  CREATE INDEX alerts_by_clearing ON alerts (clearedBy);
  CREATE INDEX alerts_by_trip ON alerts (trip);
  CREATE INDEX alerts_by_who ON alerts (who, time);
  CREATE INDEX alerts_by_vehicle ON alerts (vehicle, time);
  CREATE INDEX alerts_by_age ON alerts (storedAt);
  PRAGMA user_version = ${VERSION}`;

/** The SQLite file of a fleet's index. */
export class IndexDatabase {
  private readonly database: Database;

  /** Without a path, or while another process has the file, it lasts only as long as this one. */
  constructor(path?: string) {
    this.database = (path && openFile(path)) || open();
  }

  run(sql: string, ...values: Value[]): number {
    if (!this.database.isTransaction) this.database.exec("BEGIN");
    return this.database.run(sql, ...values);
  }

  /** Of a query that gives one column of JSON, called `json`. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.database.all(sql, ...values);
  }

  commit(): void {
    if (this.database.isTransaction) this.database.exec("COMMIT");
  }

  /** Leaves nothing of deleted rows in the log of changes. */
  scrub(): void {
    this.commit();
    this.database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }
}

function openFile(path: string, mayReplace = true): Database | undefined {
  try {
    return open(path);
  } catch (error) {
    if (troubleOf(error) === "busy" || !mayReplace) return undefined;
    for (const part of ["", "-wal"]) rmSync(path + part, { force: true });
    return openFile(path, false);
  }
}

function open(path?: string): Database {
  const database = new Database(path);
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON; PRAGMA cache_size = -200000; BEGIN IMMEDIATE`);
  const { version } = database;
  if (version === 0) database.exec(SCHEMA);
  else if (version !== VERSION) throw new Error("the index is of another version");
  database.exec("COMMIT");
  return database;
}

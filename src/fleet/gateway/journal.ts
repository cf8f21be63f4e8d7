import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { Database } from "../../node/files/database.js";

/** A batch that the broker has acknowledged, and where it said that it lies. */
export interface Receipt {
  vehicle: string;
  text: string;
  stream: string;
  sequence: number;
  /** In milliseconds since 1970. */
  time: number;
}

export type Filed = Receipt & { id: number };

const PAGE = 500;
const FIELDS = ["id", "vehicle", "text", "stream", "sequence", "time"].map((name) => `'${name}', ${name}`).join();

/** The SQLite file of a gateway's latest receipts. Several gateways may share one. */
export class Journal {
  private readonly database: Database;
  private unwritten: Receipt[] = [];
  private writing: Promise<void> | undefined;

  constructor(path: string) {
    this.database = new Database(path);
    this.database.exec(`PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
      PRAGMA secure_delete = ON;
      CREATE TABLE IF NOT EXISTS receipts (id INTEGER PRIMARY KEY, vehicle TEXT, text TEXT, stream TEXT,
        sequence INTEGER, time INTEGER);
      CREATE INDEX IF NOT EXISTS receipts_by_time ON receipts (time)`);
  }

  /** Settles once it is on the disk. Those that come together share one write. */
  add(receipt: Receipt): Promise<void> {
    this.unwritten.push(receipt);
    this.writing ??= nextTurnOfLoop().then(() => this.write());
    return this.writing;
  }

  /** It keeps its place in the order. */
  renew(id: number, { stream, sequence, time }: Receipt): void {
    this.database.run(
      "UPDATE receipts SET stream = ?, sequence = ?, time = ? WHERE id = ?",
      stream,
      sequence,
      time,
      id,
    );
  }

  *newestFirst(): Generator<Filed> {
    const query = `SELECT json_object(${FIELDS}) AS json FROM receipts WHERE id < ? ORDER BY id DESC LIMIT ${PAGE}`;
    let page = this.database.all<Filed>(query, Number.MAX_SAFE_INTEGER);
    while (page.length > 0) {
      yield* page;
      page = this.database.all(query, page[page.length - 1].id);
    }
  }

  forgetBefore(time: number): void {
    this.forget("time < ?", time);
  }

  forgetVehicle(vehicle: string): void {
    this.forget("vehicle = ?", vehicle);
  }

  private forget(condition: string, value: string | number): void {
    // The log of changes would keep their positions.
    if (this.database.run(`DELETE FROM receipts WHERE ${condition}`, value) > 0)
      this.database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  private write(): void {
    const { database, unwritten } = this;
    this.unwritten = [];
    this.writing = undefined;
    try {
      database.exec("BEGIN IMMEDIATE");
      for (const { vehicle, text, stream, sequence, time } of unwritten)
        database.run("INSERT INTO receipts VALUES (NULL, ?, ?, ?, ?, ?)", vehicle, text, stream, sequence, time);
      database.exec("COMMIT");
    } finally {
      if (database.isTransaction) database.exec("ROLLBACK");
    }
  }
}

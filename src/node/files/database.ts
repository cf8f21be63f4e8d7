import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { PRIVATE } from "./replace-file.js";

export type Value = string | number | null;

/** SQLite's primary result codes. */
const RESULT_CODES = { busy: 5, corrupt: 11, full: 13, notDatabase: 26 };
/** The extended code of a failed write, as past a limit on a file's size. */
const FAILED_WRITE = 778;

/** An SQLite database that prepares each statement once. */
export class Database extends DatabaseSync {
  private readonly prepared = new Map<string, StatementSync>();

  /** A file that only its owner can read. Without a path, the database lasts only as long as it is open. */
  constructor(path?: string) {
    if (path) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      closeSync(openSync(path, "a", PRIVATE));
    }
    super(path ?? "");
  }

  /** Gives how many rows it changed. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.statementOf(sql).run(...values).changes);
  }

  /** Of a query that gives one column of JSON, called `json`. One text is many times quicker to fetch than many. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    const joined = this.statementOf(`SELECT group_concat(json) AS rows FROM (${sql})`).get(...values);
    return JSON.parse(`[${joined?.rows ?? ""}]`);
  }

  /** That of the schema, which is 0 in a new database. */
  get version(): number {
    return this.all<number>("SELECT user_version AS json FROM pragma_user_version")[0];
  }

  private statementOf(sql: string): StatementSync {
    return this.prepared.getOrInsertComputed(sql, () => this.prepare(sql));
  }
}

/** What went wrong in SQLite, or undefined for an error from elsewhere. */
export function troubleOf(error: unknown): "busy" | "damaged" | "full" | "other" | undefined {
  const { errcode } = error as { errcode?: number };
  if (errcode === undefined) return undefined;
  const primary = errcode & 0xff;
  if (primary === RESULT_CODES.busy) return "busy";
  if (primary === RESULT_CODES.corrupt || primary === RESULT_CODES.notDatabase) return "damaged";
  return primary === RESULT_CODES.full || errcode === FAILED_WRITE ? "full" : "other";
}

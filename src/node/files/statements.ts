import type Database from "libsql";

export type Value = string | number | null;

/** Runs SQL on a database, and prepares each statement once. */
export class Statements {
  private readonly prepared = new Map<string, Database.Statement>();

  constructor(private readonly database: Database.Database) {}

  /** Gives how many rows it changed. */
  run(sql: string, ...values: Value[]): number {
    return this.prepare(sql).run(values).changes;
  }

  /** Of a query that gives one column of JSON, called `json`. One text is many times quicker to fetch than many. */
  all<Row>(sql: string, ...values: Value[]): Row[] {
    const [{ rows }] = this.prepare(`SELECT group_concat(json) AS rows FROM (${sql})`).all(values) as {
      rows: string | null;
    }[];
    return JSON.parse(`[${rows ?? ""}]`);
  }

  /** That of the schema, which is 0 in a new database. */
  get version(): number {
    return this.all<number>("SELECT user_version AS json FROM pragma_user_version")[0];
  }

  private prepare(sql: string): Database.Statement {
    if (!this.prepared.has(sql)) this.prepared.set(sql, this.database.prepare(sql));
    return this.prepared.get(sql) as Database.Statement;
  }
}

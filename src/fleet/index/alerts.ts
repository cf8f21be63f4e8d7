// Questions to the index about alerts.

import { folded } from "../../logbook/overview.js";
import type { Value } from "../../node/files/database.js";
import type { FleetAlert } from "../events.js";
import type { IndexDatabase } from "./database.js";

export interface IndexedAlert extends FleetAlert {
  id: string;
  time: string;
  excused: boolean;
  note?: string;
}

/** With more names than this, it is quicker to look through the latest alerts than through each name's. */
const FEW_NAMES = 200;
const EVENTS_AT_A_TIME = 5000;

export function alertsWhere(database: IndexDatabase, clauses: string, ...values: Value[]): IndexedAlert[] {
  const note = "(SELECT json_quote(text) FROM notes WHERE notes.id = alerts.json ->> 'noteKey')";
  return database
    .all<[IndexedAlert, string | null]>(
      `SELECT '[' || json_remove(json, '$.noteKey') || ',' || coalesce(${note}, 'null') || ']' AS json FROM alerts WHERE ${clauses}`,
      ...values,
    )
    .map(([alert, note]) => ({ ...alert, excused: note !== null, note: note ?? undefined }));
}

/** Of the drivers and vehicles whose names hold some text. */
export function latestAlerts(database: IndexDatabase, search: string, count: number): IndexedAlert[] {
  if (folded(search) === "") return alertsWhere(database, "1 ORDER BY rowid DESC LIMIT ?", count);
  const names = (kind: string) => `SELECT key FROM names WHERE kind = '${kind}' AND instr(lower(key), ?1)`;
  const [matches] = database.all<number>(
    "SELECT count(*) AS json FROM names WHERE instr(lower(key), ?)",
    folded(search),
  );
  const noIndex = matches > FEW_NAMES ? "+" : "";
  const condition = `${noIndex}vehicle IN (${names("vehicle")}) OR ${noIndex}who IN (${names("who")})`;
  return alertsWhere(
    database,
    `rowid IN (SELECT rowid FROM alerts WHERE ${condition} ORDER BY ${noIndex ? "" : "+"}rowid DESC LIMIT ?2) ORDER BY rowid DESC`,
    folded(search),
    count,
  );
}

/** In the order in which they were cleared. */
export function* finishedAlerts(database: IndexDatabase): Generator<IndexedAlert> {
  const [[first, last]] = database.all<number[]>(
    "SELECT json_array(min(clearedBy), max(clearedBy)) AS json FROM alerts",
  );
  for (let from = first ?? 1; from <= last; from += EVENTS_AT_A_TIME)
    yield* alertsWhere(database, "clearedBy >= ? AND clearedBy < ? ORDER BY clearedBy", from, from + EVENTS_AT_A_TIME);
}

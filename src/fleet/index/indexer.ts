import type { JsMsg } from "@nats-io/jetstream";
import { folded } from "../../logbook/overview.js";
import { alertId, type ListedTrip } from "../../trip/logbook.js";
import { totalsOf } from "../../trip/summary.js";
import { type FleetAlert, fleetTripId, lastingId, type Note, noteKey, type RatedRecording } from "../events.js";
import { kindIn, vehicleIn } from "../names.js";
import { contentOf } from "../store.js";
import type { IndexDatabase } from "./database.js";

/** A trip that names no driver is ranked under its vehicle. No name has a control character. */
export const UNNAMED = "\u0001";
const TABLES = ["trips", "alerts", "notes"];
/** A recording's later trips have its id, a plus and a number, and in an id nothing sorts before a plus. */
const ofRecording = (column: string) => `${column} >= ?1 AND ${column} < ?1 || ','`;

/** Puts events into the index. Hearing one twice does no harm. */
export class Indexer {
  private readonly named = new Set<string>();

  constructor(private readonly database: IndexDatabase) {}

  hear(message: JsMsg): void {
    const [kind, vehicle, content] = [kindIn(message.subject), vehicleIn(message.subject), Object(contentOf(message))];
    const storedAt = message.time.getTime();
    if (typeof content.trip !== "string") return;
    if (kind === "alerts") this.addAlert({ ...content, vehicle }, storedAt, message.seq);
    else if (kind === "ratings" && content.legs) this.addRating(vehicle, content, storedAt, message.seq);
    else if (kind === "notes") this.addNote(vehicle, content, storedAt);
    else if (kind === "withdrawn") this.withdraw(vehicle, content, storedAt);
  }

  addVehicle(vehicle: string): void {
    this.addName("vehicle", vehicle, vehicle);
  }

  /** All that was stored by a time, of one vehicle or of any. */
  forget(storedBy: number, vehicle?: string): void {
    const { database } = this;
    const [condition, values] = vehicle === undefined ? ["", []] : ["AND vehicle = ?", [vehicle]];
    const counts = TABLES.map((table) =>
      database.run(`DELETE FROM ${table} WHERE storedAt <= ? ${condition}`, storedBy, ...values),
    );
    if (vehicle === undefined && counts.every((count) => count === 0)) return;
    const isUnused = (column: string) =>
      `(kind = '${column}' AND NOT EXISTS (SELECT 1 FROM trips WHERE ${column} = key) AND NOT EXISTS (SELECT 1 FROM alerts WHERE ${column} = key))`;
    database.run(`DELETE FROM names WHERE ${isUnused("who")} OR ${isUnused("vehicle")}`);
    this.named.clear();
    database.scrub();
  }

  private addAlert(alert: FleetAlert, storedAt: number, sequence: number): void {
    const { vehicle, clearedAt } = alert;
    const trip = fleetTripId(vehicle, alert.trip);
    const driver = this.driverOf(trip, alert.driver);
    const time = Date.parse(alert.time ?? "") || storedAt;
    this.database.run(
      `INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
        SET json = json_set(json, '$.clearedAt', ?), clearedBy = excluded.clearedBy WHERE clearedBy IS NULL`,
      ...[
        lastingId(alert),
        trip,
        vehicle,
        this.whoOf(driver, vehicle),
        time,
        storedAt,
        clearedAt === null ? null : sequence,
      ],
      ...[
        JSON.stringify({
          ...alert,
          id: alertId(trip, alert),
          noteKey: noteKey(vehicle, alert.trip, alert),
          driver,
          time: new Date(time),
        }),
        clearedAt,
      ],
    );
  }

  private addRating(vehicle: string, rating: RatedRecording, heardAt: number, sequence: number): void {
    const { database } = this;
    const { legs, rows = 0, notes = 0, recording } = rating;
    const first = fleetTripId(vehicle, rating.trip);
    if (database.all("SELECT 1 AS json FROM notes WHERE id = ?", `merged ${first}`).length > 0) return;
    const known = database.all<[number, number]>(
      `SELECT json_array(rows, notes) AS json FROM trips WHERE ${ofRecording("id")}`,
      first,
    );
    if (known.some((own) => (own[0] - rows || own[1] - notes) > 0)) return;
    if (known.length > 0) database.run(`DELETE FROM trips WHERE ${ofRecording("id")}`, first);
    const storedAt = recording?.heardAt ?? heardAt;
    legs.forEach((leg, at) => {
      // A rating of version 1 has neither ids nor times.
      const {
        id: own = at === 0 ? rating.trip : `${rating.trip}+trip${at + 1}`,
        started,
        from = 0,
        seconds,
        scores,
      } = leg;
      const { fuel = "estimated", co2Kg = 0, alerts = { unsafe: 0, caution: 0 }, losses = NO_LOSSES } = leg;
      const id = fleetTripId(vehicle, own);
      const driver = this.driverOf(id, leg.driver);
      const startedAt = Math.round(
        recording?.startedAt ? recording.startedAt + 1000 * from : storedAt - 1000 * seconds,
      );
      const listed: ListedTrip = {
        ...{ id, file: id, vehicle, driver, started: started ?? new Date(startedAt).toISOString(), startedAt },
        ...{ ...totalsOf(leg), fuel, co2Kg, alerts, losses, isPrivate: false },
      };
      database.run(
        "REPLACE INTO trips VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...[id, vehicle, this.whoOf(driver, vehicle), startedAt, storedAt, sequence, rows, notes],
        ...[
          scores.safety === null ? 0 : seconds,
          scores.safety,
          scores.economy,
          scores.ecology,
          JSON.stringify(listed),
        ],
      );
    });
  }

  /** A recording that is merged into another may still have a rating on its way. */
  private withdraw(vehicle: string, { trip, isMerged }: { trip: string; isMerged?: boolean }, storedAt: number): void {
    const [{ database }, id] = [this, fleetTripId(vehicle, trip)];
    database.run(`DELETE FROM alerts WHERE ${ofRecording("trip")}`, id);
    if (!isMerged) return;
    database.run(`DELETE FROM trips WHERE ${ofRecording("id")}`, id);
    database.run("REPLACE INTO notes VALUES (?, ?, ?, NULL)", `merged ${id}`, vehicle, storedAt);
  }

  private addNote(vehicle: string, note: Note, storedAt: number): void {
    const { database } = this;
    const trip = fleetTripId(vehicle, note.trip);
    const [id, text] = "alert" in note ? [noteKey(vehicle, note.trip, note.alert), note.note] : [trip, note.driver];
    database.run("REPLACE INTO notes VALUES (?, ?, ?, ?)", id, vehicle, storedAt, text);
    if ("alert" in note) return;
    const change = [this.whoOf(note.driver, vehicle), JSON.stringify({ driver: note.driver || null }), trip];
    database.run("UPDATE trips SET who = ?, json = json_patch(json, ?) WHERE id = ?", ...change);
    database.run("UPDATE alerts SET who = ?, json = json_patch(json, ?) WHERE trip = ?", ...change);
  }

  /** A manager's word outranks the vehicle's. */
  private driverOf(trip: string, named: string | undefined): string | undefined {
    const [noted = named] = this.database.all<string>("SELECT json_quote(text) AS json FROM notes WHERE id = ?", trip);
    return noted || undefined;
  }

  private whoOf(driver: string | undefined, vehicle: string): string {
    const who = folded(driver) || UNNAMED + vehicle;
    this.addName("who", who, folded(driver) ? `${driver}` : `${vehicle} (no driver named)`);
    this.addVehicle(vehicle);
    return who;
  }

  private addName(kind: "who" | "vehicle", key: string, name: string): void {
    if (this.named.has(`${kind} ${key}`)) return;
    this.named.add(`${kind} ${key}`);
    this.database.run("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", kind, key, name);
  }
}

const NO_LOSSES = { safety: {}, economy: {}, ecology: {} };

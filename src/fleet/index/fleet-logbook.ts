import { InputError } from "../../drive/input-error.js";
import type { Log } from "../../drive/log.js";
import { csvOf, gpxOf } from "../../logbook/exports.js";
import { folded, overviewOf, periodOf } from "../../logbook/overview.js";
import { placesIn } from "../../logbook/places.js";
import { checked } from "../../logbook/stored-logbook.js";
import { tracesOf } from "../../logbook/traces.js";
import { signalsOf } from "../../model/features.js";
import type { Value } from "../../node/files/database.js";
import { recordingOf } from "../../trip/identity.js";
import type { ExportFormat, ListedTrip, Logbook, LoggedTrip, Overview, Place, TripFilter } from "../../trip/logbook.js";
import { tripOfAlert } from "../../trip/logbook.js";
import type { Timeline } from "../../trip/timeline.js";
import { byName } from "../../ui/words.js";
import type { Note, RatedRecording, StoredRecording } from "../events.js";
import { checkVehicle, EVENTS_STREAM, ID, vehicleKey } from "../names.js";
import { judgeStored, openRecording, rate } from "../rating.js";
import type { FleetSettings } from "../settings.js";
import { publishEvent, type Store } from "../store.js";
import { parseCheckpoint } from "../worker/checkpoint.js";
import { alertsWhere } from "./alerts.js";
import { UNNAMED } from "./indexer.js";
import type { IndexKeeper } from "./keeper.js";

/** The totals and the trends are of the latest so many trips that match. */
const MOST_TRIPS = 5000;
const PLACED_TRIPS = 1000;
const WHOLE_VEHICLES = "a fleet deletes whole vehicles, with “modewatch fleet delete”";

/** A fleet's trips as a logbook. A trip's id is its vehicle's, a slash, and its own. Every change goes through the broker. */
export class FleetLogbook implements Logbook {
  constructor(
    private readonly store: Store,
    private readonly settings: FleetSettings,
    private readonly index: IndexKeeper,
  ) {}

  async overview(filter: TripFilter, count: number): Promise<Overview> {
    const { database } = this.index;
    const [query, values] = matching("json", filter, MOST_TRIPS + 1);
    const trips = database.all<ListedTrip>(query, ...values);
    const names = (kind: string) =>
      database
        .all<string>(
          `SELECT DISTINCT json_quote(iif(key LIKE '${UNNAMED}%', '', name)) AS json FROM names WHERE kind = ?`,
          kind,
        )
        .sort(byName);
    const overview = overviewOf(trips.slice(0, MOST_TRIPS), {}, count);
    // A page shows a few drivers' trends at a time.
    const progress = overview.progress.filter(({ driver }) => driver || filter.vehicle).slice(0, count);
    return {
      ...overview,
      progress,
      isCut: trips.length > MOST_TRIPS,
      drivers: names("who"),
      vehicles: names("vehicle"),
    };
  }

  async places(filter: TripFilter): Promise<Place[]> {
    const [query, values] = matching("id", filter, PLACED_TRIPS);
    const alerts = alertsWhere(this.index.database, `trip IN (${query}) ORDER BY time DESC`, ...values);
    return placesIn(
      alerts.flatMap(({ id, excused, latitude, longitude, kind, level, raisedAt }) =>
        excused || latitude === undefined || longitude === undefined
          ? []
          : { id: tripOfAlert(id), places: [{ latitude, longitude, kind, level, raisedAt }] },
      ),
    );
  }

  async trip(id: string): Promise<LoggedTrip> {
    return this.describe(id, await this.find(id));
  }

  private async describe(id: string, found: Awaited<ReturnType<typeof this.find>>): Promise<LoggedTrip> {
    const { vehicle, own, recording, listed, leg, alerts, isOver } = found;
    const { setup } = await this.settings.at(vehicle, recording.settings?.at(-1)?.id);
    const rated = isOver && leg?.id ? (leg as LoggedTrip["summary"]) : undefined;
    const judged = rated ? [] : await judgeStored(this.store, this.settings, vehicle, recording);
    const summary = rated ?? (judged.find(({ trip }) => trip.id === own) ?? judged[placeOf(own)])?.summary;
    if (!summary) throw new InputError(`the fleet has no readings of ${JSON.stringify(id)} in which the vehicle moves`);
    const [noted] = this.index.database.all<string>("SELECT json_quote(text) AS json FROM notes WHERE id = ?", id);
    const driver = noted ?? summary.driver;
    const startedAt = listed?.startedAt ?? Date.parse(summary.started ?? "");
    const { model, limits, units, modesOnly } = setup;
    return {
      listed: { ...summary, id, file: id, driver, vehicle, startedAt: startedAt || Date.now(), isPrivate: false },
      summary: { ...summary, driver, ...(isOver && leg && { scores: leg.scores }) },
      alerts: alerts.map(({ recording: _, ...alert }) => ({ ...alert, trip: id })),
      settings: { model, limits, units, modesOnly, modelName: "the fleet's" },
      remarks: listed ? [] : ["This trip has not ended, so its figures are those so far."],
    };
  }

  async traces(id: string): Promise<Timeline> {
    const found = await this.find(id);
    const { vehicle, recording } = found;
    const { summary, alerts, settings } = await this.describe(id, found);
    const { log } = await openRecording(this.store, this.settings, vehicle, recording);
    const traces = await tracesOf(log, settings, { judged: summary, alerts });
    if (traces.length === 0) throw new InputError("the broker no longer has them");
    return traces;
  }

  async excuse(id: string, note: string | null): Promise<void> {
    const { vehicle, own, recording, listed, alerts, rows } = await this.find(tripOfAlert(id));
    const found = alerts.find((alert) => alert.id === id);
    if (!found) throw new InputError(`the fleet has no alert ${JSON.stringify(id)}`);
    const judged = listed && (await judgeStored(this.store, this.settings, vehicle, recording));
    if (judged && (judged.at(-1)?.rows[1] ?? -1) < rows)
      throw new InputError("the broker no longer has all of this trip's readings, so it cannot be scored again");
    const { kind, level, raisedAt, clearedAt, time } = found;
    await this.note(vehicle, {
      trip: own,
      alert: { kind, level, raisedAt, clearedAt, time },
      note: note && checked(note),
    });
    if (listed) await this.index.reach(await rate(this.store, this.settings, vehicle, recording));
  }

  async setDriver(id: string, driver: string): Promise<void> {
    const { vehicle, own } = await this.find(id);
    await this.note(vehicle, { trip: own, driver: checked(driver) });
  }

  async makePrivate(): Promise<void> {
    throw new InputError(WHOLE_VEHICLES);
  }

  async delete(): Promise<void> {
    throw new InputError(WHOLE_VEHICLES);
  }

  async exportTrip(id: string, format: ExportFormat): Promise<string> {
    const found = await this.find(id);
    const { vehicle, own, recording } = found;
    const { summary, listed, settings } = await this.describe(id, found);
    const { log } = await openRecording(this.store, this.settings, vehicle, recording);
    const facts = { started: new Date(listed.startedAt).toISOString(), driver: listed.driver, vehicle, recording: own };
    const part = { ...between(log, summary.from, summary.from + summary.seconds), facts };
    return format === "csv" ? csvOf(part, signalsOf(settings.model)) : gpxOf(part, listed.startedAt);
  }

  private async note(vehicle: string, note: Note): Promise<void> {
    await this.index.reach((await publishEvent(this.store, "notes", vehicle, undefined, note)).seq);
  }

  /** A trip is known from its rating, or while it is under way from an alert or its vehicle's checkpoint. */
  private async find(id: string) {
    const { database } = this.index;
    const [vehicle, own = ""] = id.split("/");
    const trip = recordingOf(own);
    if (!ID.test(trip)) throw new InputError(`the fleet has no trip ${JSON.stringify(id)}`);
    const [[sequence, listed] = []] = database.all<[number, ListedTrip]>(
      "SELECT json_array(sequence, json(json)) AS json FROM trips WHERE id = ?",
      id,
    );
    const message = sequence ? await this.store.manager.streams.getMessage(EVENTS_STREAM, { seq: sequence }) : null;
    const rating = message?.json<RatedRecording>();
    const alerts = alertsWhere(database, "trip = ? ORDER BY time", id);
    const state = parseCheckpoint(await this.store.states.get(vehicleKey(checkVehicle(vehicle))));
    const known = [rating?.recording, state?.recordings.find((other) => other.trip === trip), alerts.at(-1)?.recording];
    const [latest = { trip, from: 1 }] = known
      .filter((other) => other !== undefined)
      .sort((a, b) => (b.to ?? 0) - (a.to ?? 0));
    const isOver = rating !== undefined && (!rating.recording || latest === rating.recording);
    const { from, span, startedAt, heardAt, driver, settings } = latest;
    const growing: StoredRecording = {
      trip,
      from,
      span: span && [span[0], Infinity],
      startedAt,
      heardAt,
      driver,
      settings,
    };
    const leg = rating?.legs.find((other) => other.id === own) ?? rating?.legs[placeOf(own)];
    return { vehicle, own, listed, leg, alerts, isOver, rows: rating?.rows ?? 0, recording: isOver ? latest : growing };
  }
}

/** Among its recording's trips, for one that was rated in version 1 and so has no id of its own. */
const placeOf = (trip: string) => (trip.includes("+") ? Number(trip.split("+trip")[1]) - 1 : 0);

function matching(column: string, filter: TripFilter, count: number): [query: string, values: Value[]] {
  const { driver, vehicle } = filter;
  const [from, to] = periodOf(filter);
  const clauses: [string, Value][] = [
    ["startedAt >= ?", Math.max(0, from)],
    ["startedAt < ?", Math.min(to, Number.MAX_SAFE_INTEGER)],
  ];
  if (driver !== undefined) clauses.push(folded(driver) ? ["who = ?", folded(driver)] : ["who LIKE ?", `${UNNAMED}%`]);
  if (vehicle !== undefined) clauses.push(["vehicle = ?", vehicle]);
  const conditions = clauses.map(([condition]) => condition).join(" AND ");
  return [
    `SELECT ${column} FROM trips WHERE ${conditions} ORDER BY startedAt DESC LIMIT ${count}`,
    clauses.map(([, value]) => value),
  ];
}

/** In seconds from its first row. */
function between(log: Log, from: number, to: number): Log {
  async function* batches() {
    let first: number | undefined;
    for await (const batch of log.batches) {
      first ??= batch[0]?.time;
      yield batch.filter(({ time }) => time - (first ?? 0) >= from && time - (first ?? 0) <= to);
    }
  }
  return { ...log, batches: batches() };
}

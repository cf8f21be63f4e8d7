import { useState } from "preact/hooks";
import { ProgressCard } from "../../../report/progress-card.js";
import { describeTotals, listedRows, periodRows } from "../../../report/wording.js";
import type { Overview, TripFilter } from "../../../trip/logbook.js";
import { Select, TextField } from "../../../ui/fields.js";
import { addressOf, goTo, route } from "../../../ui/router.js";
import { Table } from "../../../ui/table.js";
import type { LogbookClient } from "../../client.js";
import type { ScreenState } from "../../screen.js";
import { DropZone } from "../files/drop-zone.js";
import type { DroppedLogs } from "../files/dropped-logs.js";
import { useLoaded } from "../use-action.js";
import "./logbook.css";
import { LoggedTripView } from "./logged-trip.js";
import { Places } from "./places.js";

const FILTERS = ["driver", "vehicle", "since", "until"] as const;
const TRIPS_AT_A_TIME = 10;
const PERIODS_AT_A_TIME = 6;
const DRIVERS_AT_A_TIME = 6;
/** It stands for no filter. No name has a control character. */
const ANY = "\u0001";

interface Props {
  client: LogbookClient;
  screen: Pick<ScreenState, "settings" | "ended">;
  /** Where logs can be added. */
  dropped?: DroppedLogs;
}

/** The list of trips, or the one that the address names. */
export function LogbookView(props: Props) {
  const { query } = route.value;
  const id = query.get("trip");
  if (id !== null) return <LoggedTripView key={id} id={id} client={props.client} present={props.screen.settings} />;
  const filter = Object.fromEntries(FILTERS.flatMap((name) => (query.has(name) ? [[name, query.get(name)]] : [])));
  return <TripList {...props} filter={filter} />;
}

function TripList({ client, screen: { settings, ended }, dropped, filter }: Props & { filter: TripFilter }) {
  const [pages, setPages] = useState(1);
  const [period, setPeriod] = useState<"Week" | "Month">("Week");
  const inputs = [JSON.stringify(filter), pages, dropped?.action.ended, ended];
  const { value: overview, fault } = useLoaded(
    async () => (await client.logbook()).overview(filter, pages * TRIPS_AT_A_TIME),
    inputs,
  );
  const { value: places } = useLoaded(
    async () => (overview ? (await client.logbook()).places(filter) : []),
    [overview],
  );
  const { totals, trips = [], weeks = [], months = [], progress = [] } = overview ?? {};
  const periods = period === "Week" ? weeks : months;
  const hasMore =
    trips.length < (totals?.trips ?? 0) ||
    periods.length > pages * PERIODS_AT_A_TIME ||
    progress.length > pages * DRIVERS_AT_A_TIME;
  const rows = listedRows(trips, settings).map(([when, ...cells], row) => [
    row > 0 ? <TripLink key={when} trip={trips[row - 1]} when={when} /> : when,
    ...cells,
  ]);

  return (
    <main class="page logbook">
      {dropped && <DropZone label="Add logs" dropped={dropped} />}
      {fault && (
        <p class="card message fault" role="alert">
          {fault}
        </p>
      )}
      {overview?.drivers.length === 0 && (
        <p class="card">
          No trips yet. Each drive that modewatch watches is kept here{dropped && ", and you can add your logs"}.
        </p>
      )}
      {overview && totals && overview.drivers.length > 0 && (
        <>
          <section class="card summary">
            <h2>{describeTotals(totals, settings)}</h2>
            {overview.isCut && (
              <p class="quiet">These are the latest of many more. Choose a driver, a vehicle or a shorter period.</p>
            )}
            <Filters filter={filter} overview={overview} />
          </section>
          {trips.length > 0 && (
            <div class="columns">
              <div>
                <Table rows={rows} words={2} />
                <div class="row screen-only">
                  {hasMore && (
                    <button type="button" onClick={() => setPages(2 * pages)}>
                      Show more
                    </button>
                  )}
                  <button type="button" onClick={() => setPeriod(period === "Week" ? "Month" : "Week")}>
                    Totals by {period === "Week" ? "month" : "week"}
                  </button>
                  <button type="button" onClick={() => print()}>
                    Print
                  </button>
                </div>
                <Table rows={periodRows(periods.slice(0, pages * PERIODS_AT_A_TIME), period, settings)} />
                {places && places.length > 0 && <Places client={client} places={places} />}
              </div>
              <div>
                {progress.slice(0, pages * DRIVERS_AT_A_TIME).map((own) => (
                  <ProgressCard key={own.driver} progress={own} />
                ))}
              </div>
            </div>
          )}
        </>
      )}
    </main>
  );
}

function TripLink({ trip: { id, file, isPrivate }, when }: { trip: Overview["trips"][number]; when: string }) {
  return (
    <a href={addressOf("logbook", { trip: id })} title={file}>
      {when}
      {isPrivate && " (private)"}
    </a>
  );
}

function Filters({ filter, overview }: { filter: TripFilter; overview: Overview }) {
  const change = (name: keyof TripFilter, value?: string) => goTo("logbook", { ...filter, [name]: value });
  const choice = (name: "driver" | "vehicle", label: string, names: string[]) => (
    <Select
      label={label}
      value={filter[name] ?? ANY}
      options={[...new Set([ANY, ...names, filter[name] ?? ANY])]}
      titles={{ [ANY]: "All", "": "Unnamed" }}
      onChange={(value) => change(name, value === ANY ? undefined : value)}
    />
  );
  return (
    <div class="form">
      {choice("driver", "Driver", overview.drivers)}
      {choice("vehicle", "Vehicle", overview.vehicles)}
      <TextField
        type="date"
        label="From"
        value={filter.since ?? ""}
        onChange={(day) => change("since", day || undefined)}
      />
      <TextField
        type="date"
        label="To"
        value={filter.until ?? ""}
        onChange={(day) => change("until", day || undefined)}
      />
    </div>
  );
}

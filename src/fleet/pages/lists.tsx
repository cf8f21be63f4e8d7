import type { ComponentChildren } from "preact";
import { SPEED_UNITS } from "../../drive/units.js";
import { energyColumns } from "../../report/energy-words.js";
import { distanceIn, RANKING_NOTE } from "../../report/wording.js";
import { SCORE_NAMES } from "../../trip/summary.js";
import { capitalise } from "../../ui/words.js";
import type { Overview, VehicleStatus } from "../board/board.js";
import { alertId } from "../events.js";

export const statusName = (status: VehicleStatus) => capitalise(status.replace("-", " "));
export const statusClass = (status: VehicleStatus) =>
  `level-${status === "silent" ? "no-data" : status.replace(" ", "-")}`;

const timeOf = (milliseconds: number) =>
  new Date(milliseconds).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
const badge = (status: VehicleStatus) => <span class={`badge ${statusClass(status)}`}>{statusName(status)}</span>;

interface ListProps {
  title: string;
  header: string[];
  rows: { key: string; vehicle: string; cells: ComponentChildren[] }[];
  note: string;
}

function List({ title, header, rows, note }: ListProps) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <div class="list">
        <table>
          <thead>
            <tr>
              {["Vehicle", ...header].map((name) => (
                <th key={name} class="text">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ key, vehicle, cells }) => (
              <tr key={key}>
                <td>
                  <a href={`trip?vehicle=${encodeURIComponent(vehicle)}`} title={vehicle}>
                    {vehicle}
                  </a>
                </td>
                {header.map((name, column) => (
                  <td key={name} class="text">
                    {cells[column]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="quiet">{note}</p>
    </section>
  );
}

export function Lists({ overview }: { overview: Overview }) {
  const { vehicles, matches, alerts, standings, units } = overview;
  const energy = energyColumns(standings, { units }, true);
  const speedOf = (speed?: number) => (speed === undefined ? "" : `${Math.round(speed / SPEED_UNITS[units])} ${units}`);
  return (
    <div class="lists">
      <List
        title="Vehicles, the most urgent first"
        header={["Now", "Doing", "Speed", "Driver"]}
        rows={vehicles.map(({ vehicle, status, doing = "", speed, driver, heardAt }) => ({
          key: vehicle,
          vehicle,
          cells:
            status === "silent" || status === "parked"
              ? [badge(status), `Since ${timeOf(heardAt)}`, "", driver]
              : [badge(status), capitalise(doing), speedOf(speed), driver],
        }))}
        note={matches > vehicles.length ? `${vehicles.length} of ${matches} are shown. Search for the others.` : ""}
      />
      <List
        title="Latest alerts"
        header={["Level", "Kind", "Speed", "Received"]}
        rows={alerts.map((alert) => ({
          key: alertId(alert),
          vehicle: alert.vehicle,
          cells: [badge(alert.level), capitalise(alert.kind), speedOf(alert.speed), timeOf(alert.heardAt)],
        }))}
        note={alerts.length > 0 ? "" : "None."}
      />
      <List
        title="Ranking, the best and the worst"
        header={["Place", "Overall", ...SCORE_NAMES.map(capitalise), "Distance", ...energy.titles, "Not watched"]}
        rows={standings.map(({ driver: vehicle, place, scores, overall, unwatched, ...used }) => ({
          key: vehicle,
          vehicle,
          cells: [
            place,
            overall,
            ...SCORE_NAMES.map((name) => scores[name]),
            distanceIn(used.km, { units }),
            ...energy.cellsOf(used),
            unwatched.join(", "),
          ],
        }))}
        note={standings.length > 0 ? RANKING_NOTE : "It takes finished trips of two vehicles."}
      />
    </div>
  );
}

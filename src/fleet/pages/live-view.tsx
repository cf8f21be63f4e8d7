import { useRef } from "preact/hooks";
import { FITTING, useLayer, useMap } from "../../dashboard/pages/logbook/map.js";
import { speedIn } from "../../drive/units.js";
import { whenAt } from "../../report/wording.js";
import { addressOf } from "../../ui/router.js";
import { capitalise } from "../../ui/words.js";
import type { Live } from "../board/answers.js";
import type { VehicleStatus } from "../board/board.js";
import { fleetTripId } from "../events.js";
import { addressOfAlert, FLEET } from "./asking.js";
import { List, Name } from "./list.js";

type Seen = Live["vehicles"][number];

const statusName = (status: VehicleStatus) => capitalise(status.replace("-", " "));
const statusClass = (status: VehicleStatus) => `level-${status === "silent" ? "no-data" : status.replace(" ", "-")}`;
const badge = (status: VehicleStatus) => <span class={`badge ${statusClass(status)}`}>{statusName(status)}</span>;
const addressOfVehicle = ({ vehicle, trip, status }: Seen) =>
  addressOf("logbook", trip && status !== "parked" ? { trip: fleetTripId(vehicle, trip) } : { vehicle });

interface Props {
  live: Live;
  mostAlerts: number;
  onMore(list: "vehicles" | "alerts"): void;
}

export function LiveView({ live: { counts, vehicles, matches, alerts, units }, mostAlerts, onMore }: Props) {
  const speedOf = (speed?: number) => (speed === undefined ? "" : speedIn(speed, units));
  const doingOf = ({ status, doing = "", heardAt, isDoubled }: Seen) => {
    if (isDoubled) return "Two devices have this id";
    return status === "silent" || status === "parked" ? `Since ${whenAt(heardAt)}` : capitalise(doing);
  };
  const placed = vehicles.filter(({ latitude }) => latitude !== undefined);
  return (
    <>
      <dl class="counts">
        {(Object.entries(counts) as [VehicleStatus, number][]).map(([status, count]) => (
          <div key={status} class={`card ${count > 0 ? statusClass(status) : ""}`}>
            <dt>{statusName(status)}</dt>
            <dd>{count.toLocaleString()}</dd>
          </div>
        ))}
      </dl>
      {placed.length > 0 && <VehicleMap vehicles={placed} />}
      <div class="lists">
        <List
          title="Vehicles, the most urgent first"
          header={["Vehicle", "Now", "Doing", "Speed", "Driver"]}
          rows={vehicles.map((own) => ({
            key: own.vehicle,
            cells: [
              <Name key="vehicle" name={own.vehicle} href={addressOfVehicle(own)} />,
              badge(own.status),
              doingOf(own),
              own.status !== "silent" && speedOf(own.speed),
              <Name key="driver" name={own.driver} />,
            ],
          }))}
          empty="None."
          onMore={matches > vehicles.length && (() => onMore("vehicles"))}
        />
        <List
          title="Latest alerts"
          header={["When", "Level", "Kind", "Vehicle", "Driver"]}
          rows={alerts
            .toSorted((a, b) => Date.parse(b.time) - Date.parse(a.time))
            .map(({ id, time, level, kind, vehicle, driver, excused }) => ({
              key: id,
              cells: [
                <Name key="time" name={whenAt(time, true)} href={addressOfAlert(id)} />,
                excused ? "Excused" : badge(level),
                capitalise(kind),
                ...[vehicle, driver].map((name) => <Name key={name} name={name} />),
              ],
            }))}
          empty="None."
          onMore={alerts.length >= mostAlerts && (() => onMore("alerts"))}
        />
      </div>
    </>
  );
}

/** It is fitted to the vehicles when others come, and otherwise stays where the user has put it. */
function VehicleMap({ vehicles }: { vehicles: readonly Seen[] }) {
  const { drawing, element } = useMap("Where the vehicles are", FLEET);
  const fitted = useRef(0);
  useLayer(drawing, [vehicles], ({ leaflet, map }) => {
    const spots = vehicles.map(({ latitude = 0, longitude = 0 }): [number, number] => [latitude, longitude]);
    if (fitted.current !== spots.length) map.fitBounds(spots, { ...FITTING, maxZoom: 14 });
    fitted.current = spots.length;
    return vehicles
      .map((own, at) => {
        const level = ["safe", "caution", "unsafe"].includes(own.status) ? own.status : "no-data";
        const label = Object.assign(document.createElement("span"), { textContent: own.vehicle, className: "name" });
        return leaflet
          .circleMarker(spots[at], { radius: 8, className: `spot ${level}` })
          .bindTooltip(label, { permanent: vehicles.length <= 30, direction: "right", offset: [6, 0] })
          .on("click", () => location.assign(addressOfVehicle(own)));
      })
      .reverse();
  });
  return <div class="card">{element}</div>;
}

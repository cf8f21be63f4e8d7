import type { Assessment } from "../../classify/assessment.js";
import { finish, startTrip, step, type TripState } from "../../classify/step.js";
import { startBelief } from "../../model/tracker.js";
import { type Batch, rowsAfter, sampleIn } from "../batch.js";
import type { FleetAlert, Sighting, TripPlace } from "../events.js";
import type { Issued } from "../models.js";

/** All that is checkpointed of a vehicle. */
export interface VehicleState {
  version: 1;
  /** The sequence number of the last batch that was handled. */
  handled: number;
  /** The latest trip, and how many of its rows were handled. */
  place: TripPlace;
  rows: number;
  /** Absent once the trip has ended. */
  monitor?: TripState;
  modelRevision: number;
  sighting: Sighting;
}

export interface Delivery {
  vehicle: string;
  batch: Batch;
  sequence: number;
  heardAt: number;
}

export interface Outcome {
  state: VehicleState;
  alerts: FleetAlert[];
  ended: TripPlace[];
}

/** Takes a vehicle through one batch. The same batches give the same outcome, so handling one twice does no harm. */
export function advance(before: VehicleState | undefined, delivery: Delivery, { setup, revision }: Issued): Outcome {
  const { vehicle, batch, sequence, heardAt } = delivery;
  const alerts: FleetAlert[] = [];
  const ended: TripPlace[] = [];
  const end = (own: VehicleState) => {
    if (!own.monitor) return;
    alerts.push(...finish(own.monitor).map((alert) => ({ ...alert, vehicle, trip: own.place.trip })));
    ended.push(own.place);
    own.monitor = undefined;
  };

  const goesOn = before?.place.trip === batch.trip;
  if (before && !goesOn) end(before);
  const state = goesOn ? before : begin(delivery, revision);
  const { monitor } = state;
  let telling: Assessment | undefined;
  if (monitor) {
    // A belief is in one model's modes, and means nothing to another.
    if (state.modelRevision !== revision) monitor.belief = startBelief();
    for (const row of rowsAfter(batch, state.rows)) {
      const assessment = step(monitor, sampleIn(row), setup);
      for (const alert of assessment.alerts) alerts.push({ ...alert, vehicle, trip: batch.trip });
      if (telling?.level !== "unsafe" || assessment.level === "unsafe") telling = assessment;
    }
  }
  if (batch.end) end(state);

  state.handled = sequence;
  state.rows = Math.max(state.rows, batch.first + batch.rows.length);
  state.modelRevision = revision;
  const status = batch.late ? "catching up" : (telling?.level ?? state.sighting.status);
  state.sighting = state.monitor
    ? {
        vehicle,
        driver: batch.driver,
        status,
        doing: telling?.kind ?? telling?.mode,
        speed: telling?.motion.speed,
        heardAt,
      }
    : { vehicle, driver: batch.driver, status: "parked", heardAt };
  return { state, alerts, ended };
}

function begin({ vehicle, batch, sequence, heardAt }: Delivery, modelRevision: number): VehicleState {
  return {
    version: 1,
    handled: sequence,
    place: { trip: batch.trip, from: sequence },
    rows: 0,
    monitor: startTrip(),
    modelRevision,
    sighting: { vehicle, status: "no-data", heardAt },
  };
}

import type { Alert, Assessment } from "../../classify/assessment.js";
import { startTrip } from "../../classify/state.js";
import { finish, step } from "../../classify/step.js";
import { signalsOf } from "../../model/features.js";
import { startBelief } from "../../model/tracker.js";
import { beginsTrip, startBoundary, startOfTripWith } from "../../trip/boundary.js";
import { tripId } from "../../trip/identity.js";
import type { Batch } from "../batch.js";
import { samplesAfter } from "../batch.js";
import type { FleetAlert, StoredRecording } from "../events.js";
import type { Revision } from "../settings.js";
import type { Checkpoint } from "./checkpoint.js";
import { CHECKPOINT_VERSION } from "./checkpoint.js";

export interface Delivery {
  vehicle: string;
  batch: Batch;
  sequence: number;
  heardAt: number;
}

/** Takes a vehicle through one batch. The same batches give the same result, so handling one twice does no harm. */
export function advance(before: Checkpoint | undefined, delivery: Delivery, { setup, revision }: Revision) {
  const { vehicle, batch, sequence, heardAt } = delivery;
  const alerts: FleetAlert[] = [];
  const ended: StoredRecording[] = [];
  const note = ({ recording, boundary }: Checkpoint, news: readonly Alert[]) => {
    for (const alert of news)
      alerts.push({ ...alert, vehicle, trip: tripId(recording.trip, startOfTripWith(alert, boundary)) });
  };
  const end = (own: Checkpoint) => {
    if (!own.monitor) return;
    note(own, finish(own.monitor));
    ended.push(own.recording);
    own.monitor = undefined;
  };

  const goesOn = before?.recording.trip === batch.trip;
  if (before && !goesOn) end(before);
  const state = goesOn ? before : begin(delivery, revision);
  const { monitor } = state;
  /** The last assessment, or the last unsafe one. */
  let shown: Assessment | undefined;
  if (monitor) {
    // A belief is in one model's modes, and means nothing to another.
    if (state.modelRevision !== revision) monitor.belief = startBelief();
    for (const sample of samplesAfter(batch, state.rows, signalsOf(setup.model))) {
      const assessment = step(monitor, sample, setup);
      beginsTrip(state.boundary, assessment.motion);
      note(state, assessment.alerts);
      if (shown?.level !== "unsafe" || assessment.level === "unsafe") shown = assessment;
    }
  }
  if (batch.end) end(state);

  state.handled = sequence;
  state.rows = Math.max(state.rows, batch.first + batch.rows.length);
  state.modelRevision = revision;
  const status = batch.late ? "catching up" : (shown?.level ?? state.sighting.status);
  const heard = { vehicle, driver: batch.driver, heardAt };
  state.sighting = state.monitor
    ? {
        ...heard,
        status,
        doing: shown?.kind === "mode" ? shown.mode : (shown?.kind ?? shown?.mode),
        speed: shown?.motion.speed,
      }
    : { ...heard, status: "parked" };
  return { state, alerts, ended };
}

function begin({ vehicle, batch, sequence, heardAt }: Delivery, modelRevision: number): Checkpoint {
  return {
    version: CHECKPOINT_VERSION,
    handled: sequence,
    recording: { trip: batch.trip, from: sequence },
    rows: 0,
    monitor: startTrip(),
    boundary: startBoundary(),
    modelRevision,
    sighting: { vehicle, status: "no-data", heardAt },
  };
}

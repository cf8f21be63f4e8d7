import type { Alert, Assessment } from "../../classify/assessment.js";
import { startTrip } from "../../classify/state.js";
import { finish, step } from "../../classify/step.js";
import type { Sample } from "../../drive/channels.js";
import { Course } from "../../drive/course.js";
import { positionOf } from "../../drive/track.js";
import { OLDEST_FIX } from "../../logbook/judging.js";
import { startBelief } from "../../model/tracker.js";
import { beginsTrip, startBoundary, startOfTripWith } from "../../trip/boundary.js";
import { tripId } from "../../trip/identity.js";
import { type FleetAlert, lastingId, type Sighting, type StoredRecording } from "../events.js";
import type { EventKind } from "../names.js";
import type { FleetSettings } from "../settings.js";
import type { Judging, Recording } from "./checkpoint.js";

export type Event = [kind: EventKind, vehicle: string, id: string | undefined, content: object];

const MOST_CHANGES = 20;

/** Takes one vehicle's recordings through the monitor. The same rows give the same events, so doing it twice does no harm. */
export class Judge {
  /** What is to be published. */
  readonly events: Event[] = [];

  constructor(
    readonly vehicle: string,
    readonly settings: FleetSettings,
  ) {}

  restart(recording: Recording): void {
    recording.rows = 0;
    recording.ratedRows = recording.settings = undefined;
    recording.judging = { monitor: startTrip(), boundary: startBoundary(), course: recording.span && new Course() };
  }

  /** Gives what the last sample shows, or the last unsafe one. */
  step(recording: Recording, samples: readonly Sample[]): Partial<Sighting> {
    const judging = recording.judging as Judging;
    const { monitor, boundary, course } = judging;
    const { setup, id } = this.settings.of(this.vehicle);
    if (recording.settings?.at(-1)?.id !== id) {
      // A belief is in one model's modes, and means nothing to another.
      monitor.belief = startBelief();
      const earlier = recording.settings?.slice(0, MOST_CHANGES) ?? [];
      recording.settings = [...earlier, { row: earlier.length > 0 ? recording.rows : 0, id }];
    }
    let shown: Assessment | undefined;
    for (const sample of samples) {
      const assessment = step(monitor, course?.complete(sample) ?? sample, setup);
      const position = sample.latitude === undefined ? undefined : positionOf(sample);
      if (position) judging.fix = { ...position, time: assessment.motion.time };
      beginsTrip(boundary, assessment.motion);
      for (const alert of assessment.alerts) this.note(recording, judging, alert);
      if (shown?.level !== "unsafe" || assessment.level === "unsafe") shown = assessment;
    }
    recording.rows += samples.length;
    if (!shown) return {};
    return {
      status: shown.level,
      doing: shown.kind === "mode" ? shown.mode : (shown.kind ?? shown.mode),
      speed: shown.motion.speed,
      trip: tripId(recording.trip, boundary.from),
      latitude: judging.fix?.latitude,
      longitude: judging.fix?.longitude,
    };
  }

  /** Has what there is so far rated. */
  pause(recording: Recording): void {
    if (recording.ratedRows === recording.rows) return;
    recording.ratedRows = recording.rows;
    const { trip, from, rows, edition } = recording;
    this.events.push(["ended", this.vehicle, `${trip} ${from} ${rows} ${edition}`, storedPartOf(recording)]);
  }

  end(recording: Recording): void {
    const { judging } = recording;
    if (!judging) return;
    for (const alert of finish(judging.monitor)) this.note(recording, judging, alert);
    recording.judging = undefined;
    this.pause(recording);
  }

  private note(recording: Recording, { boundary, fix }: Judging, raised: Alert): void {
    const { vehicle } = this;
    const { driver, startedAt = recording.heardAt } = recording;
    const isPlaced = fix && Math.abs(raised.raisedAt - fix.time) <= OLDEST_FIX;
    const alert: FleetAlert = {
      ...raised,
      vehicle,
      trip: tripId(recording.trip, startOfTripWith(raised, boundary)),
      driver,
      time: new Date(startedAt + 1000 * raised.raisedAt).toISOString(),
      ...(isPlaced && { latitude: fix.latitude, longitude: fix.longitude }),
      recording: storedPartOf(recording),
    };
    this.events.push([
      "alerts",
      vehicle,
      `${lastingId(alert)} ${alert.clearedAt === null}${recording.edition ?? ""}`,
      alert,
    ]);
  }
}

function storedPartOf({ trip, from, to, span, startedAt, heardAt, driver, settings }: Recording): StoredRecording {
  return { trip, from, to, span, startedAt, heardAt, driver, settings };
}

import { positionOf } from "../../drive/track.js";
import { signalsOf } from "../../model/features.js";
import { LONG_STOP } from "../../trip/boundary.js";
import { storedBatches, storedReports } from "../archive.js";
import { type Batch, isPlausible, samplesAfter } from "../batch.js";
import type { Sighting } from "../events.js";
import type { FleetSettings } from "../settings.js";
import type { Store } from "../store.js";
import { CHECKPOINT_VERSION, type Checkpoint, type Recording } from "./checkpoint.js";
import { Judge } from "./judge.js";
import { hold, isTracked, joinNeighbour, judgeAnew, recordingFor, release, WAITING_MILLISECONDS } from "./tracker.js";

export interface Delivery {
  batch: Batch;
  sequence: number;
  heardAt: number;
}

const MOST_RECORDINGS = 12;
const MOST_UNDER_WAY = 4;
const STOP_MILLISECONDS = 1000 * LONG_STOP;
/** A tracker's trip is rated so far once it has been quiet for this long, and for four of its intervals. */
const PAUSE_MILLISECONDS = 5000;
/** A recording with late reports is judged anew after this long, and a long one later still. */
const STALE_MILLISECONDS = { first: 2000, perRow: 5 };
/** Two recordings that are both heard within this long come from two devices. */
const DOUBLED_MILLISECONDS = 5000;
/** Until a tracker has shown its own, in seconds. */
const SLOW_INTERVAL = 60;

/** Follows each of a vehicle's recordings, as several may be under way at once. */
export class Vehicle {
  readonly judge: Judge;
  readonly state: Checkpoint;
  hasChanged = false;
  /** What the pages were last told of it. */
  shown: Pick<Sighting, "status" | "heardAt"> | undefined;

  /** `revision` is its checkpoint's, which is replaced only if no one else has written it since. */
  constructor(
    readonly id: string,
    state: Checkpoint | undefined,
    public revision: number,
    private readonly store: Store,
    settings: FleetSettings,
  ) {
    this.judge = new Judge(id, settings);
    const sighting: Sighting = { vehicle: id, status: "no-data", heardAt: 0 };
    this.state = state ?? { version: CHECKPOINT_VERSION, handled: 0, recordings: [], sighting };
  }

  /** A number alone does not tell, as a broker that has lost messages gives their numbers out again. */
  hasHandled(sequence: number, heardAt: number): boolean {
    return sequence <= this.state.handled && heardAt <= this.state.sighting.heardAt;
  }

  /** Whether a batch goes on with a recording that is no longer, or not yet, followed. */
  needsPast({ trip, first, rows }: Batch): boolean {
    if (trip === undefined) return false;
    const known = this.recordingOf(trip);
    return known ? !known.judging && first + rows.length > known.rows : first > 0;
  }

  /** Judges again what came before a batch, whose events are out already. */
  async recallPast(delivery: Delivery): Promise<void> {
    const { batch, sequence } = delivery;
    const { from = 1, ratedRows } = this.recordingOf(batch.trip) ?? {};
    const told = this.judge.events.length;
    let recording: Recording | undefined;
    for await (const [earlier, own] of storedBatches(this.store, this.id, from, sequence - 1)) {
      if (earlier.trip !== batch.trip) continue;
      if (!recording || earlier.again) recording = this.begin({ ...delivery, batch: earlier, sequence: own });
      this.step(recording, earlier);
    }
    this.judge.events.length = told;
    (recording ?? this.begin(delivery)).ratedRows = ratedRows;
  }

  take(delivery: Delivery): void {
    const { state } = this;
    if (delivery.batch.trip === undefined) this.takeReports(delivery);
    else this.takeRows(delivery);
    state.handled = delivery.sequence;
    state.sighting.heardAt = delivery.heardAt;
    state.sighting.driver = delivery.batch.driver;
    this.hasChanged = true;
    this.letGoOfOldest();
  }

  /** When, on the broker's clock, it next needs a review. */
  get dueAt(): number {
    let earliest = Infinity;
    for (const recording of this.state.recordings) {
      const { release, renew, pause, end } = this.deadlinesOf(recording);
      earliest = Math.min(earliest, release, renew, pause, end);
    }
    return earliest;
  }

  /** Does what is due, as nothing more has come. */
  async review(now: number): Promise<void> {
    const { judge } = this;
    this.hasChanged = true;
    for (const recording of this.state.recordings) {
      const isStale = this.deadlinesOf(recording).renew <= now;
      if (isTracked(recording)) {
        this.show(recording, release(recording, judge, isStale ? Infinity : now));
        if (isStale)
          this.show(
            recording,
            judgeAnew(recording, judge, await storedReports(this.store, this.id, recording, ...recording.span)),
          );
      }
      const { pause, end } = this.deadlinesOf(recording);
      if (end <= now) judge.end(recording);
      else if (pause <= now) judge.pause(recording);
      if (end <= now && this.state.sighting.speed === 0) this.show(recording, PARKED);
    }
  }

  private deadlinesOf({ judging, tracking, span, heardAt, rows, ratedRows }: Recording) {
    const end = judging ? heardAt + STOP_MILLISECONDS : Infinity;
    if (!tracking || !span) return { release: Infinity, renew: Infinity, pause: Infinity, end };
    const { waiting, staleSince = Infinity } = tracking;
    const isSettled = judging && waiting.length === 0 && staleSince === Infinity;
    const isPast = heardAt - 1000 * span[1] > STOP_MILLISECONDS || this.isOvertaken(span[1]);
    const pause =
      heardAt + Math.max(PAUSE_MILLISECONDS, isPast ? 0 : 4000 * (this.state.sighting.interval ?? SLOW_INTERVAL));
    return {
      release: waiting.reduce((first, own) => Math.min(first, own.heardAt), Infinity) + WAITING_MILLISECONDS,
      renew: staleSince + STALE_MILLISECONDS.first + STALE_MILLISECONDS.perRow * rows,
      pause: isSettled && ratedRows !== rows ? pause : Infinity,
      end: isSettled ? (isPast ? pause : end) : Infinity,
    };
  }

  private recordingOf(trip: string | undefined): Recording | undefined {
    return this.state.recordings.findLast((own) => own.trip === trip);
  }

  private takeRows(delivery: Delivery): void {
    const { batch, sequence, heardAt } = delivery;
    const { recordings, sighting } = this.state;
    const known = batch.again ? undefined : this.recordingOf(batch.trip);
    // Whatever came before may have been cut short.
    if (!known) for (const other of recordings) if (other.judging && !other.tracking) this.judge.pause(other);
    const recording = known ?? this.begin(delivery);
    const isRival = (other: Recording) =>
      other !== recording &&
      other.judging !== undefined &&
      heardAt - other.heardAt < DOUBLED_MILLISECONDS &&
      (other.to ?? 0) > recording.from;
    sighting.isDoubled = recordings.some(isRival) || undefined;
    recording.to = sequence;
    recording.heardAt = heardAt;
    recording.driver = batch.driver;
    recording.startedAt ??= startOf(delivery);
    if (recording.judging) Object.assign(sighting, this.step(recording, batch));
    if (batch.late) sighting.status = "catching up";
    if (batch.end) this.judge.end(recording);
    if (!recording.judging && !sighting.isDoubled) Object.assign(sighting, PARKED);
  }

  private step(recording: Recording, batch: Batch): Partial<Sighting> {
    const { model } = this.judge.settings.of(this.id).setup;
    const shown = this.judge.step(recording, samplesAfter(batch, recording.rows, signalsOf(model)));
    recording.rows = Math.max(recording.rows, batch.first + batch.rows.length);
    return shown;
  }

  private begin(delivery: Delivery): Recording {
    const { batch, sequence, heardAt } = delivery;
    const { trip = "", driver } = batch;
    const startedAt = this.recordingOf(trip)?.startedAt ?? startOf(delivery);
    const recording: Recording = { trip, from: sequence, rows: 0, heardAt, startedAt, driver };
    this.judge.restart(recording);
    this.state.recordings = [...this.state.recordings.filter((other) => other.trip !== trip), recording];
    return recording;
  }

  private takeReports({ batch, sequence, heardAt }: Delivery): void {
    const { state, judge } = this;
    for (const sample of samplesAfter({ ...batch, first: 0 }, 0)) {
      const recording = recordingFor(state, sample, batch.driver, sequence);
      if (!recording) {
        Object.assign(state.sighting, PARKED, positionOf(sample));
        continue;
      }
      if (!state.recordings.includes(recording)) {
        // A parked tracker's heartbeats must not push its trips out.
        state.recordings = [
          ...state.recordings.filter(
            ({ tracking }) => !tracking || tracking.hasMoved || Math.abs(sample.time - tracking.movedAt) < LONG_STOP,
          ),
          recording,
        ];
        judge.restart(recording);
      }
      Object.assign(recording, { to: sequence, heardAt, driver: recording.driver ?? batch.driver });
      hold(recording, sample, heardAt);
      const joined = joinNeighbour(state, recording, judge);
      this.show(joined, release(joined, judge, heardAt));
    }
  }

  /** A tracker's backlog says nothing of the present. */
  private show({ span }: Recording, shown: Partial<Sighting>): void {
    const { sighting } = this.state;
    if (span && this.isOvertaken(span[1])) return;
    const isLate = span && shown.speed !== undefined && sighting.heardAt - 1000 * span[1] > STOP_MILLISECONDS;
    Object.assign(sighting, shown, isLate && { status: "catching up" });
  }

  /** Whether a tracker has reported anything later. A time that still lies in the future is a clock's mistake. */
  private isOvertaken(time: number): boolean {
    const { recordings, sighting, parkedAt } = this.state;
    const isLater = (other = 0) => other > time && 1000 * other < sighting.heardAt + STOP_MILLISECONDS;
    return isLater(parkedAt) || recordings.some(({ span }) => isLater(span?.[1]));
  }

  private letGoOfOldest(): void {
    const { recordings } = this.state;
    if (recordings.length <= MOST_UNDER_WAY) return;
    const underWay = recordings.filter(({ judging }) => judging);
    const surplus = [
      ...underWay.slice(0, -MOST_UNDER_WAY),
      ...recordings.splice(0, recordings.length - MOST_RECORDINGS),
    ];
    for (const recording of surplus) {
      if (isTracked(recording)) release(recording, this.judge, Infinity);
      this.judge.end(recording);
    }
  }
}

const PARKED = { status: "parked", doing: undefined, speed: undefined } as const;

/** Where the vehicle's clock cannot be right, the broker's stands in for it. */
function startOf({ batch: { started = "" }, heardAt }: Delivery): number {
  const stated = Date.parse(started);
  return isPlausible(stated, heardAt) ? stated : heardAt;
}

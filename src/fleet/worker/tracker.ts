// A tracker knows no trips, and its reports may be late, doubled or out of order.

import { randomUUID } from "node:crypto";
import type { Sample } from "../../drive/channels.js";
import { LONG_STOP } from "../../trip/boundary.js";
import { stampOf } from "../../trip/identity.js";
import { type Sighting, TRACKED } from "../events.js";
import { corrected, MOVING, SpeedCheck } from "../speed-check.js";
import type { Checkpoint, Judging, Recording, Tracking } from "./checkpoint.js";
import type { Judge } from "./judge.js";

export type Tracked = Recording & { span: [number, number]; tracking: Tracking };

/** A report waits this long for any that it has overtaken. */
export const WAITING_MILLISECONDS = 1500;
const MOST_WAITING = 500;
/** So many times are remembered, to tell a double from a late report. */
const REMEMBERED = 20;
const LONGEST_RECORDING = 86_400;

export const isTracked = (recording: Recording): recording is Tracked => recording.tracking !== undefined;

/** The recording that a report belongs to, which may be a new one. A vehicle that stays parked makes none. */
export function recordingFor(
  state: Checkpoint,
  { time, speed = MOVING }: Sample,
  driver: string | undefined,
  sequence: number,
): Tracked | undefined {
  const distanceOf = ({ span: [first, last] }: Tracked) => Math.max(0, first - time, time - last);
  const [nearest] = state.recordings
    .filter(isTracked)
    .filter((own) => distanceOf(own) === 0 || mayBeOneDriver(own.driver, driver))
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  const isNear = nearest && distanceOf(nearest) < LONG_STOP;
  if (isNear && (time <= nearest.span[1] || goesOnAt(nearest, time))) return nearest;
  if (speed < MOVING && (isNear || Math.abs(time - (state.parkedAt ?? 0)) < LONG_STOP)) {
    state.parkedAt = time;
    return undefined;
  }
  const trip = stampOf(new Date(1000 * time)) + TRACKED;
  return {
    trip,
    from: sequence,
    rows: 0,
    heardAt: 0,
    span: [time, time],
    tracking: { movedAt: time, waiting: [], judged: [] },
  };
}

const mayBeOneDriver = (first?: string, second?: string) => !first || !second || first === second;

const goesOnAt = ({ tracking, span }: Tracked, time: number) =>
  time - tracking.movedAt < LONG_STOP && time - span[0] < LONGEST_RECORDING;

/** Where a backlog has filled the gap between two recordings, the earlier takes in the later. Gives the one that is left. */
export function joinNeighbour(state: Checkpoint, recording: Tracked, judge: Judge): Tracked {
  const inOrder = state.recordings.filter(isTracked).sort((a, b) => a.span[0] - b.span[0]);
  const place = inOrder.indexOf(recording);
  for (const [earlier, later] of [
    [inOrder[place - 1], recording],
    [recording, inOrder[place + 1]],
  ]) {
    if (!earlier || !later || !mayBeOneDriver(earlier.driver, later.driver) || !goesOnAt(earlier, later.span[0]))
      continue;
    const { heardAt, to } = recording;
    const { movedAt, hasMoved } = later.tracking;
    Object.assign(earlier, {
      from: Math.min(earlier.from, later.from),
      to,
      heardAt,
      span: [earlier.span[0], later.span[1]],
    });
    Object.assign(earlier.tracking, { staleSince: heardAt }, hasMoved && { movedAt, hasMoved });
    earlier.driver ??= later.driver;
    state.recordings.splice(state.recordings.indexOf(later), 1);
    judge.events.push(["withdrawn", judge.vehicle, undefined, { trip: later.trip, isMerged: true }]);
    return earlier;
  }
  return recording;
}

export function hold(recording: Tracked, sample: Sample, heardAt: number): void {
  const { tracking, span } = recording;
  const { time, speed = MOVING } = sample;
  const { waiting, judged } = tracking;
  const place = waiting.findLastIndex((own) => own.sample.time <= time);
  if (judged.includes(time) || waiting[place]?.sample.time === time) return;
  recording.span = [Math.min(span[0], time), Math.max(span[1], time)];
  if (speed >= MOVING) tracking.movedAt = Math.max(tracking.movedAt, time);
  tracking.hasMoved ||= speed >= MOVING;
  if (recording.judging && time > (judged.at(-1) ?? 0)) waiting.splice(place + 1, 0, { sample, heardAt });
  else tracking.staleSince ??= heardAt;
}

/** Judges the reports that have waited long enough, and all before them. */
export function release(recording: Tracked, judge: Judge, now: number): Partial<Sighting> {
  const { waiting } = recording.tracking;
  const ripe = 1 + waiting.findLastIndex(({ heardAt }) => now - heardAt >= WAITING_MILLISECONDS);
  const samples = waiting.splice(0, Math.max(ripe, waiting.length - MOST_WAITING)).map(({ sample }) => sample);
  return samples.length > 0 ? judgeReports(recording, judge, samples) : {};
}

/** With all of its `reports`. If some had been missing, the alerts so far are withdrawn, and the recording is judged anew. */
export function judgeAnew(recording: Tracked, judge: Judge, reports: readonly Sample[]): Partial<Sighting> {
  recording.tracking.staleSince = undefined;
  if (reports.length <= recording.rows) return {};
  recording.edition = randomUUID();
  judge.events.push(["withdrawn", judge.vehicle, undefined, { trip: recording.trip }]);
  judge.restart(recording);
  recording.tracking.judged = [];
  return judgeReports(recording, judge, reports);
}

function judgeReports(recording: Tracked, judge: Judge, samples: readonly Sample[]): Partial<Sighting> {
  const { tracking } = recording;
  const judging = recording.judging as Judging;
  judging.speedCheck ??= new SpeedCheck();
  const { correction } = judging.speedCheck.hear(samples);
  if (recording.rows === 0) judging.correction = correction;
  if (correction !== judging.correction) {
    // The earlier speeds were in another unit. These reports are judged with them, so that the speed does not leap.
    tracking.staleSince ??= recording.heardAt;
    return { speed: undefined };
  }
  if (recording.rows === 0) recording.startedAt = 1000 * samples[0].time;
  const judged = [...tracking.judged, ...samples.slice(-REMEMBERED).map(({ time }) => time)].slice(-REMEMBERED);
  tracking.judged = judged;
  const interval = judged.length > 1 ? (judged[judged.length - 1] - judged[0]) / (judged.length - 1) : undefined;
  return { ...judge.step(recording, corrected(samples, correction)), interval };
}

import { BehaviorSubject, map, tap } from "rxjs";
import type { Alert, Assessment } from "../classify/assessment.js";
import { isAlert } from "../classify/assessment.js";
import { classifyAndRemark } from "../classify/coverage.js";
import { channelsIn } from "../classify/instant.js";
import { samplesOf } from "../classify/pipeline.js";
import { prepare } from "../classify/setup.js";
import type { Log } from "../drive/log.js";
import type { Position } from "../drive/track.js";
import { positionOf } from "../drive/track.js";
import { fuelOf } from "../model/model.js";
import type { MonitorSettings } from "../monitor/events.js";
import { summarise } from "../report/summarise.js";
import { PassRecorder } from "../roads/pass.js";
import { hasMoved, TripCutter } from "../trip/cutter.js";
import { alertKey } from "../trip/identity.js";
import type { TripSummary } from "../trip/summary.js";
import type { Trip } from "../trip/trip.js";
import { isAmong } from "./rows.js";
import type { Details, Rows } from "./store.js";

/** A position that is older than this many seconds does not tell where an alert was. */
export const OLDEST_FIX = 10;
/** A trip teaches the roads of its first hours: five, at a fix a second. */
const MOST_FIXES = 18_000;
/** A bit beside those of `channelsIn`. */
const POSITION = 2 ** 30;

export interface FoundTrip extends Pick<Details, "offset" | "alerts" | "channels"> {
  /** Whatever lies between two trips belongs to one of them, so that no row outlasts them all. */
  rows: Rows;
  trip: Trip;
  passing: PassRecorder;
  summary: TripSummary;
  settings: MonitorSettings;
}

export interface Judgement {
  trips: FoundTrip[];
  remarks: string[];
}

/** Judges a recording, by each of the `settings` from its row on. It has no samples for its `erased` rows. */
export async function judgeRecording(
  log: Log,
  settings: readonly { row: number; settings: MonitorSettings }[],
  erased: readonly Rows[] = [],
): Promise<Judgement> {
  const judgement: Judgement = { trips: [], remarks: [] };
  const inForce = new BehaviorSubject(settings[0].settings);
  const cutter = new TripCutter(log, fuelOf(inForce.value.model));
  const places = new Map<string, Position>();
  let fix: { position: Position; time: number } | undefined;
  let passing = new PassRecorder(MOST_FIXES);
  let start = { row: 0, offset: 0 };
  /** Rows after a gap that have no speed yet. If a trip then begins, they are its own. */
  let unjudged: typeof start | undefined;
  let [row, changes, channels] = [-1, 1, 0];

  const nextRow = () => {
    do row++;
    while (row > 0 && erased.length > 0 && isAmong(row, erased));
    while (settings[changes]?.row <= row) inForce.next(settings[changes++].settings);
  };
  const end = (trip: Trip, to: number) =>
    judgement.trips.push({
      rows: [start.row, to],
      offset: start.offset,
      channels,
      trip,
      passing,
      summary: summarise(trip, log, inForce.value.model),
      alerts: trip.alerts.map((alert) => ({ ...alert, ...places.get(alertKey(alert)) })),
      settings: inForce.value,
    });
  const hearAlert = (alert: Alert) => {
    cutter.addAlert(alert);
    if (alert.clearedAt === null && fix && alert.raisedAt - fix.time <= OLDEST_FIX)
      places.set(alertKey(alert), fix.position);
  };
  const hearSample = (assessment: Assessment) => {
    const { sample, motion } = assessment;
    const position = positionOf(sample);
    if (position) fix = { position, time: motion.time };
    const ended = cutter.add(assessment);
    if (ended) {
      const next = unjudged ?? { row, offset: motion.time };
      end(ended, next.row);
      [start, channels, passing] = [next, 0, new PassRecorder(MOST_FIXES)];
    }
    passing.add(sample, motion.time, motion.speed);
    channels |= channelsIn(sample) | (position ? POSITION : 0);
    if (motion.speed !== undefined) unjudged = undefined;
    else if (motion.order === "ahead" || (motion.afterGap && !unjudged)) unjudged = { row, offset: motion.time };
  };

  const remark = (text: string) => judgement.remarks.push(text);
  await samplesOf(log)
    .pipe(tap(nextRow), classifyAndRemark(inForce.pipe(map(prepare)), log.id, remark))
    .forEach((event) => {
      if (isAlert(event)) hearAlert(event);
      else hearSample(event);
    });
  const [last, before] = [cutter.latest(), judgement.trips.at(-1)];
  if (last === before?.trip) before.rows = [before.rows[0], row + 1];
  else if (hasMoved(last)) end(last, row + 1);
  return judgement;
}

import type { Alert, Assessment } from "../classify/assessment.js";
import type { Log } from "../drive/log.js";
import type { Position } from "../drive/track.js";
import { metresBetween, positionOf } from "../drive/track.js";
import type { Fuel } from "../model/fuel.js";
import { beginsTrip, LONG_STOP, LONGEST_BRIDGE, MOVING_SPEED, startBoundary, startOfTripWith } from "./boundary.js";
import { Fingerprint, noteAlert, tripId } from "./identity.js";
import { Resampler } from "./resampler.js";
import { engineActivity, type Trip, type TripSeries } from "./trip.js";

/** In m/s. A position that leaps further is wrong. */
const FASTEST_UNSEEN = 70;

/** Cuts what the monitor makes of a log into trips. It holds only the present one and the one before. */
export class TripCutter {
  private readonly boundary = startBoundary();
  private readonly resampler: Resampler;
  private fingerprint = new Fingerprint();
  private doubted: number | undefined;
  private alerts: Alert[] = [];
  private topSpeed = 0;
  private unseenKm = 0;
  /** The last position, and how many seconds the series lacked by then. */
  private fix: { position: Position; time: number; skipped: number } | undefined;
  /** The speed's refresh time, added up over the seconds of moving. */
  private refresh = { sum: 0, seconds: 0 };
  private previous: Trip | undefined;

  constructor(
    private readonly log: Pick<Log, "facts">,
    fuel: Fuel,
  ) {
    this.resampler = new Resampler(fuel);
  }

  /** Gives the trip that has just ended, if any. */
  add(assessment: Assessment): Trip | undefined {
    const { sample, motion } = assessment;
    const { from } = this.boundary;
    const ended = beginsTrip(this.boundary, motion) ? this.end(from, assessment.alerts) : undefined;
    this.resampler.add(assessment);
    if (sample.latitude !== undefined && motion.speed !== undefined)
      this.followPosition(positionOf(sample), motion.time);
    // The first row after a long gap is believed only at the next, and then belongs to the new trip.
    if (this.doubted !== undefined) this.fingerprint.add(this.doubted);
    this.doubted = motion.order === "ahead" ? sample.speed : undefined;
    if (sample.speed !== undefined && motion.order !== "ahead") this.fingerprint.add(sample.speed);
    if (motion.speed) {
      this.topSpeed = Math.max(this.topSpeed, motion.speed);
      this.refresh.sum += motion.refresh * motion.elapsed;
      this.refresh.seconds += motion.elapsed;
    }
    return ended;
  }

  addAlert(alert: Alert): void {
    if (startOfTripWith(alert, this.boundary) === this.boundary.from) noteAlert(this.alerts, alert);
  }

  /** The last trip so far. A log in which the car never moves still has one. */
  latest(): Trip {
    const trip = this.tripFrom(this.boundary.from);
    return hasMoved(trip) ? trip : (this.previous ?? trip);
  }

  /** As the crow flies, which is the least that the car can have driven. */
  private followPosition(position: Position | undefined, time: number): void {
    if (!position) return;
    const { fix } = this;
    const { skipped } = this.resampler;
    if (fix && skipped > fix.skipped) {
      const speed = metresBetween(fix.position, position) / (time - fix.time);
      if (speed > 0 && speed < FASTEST_UNSEEN) this.unseenKm += (speed * (skipped - fix.skipped)) / 1000;
    }
    this.fix = { position, time, skipped };
  }

  private tripFrom(from: number): Trip {
    const recording = this.log.facts?.recording;
    const series = withoutParking(this.resampler.series);
    const fingerprint = this.fingerprint.lasting(series.length);
    return {
      id: recording ? tripId(recording, from) : fingerprint,
      fingerprint,
      series,
      alerts: this.alerts,
      unseenKm: this.unseenKm,
      topSpeed: this.topSpeed,
      refresh: this.refresh.sum / (this.refresh.seconds || 1),
    };
  }

  /** `news` are the alerts of the next trip's first moment, which clears those that stood when the log broke off. */
  private end(from: number, news: readonly Alert[]): Trip | undefined {
    for (const alert of news) if (startOfTripWith(alert, this.boundary) === from) noteAlert(this.alerts, alert);
    const trip = this.tripFrom(from);
    this.resampler.restart();
    this.fingerprint = new Fingerprint();
    this.alerts = [];
    this.topSpeed = this.unseenKm = 0;
    this.fix = undefined;
    this.refresh = { sum: 0, seconds: 0 };
    if (!hasMoved(trip)) return undefined;
    this.previous = trip;
    return trip;
  }
}

const isMoving = (speed: number) => speed > MOVING_SPEED;
export const hasMoved = ({ series }: Trip) => series.column("speed").some(isMoving);

/** A long stop is no part of the trip, except while the engine is known to have run on. */
function withoutParking(series: TripSeries): TripSeries {
  const times = series.column("time");
  let end = series.column("speed").findLastIndex(isMoving) + 1;
  if (end === 0 || series.end + 1 - times[end - 1] < LONG_STOP) return series;
  const engine = engineActivity(series);
  for (let at = end; at < times.length; at++) {
    if (engine[at] === 0 || times[at] - times[at - 1] > LONGEST_BRIDGE) break;
    if (engine[at] > 0) end = at + 1;
  }
  return series.slice(0, end);
}

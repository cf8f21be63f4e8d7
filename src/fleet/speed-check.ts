// A tracker's protocol states the unit of its speed, but some apps send m/s, km/h or mph where it says knots.

import type { Sample } from "../drive/channels.js";
import { LONGEST_WATCHED_STEP } from "../drive/clock.js";
import { metresBetween, type Position, positionOf } from "../drive/track.js";
import { ENOUGH_STRETCHES, Witness } from "../ingest/lexicon/speed-unit.js";
import { factorOf } from "../ingest/lexicon/units.js";
import { LONG_STOP } from "../trip/boundary.js";

/** In km/h. A parked receiver wanders at less. */
export const MOVING = 3;

const kmhIn = (unit: string) => factorOf("speed", unit) as number;
const KNOT = kmhIn("knots");
/** The line between sparse fixes cuts corners, so they tell apart only these units, and to within this factor. */
const ROUGH = { units: ["knots", "m/s", "km/h"], factor: 1.33 };
/** The stated unit is overruled by no fewer stretches than this. */
const LEAST_STRETCHES = 3;
const MOST_STRETCHES = 3 * ENOUGH_STRETCHES;

/** What a trip's stated speeds are to be multiplied by, or null if they fit its positions in no unit. */
export type Correction = number | null;

/** Holds the speeds of one trip's reports against their positions. It takes them in order of time. */
export class SpeedCheck {
  correction: Correction = 1;
  private witness = new Witness();
  private fix: Position | undefined;
  private last: { time: number; speed: number } | undefined;
  /** The stated knots, times the seconds. */
  private covered = 0;
  private seconds = 0;
  private steps = 0;

  static restore(stored: unknown): SpeedCheck {
    return Object.assign(new SpeedCheck(), stored, { witness: Object.assign(new Witness(), Object(stored).witness) });
  }

  hear(reports: readonly Sample[]): this {
    const { witness } = this;
    for (const report of reports) {
      const { time, speed } = report;
      if (speed === undefined || witness.ratios.length >= MOST_STRETCHES) continue;
      const last = this.last ?? { time, speed };
      this.last = { time, speed };
      this.covered += (((speed + last.speed) / 2) * (time - last.time)) / KNOT;
      this.seconds += time - last.time;
      this.steps++;
      const fix = positionOf(report);
      if (!fix || !witness.add(time, this.covered, metresBetween(this.fix ?? fix, fix))) continue;
      this.fix = fix;
      const unit = this.unit();
      this.correction = unit === undefined ? null : kmhIn(unit) / KNOT;
    }
    return this;
  }

  private unit(): string | undefined {
    const { ratios } = this.witness;
    if (ratios.length >= ENOUGH_STRETCHES && this.seconds <= LONGEST_WATCHED_STEP * this.steps)
      return this.witness.unit;
    const fits = (unit: string) =>
      ratios.filter((ratio) => Math.abs(Math.log(ratio / kmhIn(unit))) <= Math.log(ROUGH.factor)).length;
    if (ratios.length < LEAST_STRETCHES) return fits("knots") === ratios.length ? "knots" : undefined;
    return ROUGH.units.find((unit) => fits(unit) > ratios.length / 2);
  }
}

/** A speed that is left out is then taken from the positions. */
export function corrected(reports: readonly Sample[], correction: Correction): Sample[] {
  return reports.map((report) => ({
    ...report,
    speed: correction === null || report.speed === undefined ? undefined : correction * report.speed,
  }));
}

/** For reports of any number of trips, each of which may come from another app. */
export function withCheckedSpeeds(reports: readonly Sample[]): Sample[] {
  const trips: Sample[][] = [];
  let movedAt = -Infinity;
  for (const report of reports) {
    const isMoving = (report.speed ?? MOVING) >= MOVING;
    if (trips.length === 0 || (isMoving && report.time - movedAt >= LONG_STOP)) trips.push([]);
    if (isMoving || movedAt === -Infinity) movedAt = report.time;
    trips[trips.length - 1].push(report);
  }
  return trips.flatMap((trip) => corrected(trip, new SpeedCheck().hear(trip).correction));
}

// Speeds are in m/s.

import type { Sample } from "./channels.js";
import type { Position } from "./track.js";
import { bearingOf, offsetBetween, positionOf } from "./track.js";
import { KMH_PER_MPS, roundTo } from "./units.js";

/** Fixes closer than this many seconds differ mostly by noise. */
const SHORTEST_SPAN = 0.9;
/** A receiver repeats its last fix, so the same place counts as standing only after this many seconds. */
const STANDING_SECONDS = 3;
/** Fixes that are further apart than this many seconds need no smoothing. */
const SMOOTHED_SPAN = 2.5;
/** A span this many times the usual one is a gap, such as a tunnel. The line across it is not the way that the car went. */
const GAP_SPANS = 3;
/** Below this speed, legs that together get less than this share of their length are the jitter of a parked receiver. */
const JITTER = { speed: 6, share: 0.7 };
/** A logged speed or heading that has been missing for this many seconds is taken from the positions. */
const MISSING_SECONDS = 5;
/** A fix that would take more m/s² than this is a reflection. They come up to this many in a row. */
const WILDEST_CHANGE = 12;
const MOST_REFLECTIONS = 3;
/** Below this speed the direction between two fixes is noise. */
const SLOWEST_HEADING = 2;
/** What an iPhone gives for a speed or a course that it does not know. */
const UNKNOWN = -1;

interface Leg {
  east: number;
  north: number;
  speed: number;
}

/** Takes the speed and the heading from the positions, where samples lack them. */
export class Course {
  private fix: Position | undefined;
  private fixAt = 0;
  /** The velocities between the latest fixes, oldest first. */
  private legs: Leg[] = [];
  private speed: number | undefined;
  private heading: number | undefined;
  private usualSpan: number | undefined;
  private reflections = 0;
  private speedAt = -Infinity;
  private headingAt = -Infinity;
  /** Whether it has given any. */
  hasGivenSpeed = false;
  hasGivenHeading = false;

  /** Fills the sample in. `time` is that of its fix, where that is known better. */
  complete(sample: Sample, time = sample.time): Sample {
    const fix = sample.latitude === undefined ? undefined : positionOf(sample);
    if (fix && sample.speed === UNKNOWN * KMH_PER_MPS) sample.speed = undefined;
    if (fix && sample.heading === UNKNOWN) sample.heading = undefined;
    if (sample.speed !== undefined) this.speedAt = time;
    if (sample.heading !== undefined) this.headingAt = time;
    if (!fix || !this.advance(fix, time)) return sample;

    if (Math.abs(time - this.speedAt) > MISSING_SECONDS && this.speed !== undefined) {
      sample.speed = roundTo(KMH_PER_MPS * this.speed, 2);
      this.hasGivenSpeed = true;
    }
    if (Math.abs(time - this.headingAt) > MISSING_SECONDS && this.heading !== undefined) {
      sample.heading = roundTo(this.heading, 1);
      this.hasGivenHeading = true;
    }
    return sample;
  }

  /** Tells whether the fix is news, and can be true. */
  private advance(fix: Position, time: number): boolean {
    const seconds = time - this.fixAt;
    if (!this.fix || seconds < 0) {
      [this.fix, this.fixAt, this.legs] = [fix, time, []];
      return false;
    }
    if (seconds < SHORTEST_SPAN) return false;
    const [east, north] = offsetBetween(this.fix, fix).map((metres) => metres / seconds);
    const leg = { east, north, speed: Math.hypot(east, north) };
    if (leg.speed === 0 && seconds < STANDING_SECONDS) return false;
    const last = this.legs.at(-1) ?? leg;
    const isWild = Math.hypot(east - last.east, north - last.north) > WILDEST_CHANGE * Math.sqrt(seconds);
    if (isWild && seconds <= SMOOTHED_SPAN * (1 + this.reflections) && this.reflections++ < MOST_REFLECTIONS)
      return false;

    const isSparse = seconds > SMOOTHED_SPAN * (1 + this.reflections);
    const { usualSpan = seconds } = this;
    if (isSparse && seconds > GAP_SPANS * usualSpan) [this.legs, this.speed, this.heading] = [[], undefined, undefined];
    else this.legs = isSparse ? [leg, leg, leg] : [...this.legs.slice(-2), leg];
    // One gap leaves it short enough to tell the next, and a logger that has slowed down is soon believed.
    this.usualSpan = Math.min(Math.max(seconds, 0.9 * usualSpan), 2 * usualSpan);
    [this.fix, this.fixAt, this.reflections] = [fix, time, 0];
    if (this.legs.length === 3) this.smooth(isSparse);
    return true;
  }

  /** The median of three legs drops one that is off, and keeps a stop as steep as it was. The heading is of all three. */
  private smooth(isSparse: boolean): void {
    const total = (part: keyof Leg) => this.legs.reduce((sum, leg) => sum + leg[part], 0);
    const [east, north] = [total("east"), total("north")];
    const [, median] = this.legs.map(({ speed }) => speed).sort((a, b) => a - b);
    const speed = median < JITTER.speed && Math.hypot(east, north) < JITTER.share * total("speed") ? 0 : median;
    this.speed = isSparse ? speed : (speed + (this.speed ?? speed)) / 2;
    if (speed >= SLOWEST_HEADING) this.heading = bearingOf(east, north);
  }
}

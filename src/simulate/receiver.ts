import { normal, type Random } from "../cluster/random.js";
import type { Sample } from "../drive/channels.js";
import { METRES_PER_DEGREE } from "../drive/track.js";
import { RADIANS_PER_DEGREE, roundTo } from "../drive/units.js";
import type { Vehicle } from "./vehicle.js";

export const GPS_CHANNELS = ["heading", "latitude", "longitude"] as const;

/** In the North Atlantic, so that a simulated drive meets no real road or trip. */
export const START = { latitude: 45, longitude: -35 };
/** The error of a fix, in metres, and the share of it that the next one keeps. */
const ERROR = { spread: 2, kept: 0.95 };

/** A GPS receiver, with a fix a second. */
export class Receiver {
  private east = 0;
  private north = 0;
  private errors = [0, 0];
  private dueAt = 0;

  constructor(private readonly random: Random) {}

  move({ speed, course }: Vehicle, seconds: number): void {
    this.east -= speed * Math.sin(course) * seconds;
    this.north += speed * Math.cos(course) * seconds;
  }

  addFix(sample: Sample, car: Vehicle): Sample {
    if (sample.time < this.dueAt) return sample;
    this.dueAt = Math.floor(sample.time) + 1;
    const fresh = ERROR.spread * Math.sqrt(1 - ERROR.kept ** 2);
    this.errors = this.errors.map((error) => ERROR.kept * error + fresh * normal(this.random));
    const latitude = START.latitude + (this.north + this.errors[0]) / METRES_PER_DEGREE;
    const longitude =
      START.longitude +
      (this.east + this.errors[1]) / METRES_PER_DEGREE / Math.cos(START.latitude * RADIANS_PER_DEGREE);
    return { ...sample, heading: headingOf(car), latitude: roundTo(latitude, 6), longitude: roundTo(longitude, 6) };
  }
}

export const headingOf = ({ course }: Vehicle) => roundTo((((-course / RADIANS_PER_DEGREE) % 360) + 360) % 360, 1);

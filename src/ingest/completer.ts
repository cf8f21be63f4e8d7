import type { Channel, Sample } from "../drive/channels.js";
import { CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import { Course } from "../drive/course.js";
import { MountedPhone } from "../drive/phone/mounted-phone.js";
import type { Vector } from "../drive/phone/vector.js";
import { dot, plus, size } from "../drive/phone/vector.js";
import { GRAVITY } from "../drive/units.js";
import type { Chooser, RawSample } from "./lexicon/chooser.js";
import { SPEED_SLOT } from "./lexicon/chooser.js";
import { GPS_SPEED, PLAIN_SPEED } from "./lexicon/names.js";
import { PowerSign } from "./power-sign.js";

/** A car that stands gives the same fix again and again, which counts as a new one after this many seconds. */
const REPEAT_SECONDS = 1.2;
/** Whether an acceleration holds gravity is told by its mean over this many readings. */
const READINGS_AVERAGED = 200;
const POWER_SLOT = CHANNEL_NAMES.indexOf("power");

const isEmpty = (row: Sample) =>
  !row.signals && CHANNEL_NAMES.every((name) => name === "time" || row[name] === undefined);

/** Adds what a log's rows only imply: a speed and a heading from positions, and the car's motion from a phone's axes. */
export class Completer {
  private readonly course = new Course();
  /** Whether a phone's axes have given any rate of turn, and any forward acceleration. */
  private hasSensedYaw = false;
  private hasSensedPush = false;
  private phone: MountedPhone | undefined;
  /** The latest of each axis, as the vectors may come in rows of their own. */
  private readonly axes: number[] = [];
  private readings = 0;
  private meanUpwards = 0;
  private fresh: Pick<Sample, "time" | "speed" | "latitude" | "longitude"> | undefined;
  private powerSign: PowerSign | undefined;
  private hasOwnYaw = false;
  private hasBegun = false;

  /** `chooser` is that of the log's speed. */
  constructor(private readonly chooser: Chooser) {}

  /** What a channel has been derived from, if it has. */
  sourceOf(channel: Channel): string | undefined {
    const { hasGivenSpeed, hasGivenHeading } = this.course;
    if ((channel === "speed" && hasGivenSpeed) || (channel === "heading" && hasGivenHeading)) return "the positions";
    if (channel === "yaw" && this.hasSensedYaw) return "the phone's gyroscope";
    return channel === "longitudinal" && this.hasSensedPush ? "the phone's accelerometer" : undefined;
  }

  /** Gives nothing for a row that held only axes, and has brought no news. `hasAxesOnly` says so, where that is known. */
  complete(row: RawSample, hasAxesOnly?: boolean): Sample | undefined {
    const { axes } = row;
    const isFirst = !this.hasBegun;
    this.hasBegun = true;
    this.course.complete(row);
    if (row.power !== undefined && !this.isPowerNative()) this.powerSign ??= new PowerSign();
    this.powerSign?.orient(row);
    if (!axes && !this.phone) return row;

    const { yaw, lateral, longitudinal } = row;
    this.hasOwnYaw ||= Boolean(yaw || lateral);
    const reading = axes && this.readingIn(axes);
    if (reading) this.phone ??= new MountedPhone();
    const sensed = reading && !this.hasOwnYaw ? this.phone?.sense(row.time, reading) : undefined;
    row.axes = undefined;
    // The first row counts even if it holds nothing of use, as times are told from it.
    const hasReadings = isFirst || !(hasAxesOnly ?? isEmpty(row));
    const sample = hasReadings ? this.withPhone(row) : sensed;
    this.hasSensedYaw ||= sample?.yaw !== undefined && yaw === undefined;
    this.hasSensedPush ||= sample?.longitudinal !== undefined && longitudinal === undefined;
    return sample;
  }

  private isPowerNative(): boolean {
    const { name, key = name } = this.chooser.chosen[POWER_SLOT]?.source ?? {};
    return key === CHANNELS.power.column;
  }

  private withPhone(row: Sample): Sample {
    if (!this.phone) return row;
    const { meaning = GPS_SPEED } = this.chooser.chosen[SPEED_SLOT]?.recognition ?? {};
    const isByGps = meaning === GPS_SPEED || (meaning === PLAIN_SPEED && this.chooser.hasPositions);
    const isRepeat = isByGps && this.isRepeat(row);
    return this.phone.hear(isRepeat ? { ...row, speed: undefined } : row, isByGps);
  }

  /** Loggers write the last fix on every row. */
  private isRepeat(row: Sample): boolean {
    const { fresh } = this;
    if (row.speed === undefined) return false;
    const isSame =
      fresh?.speed === row.speed &&
      fresh.latitude === row.latitude &&
      fresh.longitude === row.longitude &&
      ((row.speed > 0 && row.latitude !== undefined) || Math.abs(row.time - fresh.time) < REPEAT_SECONDS);
    if (!isSame) this.fresh = row;
    return isSame;
  }

  /** There is one for each reading of the gyroscope. */
  private readingIn(row: readonly number[]) {
    for (let place = 0; place < row.length; place++) if (Number.isFinite(row[place])) this.axes[place] = row[place];
    if (Number.isNaN(row[row.length - 1])) return undefined;
    const [acceleration, gravity, rotation] = [0, 3, 6].map((place) => this.vectorAt(place));
    if (!acceleration || !rotation) return undefined;
    // Apps call it acceleration both with gravity and without.
    const upwards = gravity ? dot(acceleration, gravity) / GRAVITY : size(acceleration);
    this.meanUpwards += (upwards - this.meanUpwards) / Math.min(++this.readings, READINGS_AVERAGED);
    const hasGravity = this.meanUpwards > (2 / 3) * GRAVITY;
    if (gravity) return { force: hasGravity ? acceleration : plus(acceleration, gravity), gravity, rotation };
    return hasGravity ? { force: acceleration, rotation } : undefined;
  }

  private vectorAt(place: number): Vector | undefined {
    const vector = [this.axes[place], this.axes[place + 1], this.axes[place + 2]] as const;
    return vector.every(Number.isFinite) ? vector : undefined;
  }
}

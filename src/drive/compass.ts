import { lateralFromYaw, TYRE_LIMIT } from "./car.js";
import { CHANNELS } from "./channels.js";
import { readInRange, type Sensor, startSensor } from "./sensor.js";
import { degreesLeft } from "./track.js";

/** Below this many km/h a GPS heading wanders. */
const SLOWEST_SPEED = 30;
/** Fixes closer than this many seconds differ mostly by noise. */
const SHORTEST_SPAN = 0.45;
/** A heading that outlasts this many of its usual refreshes means a straight road. */
const STRAIGHT_REFRESHES = 2;

/** The rate of turn, from GPS headings. It is late by a fix or two. */
export interface Compass {
  sensor: Sensor;
  fix: number;
  fixAt: number;
  /** The rate up to the last fix, in degrees a second to the left. */
  lastRate: number;
  /** The rate that the last two fixes agree on. */
  rate: number;
}

export function startCompass(): Compass {
  return { sensor: startSensor(), fix: 0, fixAt: 0, lastRate: 0, rate: 0 };
}

/** Lateral acceleration in m/s²; 0 where the headings prove no bend. */
export function readCompass(
  compass: Compass,
  time: number,
  reading: number | undefined,
  speed: number,
): number | undefined {
  const { sensor } = compass;
  const wasLive = sensor.live;
  const heading = readInRange(sensor, time, reading, CHANNELS.heading.range);
  if (heading === undefined) return undefined;

  const sinceFix = time - compass.fixAt;
  if (!wasLive || speed < SLOWEST_SPEED) {
    compass.lastRate = 0;
    takeFix(compass, time, heading, 0);
  } else if (sensor.changedAt === time && sinceFix >= SHORTEST_SPAN) {
    const turn = degreesLeft(compass.fix, heading);
    const rate = turn / Math.max(sinceFix, sensor.refresh);
    const possible = Math.abs(lateralFromYaw(speed, rate)) <= 1.5 * TYRE_LIMIT;
    takeFix(compass, time, heading, possible ? rate : 0);
  } else if (time - sensor.changedAt > STRAIGHT_REFRESHES * Math.max(sensor.refresh, SHORTEST_SPAN)) {
    compass.rate = 0;
  }
  // Apps log a heading of 0 throughout when there is no fix.
  return sensor.resolution > 0 ? lateralFromYaw(speed, compass.rate) : undefined;
}

/** One bad fix turns one way and then back, so only two turns the same way count, and then the gentler. */
function takeFix(compass: Compass, time: number, heading: number, rate: number): void {
  const gentler = Math.abs(rate) < Math.abs(compass.lastRate) ? rate : compass.lastRate;
  compass.rate = rate * compass.lastRate > 0 ? gentler : 0;
  compass.lastRate = rate;
  compass.fix = heading;
  compass.fixAt = time;
}

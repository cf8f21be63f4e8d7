import type { Sample } from "./channels.js";
import { KMH_PER_MPS, RADIANS_PER_DEGREE } from "./units.js";

export const METRES_PER_DEGREE = 111_195;
/** Fixes closer than this many seconds differ mostly by noise. */
const SHORTEST_SPAN = 0.9;
const SPEEDS_KEPT = 3;
/** The positions count as steady if their speeds differ by less than this share of a change that is claimed. */
const STEADY_SHARE = 0.35;

export interface Position {
  latitude: number;
  longitude: number;
}

/** The metres east and north from one place to another that is near it. */
export function offsetBetween(from: Position, to: Position): [east: number, north: number] {
  const eastwards = ((to.longitude - from.longitude + 540) % 360) - 180;
  return [
    METRES_PER_DEGREE * eastwards * Math.cos(to.latitude * RADIANS_PER_DEGREE),
    METRES_PER_DEGREE * (to.latitude - from.latitude),
  ];
}

export function metresBetween(from: Position, to: Position): number {
  return Math.hypot(...offsetBetween(from, to));
}

/** In metres from the Earth's centre, so that distances hold anywhere. */
export function pointOnEarth({ latitude, longitude }: Position): [number, number, number] {
  const [north, east] = [latitude * RADIANS_PER_DEGREE, longitude * RADIANS_PER_DEGREE];
  const radius = METRES_PER_DEGREE / RADIANS_PER_DEGREE;
  return [
    radius * Math.cos(north) * Math.cos(east),
    radius * Math.cos(north) * Math.sin(east),
    radius * Math.sin(north),
  ];
}

/** Clockwise from north, from 0 to 360. */
export function bearingOf(east: number, north: number): number {
  return (Math.atan2(east, north) / RADIANS_PER_DEGREE + 360) % 360;
}

/** How far it is to the left from one heading to another, the short way round. */
export function degreesLeft(from: number, to: number): number {
  return ((from - to + 900) % 360) - 180;
}

/** A receiver with no fix says 0, 0. */
export function positionOf({ latitude, longitude }: Sample): Position | undefined {
  if (latitude === undefined || longitude === undefined || (latitude === 0 && longitude === 0)) return undefined;
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : undefined;
}

/** The speeds in km/h between the latest fixes. They are rough, but a witness to the speedometer. */
export interface Track {
  fix: Position | undefined;
  fixAt: number;
  speeds: number[];
}

export function startTrack(): Track {
  return { fix: undefined, fixAt: 0, speeds: [] };
}

export function readTrack(track: Track, time: number, sample: Sample): void {
  const fix = positionOf(sample);
  if (!fix) return;
  if (track.fix) {
    const [metres, seconds] = [metresBetween(track.fix, fix), Math.abs(time - track.fixAt)];
    if (metres === 0 || seconds < SHORTEST_SPAN) return;
    track.speeds = [...track.speeds, (KMH_PER_MPS * metres) / seconds].slice(-SPEEDS_KEPT);
  }
  track.fix = fix;
  track.fixAt = time;
}

/** The speed of the positions, if they have gone steadily on since a time at which a change of speed is claimed. */
export function steadySpeed({ speeds, fixAt }: Track, since: number, change: number): number | undefined {
  if (speeds.length < SPEEDS_KEPT || fixAt < since + SHORTEST_SPAN / 2) return undefined;
  const [low, high] = [Math.min(...speeds), Math.max(...speeds)];
  return high - low < STEADY_SHARE * change ? (low + high) / 2 : undefined;
}

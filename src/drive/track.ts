import type { Sample } from "./channels.js";
import { KMH_PER_MPS, RADIANS_PER_DEGREE } from "./units.js";

const METRES_PER_DEGREE = 111_195;
/** Fixes closer than this many seconds differ mostly by noise. */
const SHORTEST_SPAN = 0.9;
const SPEEDS_KEPT = 3;
/** The positions count as steady if their speeds differ by less than this share of a change that is claimed. */
const STEADY_SHARE = 0.35;

export interface Position {
  latitude: number;
  longitude: number;
}

/** For places near each other. */
export function metresBetween(from: Position, to: Position): number {
  const eastwards = ((to.longitude - from.longitude + 540) % 360) - 180;
  return (
    METRES_PER_DEGREE * Math.hypot(to.latitude - from.latitude, eastwards * Math.cos(to.latitude * RADIANS_PER_DEGREE))
  );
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

export function readTrack(track: Track, time: number, { latitude, longitude }: Sample): void {
  if (latitude === undefined || longitude === undefined || !(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180))
    return;
  const fix = { latitude, longitude };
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

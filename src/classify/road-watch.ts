// What the known road says of a car's speed. Speeds are in km/h.

import type { Sample } from "../drive/channels.js";
import type { Limits, Verdict } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import { positionOf } from "../drive/track.js";
import { KMH_PER_MPS } from "../drive/units.js";
import type { Corner } from "../roads/ahead.js";
import { cornersAhead, likelyExit } from "../roads/ahead.js";
import type { Match } from "../roads/match.js";
import { advanceMatch, chanceThat, startMatch } from "../roads/match.js";
import type { Network } from "../roads/network.js";
import type { Roads } from "../roads/roads.js";
import type { BendAhead } from "./bend-ahead.js";
import { bendAmong, sightAt } from "./bend-ahead.js";

export interface RoadWatch {
  /** The id of the roads. */
  roads: string;
  /** One for each network. */
  matches: Match[];
  fixAt: number;
  /** Of the last fix, to tell a repeat of it. */
  place: number;
  heading: number | undefined;
  bend: BendAhead | undefined;
  /** In km/h, and since when it has been that. */
  speedLimit: number | undefined;
  limitSince: number;
}

export function startRoadWatch(): RoadWatch {
  return {
    roads: "",
    matches: [],
    fixAt: 0,
    place: 0,
    heading: undefined,
    bend: undefined,
    speedLimit: undefined,
    limitSince: 0,
  };
}

/** In seconds: fixes are followed at most this often, and what one showed holds for that long. */
const SHORTEST_STEP = 0.9;
const LONGEST_STEP = 3.5;
/** Below this many km/h a heading wanders, and below that no bend is warned of. */
const SLOWEST_HEADING = 10;
const SLOWEST_WARNED = 30;
/** How sure a match must be to warn of a bend, to claim a limit, and to go on claiming it past a junction. */
const SURE = { bend: 0.7, limit: 0.8, sameLimit: 0.5 };

/** Follows the car along the roads. */
export function watchRoad(state: RoadWatch, roads: Roads, sample: Sample, motion: Motion, limits: Limits): void {
  const { time, speed = 0 } = motion;
  state.heading = sample.heading ?? state.heading;
  const step = Math.abs(time - state.fixAt);
  if (step > LONGEST_STEP) state.bend = state.speedLimit = undefined;
  const position = sample.latitude === undefined || step < SHORTEST_STEP ? undefined : positionOf(sample);
  const place = position ? position.latitude + position.longitude : state.place;
  if (!position || (place === state.place && speed >= SLOWEST_HEADING)) return;

  if (state.roads !== roads.id || step > 2 * LONGEST_STEP) state.matches = roads.networks.map(startMatch);
  const isWarned = state.bend !== undefined;
  Object.assign(state, { roads: roads.id, fixAt: time, place, bend: undefined });
  const heading = speed >= SLOWEST_HEADING ? state.heading : undefined;
  const fix = {
    latitude: position.latitude,
    longitude: position.longitude,
    heading,
    travelled: (step * speed) / KMH_PER_MPS,
  };
  let isKnown = false;
  roads.networks.forEach((network, at) => {
    const match = state.matches[at];
    advanceMatch(match, network, fix);
    if (network === roads.map) noteLimit(state, limitAt(match, roads, state.speedLimit), time);
    // Learned roads come first, as they know how the bends are really driven.
    const corners = isKnown || speed < SLOWEST_WARNED ? undefined : roadAhead(network, match, speed);
    if (!corners) return;
    isKnown = true;
    state.bend = bendAmong(corners, motion, limits, isWarned);
  });
}

function limitAt(match: Match, roads: Roads, before: number | undefined): number | undefined {
  const limit = match.guesses.length > 0 ? roads.limitOn(match.guesses[0].edge) : undefined;
  const needed = limit === before ? SURE.sameLimit : SURE.limit;
  return limit && chanceThat(match, (edge) => roads.limitOn(edge) === limit) >= needed ? limit : undefined;
}

function noteLimit(state: RoadWatch, limit: number | undefined, time: number): void {
  if (limit !== state.speedLimit) state.limitSince = time;
  state.speedLimit = limit;
}

/** The corners ahead; undefined if it is not known which road the car is on. */
function roadAhead(network: Network, match: Match, speed: number): Corner[] | undefined {
  const [best] = match.guesses;
  if (!best) return undefined;
  const edges: number[] = [];
  const corners = cornersAhead(network, best, sightAt(speed), edges);
  const isOnTheWay = (edge: number) => edges.includes(edge) || likelyExit(network, edge) === best.edge;
  return chanceThat(match, isOnTheWay) >= SURE.bend ? corners : undefined;
}

export const mayWarn = ({ bend, speedLimit = Infinity }: RoadWatch, speed: number) =>
  bend !== undefined || speed > speedLimit;

/** A speedometer may be this far off, in km/h or as a share, and no driver is asked to be down to a limit at its sign. */
const TOLERANCE = { caution: { least: 5, share: 0.08 }, unsafe: { least: 20, share: 0.25 } };
const GRACE_SECONDS = 4;

export function verdictOnSpeed({ speedLimit, limitSince }: RoadWatch, speed: number, time: number): Verdict {
  if (speedLimit === undefined || Math.abs(time - limitSince) < GRACE_SECONDS) return "safe";
  const isOver = ({ least, share }: typeof TOLERANCE.caution) =>
    speed > speedLimit + Math.max(least, share * speedLimit);
  return isOver(TOLERANCE.unsafe) ? "unsafe" : isOver(TOLERANCE.caution) ? "caution" : "safe";
}

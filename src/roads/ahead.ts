// The road that lies ahead of a car. Distances are in metres.

import { degreesLeft } from "../drive/track.js";
import { RADIANS_PER_DEGREE } from "../drive/units.js";
import type { Guess } from "./match.js";
import type { Network } from "./network.js";
import { isReversed, stretchOf } from "./network.js";

/** A point at which the road changes direction. */
export interface Corner {
  /** From the car. */
  metres: number;
  /** In radians, to the left. */
  turn: number;
  /** Of the road around it, in 1/m and without a sign. */
  curvature: number;
  /** On learned roads, in km/h. */
  usualSpeed: number | undefined;
}

/** A learned road is followed through a fork if this share of the passes went that way. */
const LIKELY_SHARE = 0.8;
/** In degrees: a way that goes on, and one that turns off. */
const STRAIGHT_ON = 30;
const TURNING_OFF = 55;
const MOST_EDGES = 30;
/** A car rounds off the corners of a map, and a learned road has noise. Turns are spread over this far to either side. */
const SMOOTHING = { mapped: 33, learned: 15 };

/** The way that a car will very likely take from an edge's end, if there is one. */
export function likelyExit(network: Network, edge: number): number | undefined {
  const exits = network.exitsOf(edge);
  if (exits.length < 2) return exits[0];
  const { weights, names } = network.columns;
  const weightOf = (own: number) => weights[stretchOf(own)];
  if (network.isLearned) {
    const passes = exits.reduce((sum, exit) => sum + weightOf(exit), 0);
    return exits.find((exit) => weightOf(exit) >= LIKELY_SHARE * passes);
  }

  const heading = network.lastHeading(edge);
  const turnOf = (exit: number) => Math.abs(degreesLeft(heading, network.firstHeading(exit)));
  const greatest = Math.max(...exits.map(weightOf));
  const main = exits.filter((exit) => weightOf(exit) >= Math.min(greatest, weightOf(edge)));
  const straight = main.filter((exit) => turnOf(exit) < TURNING_OFF);
  if (straight.length === 1 && (main.length === 1 || turnOf(straight[0]) < STRAIGHT_ON)) return straight[0];
  // A road that turns off is followed only by its name or number, and not if the car can as well go straight on.
  if (exits.some((exit) => turnOf(exit) < STRAIGHT_ON && weightOf(exit) >= greatest - 2) && straight.length === 0)
    return undefined;
  const name = names[stretchOf(edge)];
  const same = main.filter((exit) => name !== 0 && names[stretchOf(exit)] === name);
  return same.length === 1 ? same[0] : undefined;
}

/** The corners from a guess on, as far as `reach` or the first fork at which the way is open. `edges` gets those on the way. */
export function cornersAhead(network: Network, guess: Guess, reach: number, edges: number[]): Corner[] {
  const width = SMOOTHING[network.isLearned ? "learned" : "mapped"];
  const corners = turnsAhead(network, guess, reach + width, edges);
  for (let at = 0; at < corners.length; at++) corners[at].curvature = curvatureAt(corners, at, width);
  return corners;
}

function turnsAhead(network: Network, guess: Guess, reach: number, edges: number[]): Corner[] {
  const corners: Corner[] = [];
  const { speeds } = network.columns;
  let [start, heading] = [-guess.along, network.firstHeading(guess.edge)];
  for (let edge: number | undefined = guess.edge; edge !== undefined && edges.push(edge) <= MOST_EDGES;) {
    const [first, last] = [network.firstPoint(stretchOf(edge)), network.lastPoint(stretchOf(edge))];
    const length = network.lengthOf(edge);
    for (let step = 0; step < last - first; step++) {
      const point = isReversed(edge) ? last - step : first + step;
      const metres = start + (isReversed(edge) ? length - network.alongs[point] : network.alongs[point]);
      if (metres > reach) return corners;
      const next = network.headingOn(edge, isReversed(edge) ? point - 1 : point);
      if (metres > -SMOOTHING.mapped)
        corners.push({
          metres,
          turn: degreesLeft(heading, next) * RADIANS_PER_DEGREE,
          curvature: 0,
          usualSpeed: network.isLearned ? speeds[point] : undefined,
        });
      heading = next;
    }
    start += length;
    edge = start > reach ? undefined : likelyExit(network, edge);
  }
  return corners;
}

/** The turns around a corner, under a triangle that is `width` to either side. */
function curvatureAt(corners: readonly Corner[], at: number, width: number): number {
  const { metres } = corners[at];
  let turn = corners[at].turn;
  for (let other = at - 1; other >= 0 && metres - corners[other].metres < width; other--)
    turn += corners[other].turn * (1 - (metres - corners[other].metres) / width);
  for (let other = at + 1; other < corners.length && corners[other].metres - metres < width; other++)
    turn += corners[other].turn * (1 - (corners[other].metres - metres) / width);
  // Between points that lie far apart, a map has left out a curve that is as long.
  const gap = Math.min(metres - (corners[at - 1]?.metres ?? metres), (corners[at + 1]?.metres ?? metres) - metres);
  return Math.abs(turn) / Math.max(width, gap);
}

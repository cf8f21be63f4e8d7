// Where on a network a car is. Distances are in metres, and a cost is a negative log-likelihood.

import type { Position } from "../drive/track.js";
import { degreesLeft } from "../drive/track.js";
import type { Network } from "./network.js";
import { isReversed, stretchOf } from "./network.js";

/** One place at which the car may be. */
export interface Guess {
  edge: number;
  /** From the edge's start. */
  along: number;
  cost: number;
}

/** The best few guesses, best first, and for how many fixes in a row the best has led on from an earlier one. */
export interface Match {
  guesses: Guess[];
  fixes: number;
}

export const startMatch = (): Match => ({ guesses: [], fixes: 0 });

export interface Fix extends Position {
  /** Unless the car is too slow to have one. */
  heading: number | undefined;
  /** Since the fix before, by the speed. */
  travelled: number;
}

/** The usual error of a position, with a road's width, and of a heading against a map's straight segments. */
const SPREAD = { position: 7, heading: 20, travel: 12 };
const REACH = 28;
const MOST_OFF_COURSE = 75;
/** The cost of getting onto a road to which no way leads, such as one on a bridge. */
const JUMP = 10;
/** Cars mostly stay on the greater road. */
const TURNING_OFF = 1.5;
const MOST_GUESSES = 5;
const MOST_HOPS = 5;
const MOST_COST = 12;
/** A match is believed after this many fixes. */
const LEAST_FIXES = 3;

/** One step of a hidden Markov model, in which only the best few states are kept. */
export function advanceMatch(match: Match, network: Network, fix: Fix): void {
  const guesses: (Guess & { hasJumped: boolean })[] = [];
  for (const stretch of network.near(fix, REACH)) {
    const { distance, along, point } = network.project(stretch, fix);
    if (distance > REACH) continue;
    for (let edge = 2 * stretch; edge < 2 * stretch + 2 - network.columns.isOneWay[stretch]; edge++) {
      const offCourse =
        fix.heading === undefined ? 0 : Math.abs(degreesLeft(network.headingOn(edge, point), fix.heading));
      if (offCourse > MOST_OFF_COURSE) continue;
      const own = isReversed(edge) ? network.lengthOf(edge) - along : along;
      const arrival = costOfArriving(match.guesses, network, edge, own, fix.travelled);
      const misfit = ((distance / SPREAD.position) ** 2 + (offCourse / SPREAD.heading) ** 2) / 2;
      guesses.push({ edge, along: own, cost: Math.min(arrival, JUMP) + misfit, hasJumped: arrival >= JUMP });
    }
  }
  const [best] = guesses.sort((a, b) => a.cost - b.cost);
  match.fixes = !best ? 0 : best.hasJumped ? 1 : Math.min(match.fixes + 1, LEAST_FIXES);
  match.guesses = guesses
    .slice(0, MOST_GUESSES)
    .map(({ edge, along, cost }) => ({ edge, along, cost: cost - best.cost }))
    .filter(({ cost }) => cost < MOST_COST);
}

function costOfArriving(
  before: readonly Guess[],
  network: Network,
  edge: number,
  along: number,
  travelled: number,
): number {
  let least = Infinity;
  const search = (from: number, covered: number, cost: number, hops: number) => {
    if (cost >= Math.min(least, JUMP)) return;
    if (from === edge) least = Math.min(least, cost + Math.abs(covered + along - travelled) / SPREAD.travel);
    const toEnd = covered + network.lengthOf(from);
    if (hops === MOST_HOPS || toEnd > travelled + REACH) return;
    const { weights } = network.columns;
    for (const exit of network.exitsOf(from))
      search(exit, toEnd, cost + (weights[stretchOf(exit)] < weights[stretchOf(from)] ? TURNING_OFF : 0), hops + 1);
  };
  for (const guess of before) search(guess.edge, -guess.along, guess.cost, 0);
  return least;
}

/** The chance that the car is on an edge of which something holds; 0 until the match is believed. */
export function chanceThat({ guesses, fixes }: Match, holds: (edge: number) => boolean): number {
  if (fixes < LEAST_FIXES) return 0;
  let [all, those] = [0, 0];
  for (const { edge, cost } of guesses) {
    const weight = Math.exp(-cost);
    all += weight;
    if (holds(edge)) those += weight;
  }
  return those / all;
}

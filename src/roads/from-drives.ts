// Distances are in metres, and headings in degrees.

import type { Position } from "../drive/track.js";
import { degreesLeft, METRES_PER_DEGREE, metresBetween, offsetBetween } from "../drive/track.js";
import { RADIANS_PER_DEGREE } from "../drive/units.js";
import { NetworkBuilder } from "./builder.js";
import type { Network } from "./network.js";
import { PER_DEGREE } from "./network.js";
import type { Pass, PassFix } from "./pass.js";

const SPACING = 10;
/** No car gets this far between two fixes of a run. */
const LONGEST_STEP = 400;
/** A pass joins a known road when it is this close to it, and stays on it while it is that close. */
const JOINING = { distance: 12, heading: 8 };
const STAYING = { distance: 25, heading: 45 };
const AGREEING = { distance: STAYING.distance, heading: JOINING.heading };
/** A pass that is more than this many degrees off a road is turning off it, and must not bend it. */
const POOLED_HEADING = 20;
/** A pass that differs from a road, and is off it within this many points, leaves it where it first differs. */
const LEAVING_POINTS = 6;
/** A pass's next point is looked for this many points on. */
const MOST_HOPS = 3;
const CELL_DEGREES = (2 * JOINING.distance) / METRES_PER_DEGREE;

interface Reading extends Position {
  heading: number;
  speed: number;
}

/** A point of a road in one direction, with the means of the passes by it. */
interface Spot extends Reading {
  number: number;
  passes: number;
  /** How often each next one was driven to. */
  exits: Map<Spot, number>;
  entries: number;
}

/** Learns roads from drives. Passes that go the same way along one road are pooled. */
export class RoadLearner {
  private readonly spots: Spot[] = [];
  private readonly cells = new Map<number, Spot[]>();

  add(pass: Pass): void {
    for (const run of pass) {
      let before: Spot | undefined;
      const readings = [...evenlySpaced(run)];
      for (const [at, reading] of readings.entries())
        before = reading && this.advance(before, reading, () => readings.slice(at + 1, at + LEAVING_POINTS));
    }
  }

  /** Undefined if there were no roads. */
  finish(): Network | undefined {
    const builder = new NetworkBuilder();
    const isJunction = ({ exits, entries }: Spot) => exits.size !== 1 || entries !== 1;
    for (const start of this.spots.filter(isJunction)) {
      for (const [next, weight] of start.exits) {
        const chain = [start, next];
        while (!isJunction(chain[chain.length - 1])) chain.push(...chain[chain.length - 1].exits.keys());
        const points = chain.map(({ latitude, longitude, speed }, at) => ({
          latitude: Math.round(PER_DEGREE * latitude),
          longitude: Math.round(PER_DEGREE * longitude),
          heading: Math.round(100 * halfway(chain[at].heading, (chain[at + 1] ?? chain[at]).heading)),
          speed: Math.round(speed),
        }));
        builder.add({
          points,
          from: start.number,
          to: chain[chain.length - 1].number,
          weight,
          name: 0,
          isOneWay: true,
          limits: [0, 0],
        });
      }
    }
    return builder.finish();
  }

  /** Gives the spot at which the pass now is. */
  private advance(before: Spot | undefined, reading: Reading, later: () => (Reading | undefined)[]): Spot {
    const path = before && wayOn(before, reading, MOST_HOPS);
    if (path && (fits(path[path.length - 1], reading, AGREEING) || staysOn(path[path.length - 1], later()))) {
      path.forEach((spot, at) => {
        if (at > 0) link(path[at - 1], spot);
      });
      if (path.length > 1) pool(path[path.length - 1], reading);
      return path[path.length - 1];
    }
    const spot = this.spotNear(reading, before) ?? this.newSpot(reading);
    if (before) link(before, spot);
    return spot;
  }

  private spotNear(reading: Reading, other: Spot | undefined): Spot | undefined {
    const around = [-0.5, 0.5].flatMap((north) =>
      [-0.5, 0.5].flatMap((east) => this.cells.get(cellOf(reading, north, east)) ?? []),
    );
    const fitting = around.filter(
      (spot) => spot !== other && fits(spot, reading, JOINING) && aheadOf(spot, reading) < SPACING / 2,
    );
    return fitting.sort((a, b) => metresBetween(a, reading) - metresBetween(b, reading))[0];
  }

  private newSpot(reading: Reading): Spot {
    const spot = { ...reading, number: this.spots.length, passes: 1, exits: new Map(), entries: 0 };
    const cell = cellOf(reading, 0, 0);
    this.spots.push(spot);
    this.cells.set(cell, [...(this.cells.get(cell) ?? []), spot]);
    return spot;
  }
}

function cellOf({ latitude, longitude }: Position, north: number, east: number): number {
  const row = Math.floor(latitude / CELL_DEGREES + north);
  const column = Math.floor((longitude * Math.cos(row * CELL_DEGREES * RADIANS_PER_DEGREE)) / CELL_DEGREES + east);
  return row * 2 ** 22 + column;
}

const halfway = (from: number, to: number, share = 0.5) => (from - share * degreesLeft(from, to) + 720) % 360;

function fits(spot: Spot, reading: Reading, within: typeof JOINING): boolean {
  return (
    Math.abs(degreesLeft(spot.heading, reading.heading)) <= within.heading &&
    metresBetween(spot, reading) <= within.distance
  );
}

/** How far a position is past a spot, along the road. */
function aheadOf(spot: Spot, position: Position): number {
  const [east, north] = offsetBetween(spot, position);
  return east * Math.sin(spot.heading * RADIANS_PER_DEGREE) + north * Math.cos(spot.heading * RADIANS_PER_DEGREE);
}

/** The known way from a spot to the one that a reading is beside, with both ends. */
function wayOn(from: Spot, reading: Reading, hops: number): Spot[] | undefined {
  const own = fits(from, reading, STAYING) && aheadOf(from, reading) <= 0.7 * SPACING ? [[from]] : [];
  const further = hops === 0 ? [] : [...from.exits.keys()].map((next) => wayOn(next, reading, hops - 1));
  const ways = [...own, ...further.flatMap((way) => (way ? [[from, ...way]] : []))];
  const distanceOf = (way: Spot[]) => metresBetween(way[way.length - 1], reading);
  return ways.sort((a, b) => distanceOf(a) - distanceOf(b))[0];
}

function staysOn(from: Spot, readings: readonly (Reading | undefined)[]): boolean {
  let spot: Spot | undefined = from;
  for (const reading of readings) spot = spot && reading ? wayOn(spot, reading, MOST_HOPS)?.at(-1) : spot;
  return spot !== undefined;
}

function link(from: Spot, to: Spot): void {
  if (!from.exits.has(to)) to.entries++;
  from.exits.set(to, (from.exits.get(to) ?? 0) + 1);
}

function pool(spot: Spot, reading: Reading): void {
  if (Math.abs(degreesLeft(spot.heading, reading.heading)) > POOLED_HEADING) return;
  const share = 1 / ++spot.passes;
  spot.latitude += share * (reading.latitude - spot.latitude);
  spot.longitude += share * (reading.longitude - spot.longitude);
  spot.heading = halfway(spot.heading, reading.heading, share);
  spot.speed += share * (reading.speed - spot.speed);
}

/** `undefined` marks a break. */
function* evenlySpaced(run: readonly PassFix[]): Generator<Reading | undefined> {
  const readings = run.map(([latitude, longitude, heading, speed]) => ({ latitude, longitude, heading, speed }));
  let next = 0;
  for (let at = 1; at < readings.length; at++) {
    const [from, to] = [readings[at - 1], readings[at]];
    const metres = metresBetween(from, to);
    if (metres > LONGEST_STEP || Math.abs(to.longitude - from.longitude) > 180) {
      yield undefined;
      continue;
    }
    for (; next < metres; next += SPACING) {
      const between = (field: keyof Reading) => from[field] + (next / metres) * (to[field] - from[field]);
      const heading = halfway(from.heading, to.heading, next / metres);
      yield { latitude: between("latitude"), longitude: between("longitude"), speed: between("speed"), heading };
    }
    next -= metres;
  }
}

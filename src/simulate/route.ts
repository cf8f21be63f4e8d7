import { between, type Random } from "../cluster/random.js";
import { KMH_PER_MPS } from "../drive/units.js";

const ROAD_KINDS = ["town", "country", "motorway", "traffic", "parking"] as const;
export type RoadKind = (typeof ROAD_KINDS)[number];
export const ROUTE_KINDS = ["mixed", ...ROAD_KINDS] as const;
export type RouteKind = (typeof ROUTE_KINDS)[number];

/** A piece of road, in metres and m/s. */
export interface Stretch {
  start: number;
  length: number;
  /** The speed that signs or traffic allow. */
  pace: number;
  /** In 1/m, positive to the left. */
  curvature: number;
  /** Seconds to wait at its end, or 0. */
  stop: number;
}

type Range = readonly [number, number];

interface RoadPlan {
  /** In km/h. */
  paces: readonly number[];
  straight: Range;
  radius: Range;
  /** In radians. */
  turn: Range;
  stopChance: number;
  wait: Range;
}

const PLANS: Record<RoadKind, RoadPlan> = {
  town: {
    paces: [30, 40, 50, 50, 52],
    straight: [90, 420],
    radius: [11, 140],
    turn: [0.4, 1.6],
    stopChance: 0.3,
    wait: [5, 40],
  },
  country: {
    paces: [68, 70, 78, 80, 85],
    straight: [150, 700],
    radius: [130, 700],
    turn: [0.2, 0.9],
    stopChance: 0.02,
    wait: [3, 10],
  },
  motorway: {
    paces: [100, 110, 120, 125, 130, 145],
    straight: [400, 1600],
    radius: [900, 3500],
    turn: [0.1, 0.4],
    stopChance: 0,
    wait: [0, 0],
  },
  traffic: {
    paces: [8, 12, 15, 20, 32],
    straight: [15, 70],
    radius: [600, 2000],
    turn: [0.01, 0.04],
    stopChance: 0.35,
    wait: [2, 14],
  },
  parking: { paces: [5, 8, 12], straight: [6, 25], radius: [4.5, 9], turn: [0.7, 1.6], stopChance: 0.25, wait: [2, 8] },
};

/** A mixed route goes round these roads, each for this many metres. */
const MIXED: readonly (readonly [RoadKind, number])[] = [
  ["parking", 50],
  ["town", 1800],
  ["country", 3000],
  ["motorway", 7000],
  ["traffic", 400],
  ["motorway", 2500],
  ["country", 1500],
  ["town", 1200],
];

/** An endless road: straights and bends in turn. It depends on nothing but its random numbers. */
export function* layRoute(kind: RouteKind, random: Random): Generator<Stretch, never> {
  let start = 0;
  for (let leg = 0; ; leg++) {
    const [road, length] = kind === "mixed" ? MIXED[leg % MIXED.length] : ([kind, Infinity] as const);
    const plan = PLANS[road];
    for (const end = start + length; start < end;) {
      const pace = plan.paces[Math.floor(random() * plan.paces.length)] / KMH_PER_MPS;
      const stop = random() < plan.stopChance ? between(random, ...plan.wait) : 0;
      const straight = { start, length: between(random, ...plan.straight), pace, curvature: 0, stop };
      // Tight and wide bends are equally common on a log scale.
      const radius = Math.exp(between(random, Math.log(plan.radius[0]), Math.log(plan.radius[1])));
      const curvature = (random() < 0.5 ? -1 : 1) / radius;
      const bend = {
        start: start + straight.length,
        length: radius * between(random, ...plan.turn),
        pace,
        curvature,
        stop: 0,
      };
      yield straight;
      yield bend;
      start = bend.start + bend.length;
    }
  }
}

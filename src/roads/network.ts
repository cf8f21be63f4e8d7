import Flatbush from "flatbush";
import type { Position } from "../drive/track.js";
import { bearingOf, METRES_PER_DEGREE, offsetBetween } from "../drive/track.js";
import { RADIANS_PER_DEGREE } from "../drive/units.js";

/** Positions are stored as whole numbers of this many to a degree, which is about 10 cm. */
export const PER_DEGREE = 1e6;
/** A longer road is cut into stretches, so that finding a place on one is quick. */
export const MOST_POINTS = 24;
/** Speed limits are stored as whole numbers of this many to a km/h. */
export const PER_KMH = 10;

/** The columns of a network, as a file holds them. A stretch runs through some points, from one junction to another. */
export const COLUMNS = {
  /** By point. */
  latitudes: Int32Array,
  longitudes: Int32Array,
  /** By point, and only of learned roads: the heading on to the next in hundredths of a degree, and the usual km/h. */
  headings: Uint16Array,
  speeds: Uint16Array,
  /** By stretch: where its points end, and its two junctions. */
  ends: Uint32Array,
  fromJunctions: Uint32Array,
  toJunctions: Uint32Array,
  /** Of a mapped road its class, which is higher for a greater road. Of a learned one, how often it was driven. */
  weights: Uint16Array,
  /** Stretches with the same number or name share one of these; 0 for none. */
  names: Uint32Array,
  isOneWay: Uint8Array,
  /** By edge; 0 where none is known. */
  limits: Uint16Array,
};
export type Columns = { [Name in keyof typeof COLUMNS]: InstanceType<(typeof COLUMNS)[Name]> };

/** An edge is a stretch in one direction: twice its number, and one more against the order of its points. */
export const stretchOf = (edge: number) => edge >> 1;
export const isReversed = (edge: number) => (edge & 1) === 1;

/** Where a position lies beside a stretch, in metres and in the order of its points. */
export interface Projection {
  distance: number;
  along: number;
  /** The first point of the nearest segment. */
  point: number;
}

/** Roads from a map or from drives, with what is needed to find and follow them. */
export class Network {
  readonly isLearned: boolean;
  /** By point: the metres from its stretch's start, and the heading on to the next. */
  readonly alongs: Float32Array;
  readonly bearings: Float32Array;
  private readonly index: Flatbush;
  /** The edges that leave each junction, as linked lists. */
  private readonly firstExits: Int32Array;
  private readonly nextExits: Int32Array;

  constructor(readonly columns: Columns) {
    const { latitudes, ends, fromJunctions, toJunctions, isOneWay, headings } = columns;
    this.isLearned = headings.length > 0;
    this.alongs = new Float32Array(latitudes.length);
    this.bearings = new Float32Array(latitudes.length);
    this.index = new Flatbush(ends.length, 8, Int32Array);
    this.firstExits = new Int32Array(2 * ends.length).fill(-1);
    this.nextExits = new Int32Array(2 * ends.length);
    for (let stretch = 0; stretch < ends.length; stretch++) {
      this.measure(stretch);
      this.link(fromJunctions[stretch], 2 * stretch);
      if (!isOneWay[stretch]) this.link(toJunctions[stretch], 2 * stretch + 1);
    }
    this.index.finish();
  }

  firstPoint(stretch: number): number {
    return stretch === 0 ? 0 : this.columns.ends[stretch - 1];
  }

  lastPoint(stretch: number): number {
    return this.columns.ends[stretch] - 1;
  }

  positionAt(point: number): Position {
    return {
      latitude: this.columns.latitudes[point] / PER_DEGREE,
      longitude: this.columns.longitudes[point] / PER_DEGREE,
    };
  }

  lengthOf(edge: number): number {
    return this.alongs[this.lastPoint(stretchOf(edge))];
  }

  /** The heading on an edge's segment that begins, in the order of the points, at `point`. */
  headingOn(edge: number, point: number): number {
    return isReversed(edge) ? (this.bearings[point] + 180) % 360 : this.bearings[point];
  }

  firstHeading(edge: number): number {
    return this.headingOn(
      edge,
      isReversed(edge) ? this.lastPoint(stretchOf(edge)) - 1 : this.firstPoint(stretchOf(edge)),
    );
  }

  lastHeading(edge: number): number {
    return (this.firstHeading(edge ^ 1) + 180) % 360;
  }

  /** The ways on from an edge's end, other than straight back. */
  exitsOf(edge: number): number[] {
    const junction = this.columns[isReversed(edge) ? "fromJunctions" : "toJunctions"][stretchOf(edge)];
    const exits: number[] = [];
    for (let exit = this.firstExits[junction]; exit >= 0; exit = this.nextExits[exit])
      if (exit !== (edge ^ 1)) exits.push(exit);
    return exits;
  }

  /** The stretches that may come within some metres of a position. */
  near({ latitude, longitude }: Position, metres: number): number[] {
    const northwards = (PER_DEGREE * metres) / METRES_PER_DEGREE;
    const eastwards = northwards / Math.cos(latitude * RADIANS_PER_DEGREE);
    const [x, y] = [PER_DEGREE * longitude, PER_DEGREE * latitude];
    return this.index.search(x - eastwards, y - northwards, x + eastwards, y + northwards);
  }

  project(stretch: number, { latitude, longitude }: Position): Projection {
    const { latitudes, longitudes } = this.columns;
    const northScale = METRES_PER_DEGREE / PER_DEGREE;
    const eastScale = northScale * Math.cos(latitude * RADIANS_PER_DEGREE);
    const [x, y] = [PER_DEGREE * longitude, PER_DEGREE * latitude];
    const nearest = { distance: Infinity, along: 0, point: 0 };
    for (let point = this.firstPoint(stretch), last = this.lastPoint(stretch); point < last; point++) {
      const east = (x - longitudes[point]) * eastScale;
      const north = (y - latitudes[point]) * northScale;
      const runEast = (longitudes[point + 1] - longitudes[point]) * eastScale;
      const runNorth = (latitudes[point + 1] - latitudes[point]) * northScale;
      const share = Math.max(0, Math.min(1, (east * runEast + north * runNorth) / (runEast ** 2 + runNorth ** 2 || 1)));
      const squared = (east - share * runEast) ** 2 + (north - share * runNorth) ** 2;
      if (squared >= nearest.distance) continue;
      nearest.distance = squared;
      nearest.point = point;
      nearest.along = this.alongs[point] + share * (this.alongs[point + 1] - this.alongs[point]);
    }
    nearest.distance = Math.sqrt(nearest.distance);
    return nearest;
  }

  private measure(stretch: number): void {
    const { latitudes, longitudes, headings } = this.columns;
    const [first, last] = [this.firstPoint(stretch), this.lastPoint(stretch)];
    let [west, south, east, north] = [longitudes[last], latitudes[last], longitudes[last], latitudes[last]];
    for (let point = first; point < last; point++) {
      const offset = offsetBetween(this.positionAt(point), this.positionAt(point + 1));
      this.alongs[point + 1] = this.alongs[point] + Math.sqrt(offset[0] ** 2 + offset[1] ** 2);
      this.bearings[point] = this.isLearned ? headings[point] / 100 : bearingOf(offset[0], offset[1]);
      west = Math.min(west, longitudes[point]);
      east = Math.max(east, longitudes[point]);
      south = Math.min(south, latitudes[point]);
      north = Math.max(north, latitudes[point]);
    }
    this.index.add(west, south, east, north);
  }

  private link(junction: number, edge: number): void {
    this.nextExits[edge] = this.firstExits[junction];
    this.firstExits[junction] = edge;
  }
}

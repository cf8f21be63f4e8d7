import type { Columns } from "./network.js";
import { COLUMNS, MOST_POINTS, Network } from "./network.js";

export interface RoadPoint {
  latitude: number;
  longitude: number;
  heading?: number;
  speed?: number;
}

/** A road from one junction to the next, in the units of the columns. Junctions are told by any whole numbers. */
export interface Road {
  points: readonly RoadPoint[];
  from: number;
  to: number;
  weight: number;
  name: number;
  isOneWay: boolean;
  limits: readonly [forwards: number, backwards: number];
}

/** Gathers roads into a network's columns. */
export class NetworkBuilder {
  private readonly lists = Object.fromEntries(Object.keys(COLUMNS).map((name) => [name, [] as number[]])) as Record<
    keyof Columns,
    number[]
  >;
  private readonly junctions = new Map<number, number>();
  private junctionCount = 0;

  add({ points, from, to, weight, name, isOneWay, limits }: Road): void {
    const { lists } = this;
    for (let first = 0; first < points.length - 1; first += MOST_POINTS - 1) {
      const part = points.slice(first, first + MOST_POINTS);
      for (const { latitude, longitude, heading, speed = 0 } of part) {
        lists.latitudes.push(latitude);
        lists.longitudes.push(longitude);
        if (heading === undefined) continue;
        lists.headings.push(heading);
        lists.speeds.push(speed);
      }
      lists.ends.push(lists.latitudes.length);
      lists.fromJunctions.push(first === 0 ? this.numberOf(from) : this.junctionCount - 1);
      lists.toJunctions.push(first + part.length === points.length ? this.numberOf(to) : this.junctionCount++);
      lists.weights.push(Math.min(weight, 2 ** 16 - 1));
      lists.names.push(name);
      lists.isOneWay.push(Number(isOneWay));
      lists.limits.push(...limits);
    }
  }

  /** Undefined if there were no roads. */
  finish(): Network | undefined {
    const columns = Object.entries(COLUMNS).map(([name, Type]) => [name, new Type(this.lists[name as keyof Columns])]);
    return this.lists.ends.length > 0 ? new Network(Object.fromEntries(columns)) : undefined;
  }

  private numberOf(junction: number): number {
    if (!this.junctions.has(junction)) this.junctions.set(junction, this.junctionCount++);
    return this.junctions.get(junction) as number;
  }
}

import { InputError } from "../drive/input-error.js";
import type { Road, RoadPoint } from "./builder.js";
import { NetworkBuilder } from "./builder.js";
import type { Network } from "./network.js";
import { PER_DEGREE, PER_KMH } from "./network.js";
import type { Tags } from "./speed-limits.js";
import { limitOf } from "./speed-limits.js";

const MOST_NODES = 50_000_000;
/** The roads that cars drive on, by their class. A slip road counts for less than any road that it leaves. */
const CLASSES = new Map(
  Object.entries({
    motorway: 9,
    trunk: 8,
    primary: 7,
    secondary: 6,
    tertiary: 5,
    motorway_link: 4,
    trunk_link: 4,
    primary_link: 4,
    secondary_link: 4,
    tertiary_link: 4,
    unclassified: 3,
    residential: 3,
    road: 3,
    raceway: 3,
    living_street: 2,
    service: 1,
  }),
);

type Way = Omit<Road, "points" | "from" | "to"> & { nodes: number[] };

/** Makes a network of OpenStreetMap's nodes and ways, which may come in any order and from several extracts. */
export class MapReader {
  private count = 0;
  private ids = new Float64Array(2 ** 16);
  /** Latitudes and longitudes, in turn. */
  private places = new Int32Array(2 * this.ids.length);
  private readonly ways = new Map<number, Way>();
  private readonly names = new Map<string, number>();

  node(id: number, latitude: number, longitude: number): void {
    if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)) return;
    if (this.count === this.ids.length) this.grow();
    this.ids[this.count] = id;
    this.places[2 * this.count] = Math.round(PER_DEGREE * latitude);
    this.places[2 * this.count++ + 1] = Math.round(PER_DEGREE * longitude);
  }

  way(id: number, nodes: number[], tags: Tags): void {
    const weight = CLASSES.get(tags.highway ?? "");
    // Where extracts overlap, one may have cut a way short.
    if (weight === undefined || tags.area === "yes" || nodes.length <= (this.ways.get(id)?.nodes.length ?? 1)) return;
    const isRound = tags.junction === "roundabout" || tags.junction === "circular";
    const { oneway = tags.highway === "motorway" || isRound ? "yes" : "no" } = tags;
    const [forwards, backwards] = (["forward", "backward"] as const).map((way) =>
      Math.round(PER_KMH * (limitOf(tags, way) ?? 0)),
    );
    const isAgainst = oneway === "-1";
    this.ways.set(id, {
      nodes: isAgainst ? nodes.toReversed() : nodes,
      weight,
      name: this.numberOf(tags.ref ?? tags.name),
      isOneWay: isAgainst || ["yes", "true", "1"].includes(oneway),
      limits: isAgainst ? [backwards, forwards] : [forwards, backwards],
    });
  }

  /** Undefined if there were no roads. */
  finish(): Network | undefined {
    const ways = [...this.ways.values()];
    const indexOf = this.lookUp();
    // A node that two ways share, or one way twice, is a junction.
    const uses = new Uint8Array(this.count);
    for (const { nodes } of ways) {
      for (let at = 0; at < nodes.length; at++) {
        nodes[at] = indexOf(nodes[at]);
        if (uses[nodes[at]] < 2) uses[nodes[at]]++;
      }
    }
    const builder = new NetworkBuilder();
    for (const way of ways) this.cut(way, uses, builder);
    return builder.finish();
  }

  /** At each junction, and where an extract lacks a node. */
  private cut({ nodes, ...way }: Way, uses: Uint8Array, builder: NetworkBuilder): void {
    let [points, from]: [RoadPoint[], number] = [[], -1];
    nodes.forEach((node, at) => {
      if (node < 0) return;
      const point = { latitude: this.places[2 * node], longitude: this.places[2 * node + 1] };
      const last = points.at(-1);
      if (!last) from = node;
      if (last?.latitude !== point.latitude || last.longitude !== point.longitude) points.push(point);
      const isEnd = !(nodes[at + 1] >= 0);
      if (!isEnd && (uses[node] < 2 || points.length < 2)) return;
      builder.add({ ...way, points, from, to: node });
      [points, from] = [isEnd ? [] : [point], node];
    });
  }

  /** Gives a node's place in the lists by its id, or -1. */
  private lookUp(): (id: number) => number {
    const ids = this.ids.subarray(0, this.count);
    const isSorted = ids.every((id, at) => at === 0 || ids[at - 1] <= id);
    const order = isSorted ? undefined : Uint32Array.from(ids.keys()).sort((a, b) => ids[a] - ids[b]);
    const indexAt = (place: number) => (order ? order[place] : place);
    return (id) => {
      let low = 0;
      for (let high = ids.length - 1; low < high;) {
        const middle = (low + high) >> 1;
        if (ids[indexAt(middle)] < id) low = middle + 1;
        else high = middle;
      }
      return ids[indexAt(low)] === id ? indexAt(low) : -1;
    };
  }

  private numberOf(name: string | undefined): number {
    if (name === undefined) return 0;
    if (!this.names.has(name)) this.names.set(name, this.names.size + 1);
    return this.names.get(name) as number;
  }

  private grow(): void {
    if (this.count >= MOST_NODES)
      throw new InputError(`the extracts may have ${MOST_NODES / 1e6} million nodes in all. Take a smaller region`);
    const size = Math.min(2 * this.count, MOST_NODES);
    const [ids, places] = [new Float64Array(size), new Int32Array(2 * size)];
    ids.set(this.ids);
    places.set(this.places);
    [this.ids, this.places] = [ids, places];
  }
}

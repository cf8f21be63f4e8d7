// Small maps, and drives along them. Places are metres east and north.
import { prepare } from "../../src/classify/setup.js";
import { startTrip } from "../../src/classify/state.js";
import { step } from "../../src/classify/step.js";
import { MapReader } from "../../src/roads/from-map.js";
import { Roads } from "../../src/roads/roads.js";
import { noiseOf } from "../support/drives.js";

export const positionAt = ([east, north]) => ({ latitude: 48 + north / 111_195, longitude: 11 + east / 74_404 });

/** North for 600 m, a quarter circle of 45 m to the right, and east. */
export const BEND = [
  [0, 0],
  ...Array.from({ length: 9 }, (_, at) => [
    45 - 45 * Math.cos((at * Math.PI) / 16),
    600 + 45 * Math.sin((at * Math.PI) / 16),
  ]),
  [400, 645],
];
export const STRAIGHT = [
  [0, 0],
  [0, 600],
  [0, 1200],
];

/** Each way is its places and its tags. Ways meet where they have the same place. */
function numbered(ways) {
  const places = [...new Set(ways.flatMap(([own]) => own.map(String)))];
  return {
    nodes: places.map((place) => positionAt(place.split(",").map(Number))),
    ways: ways.map(([own, tags]) => [own.map((place) => places.indexOf(`${place}`)), { highway: "primary", ...tags }]),
  };
}

export function roadsOf(...all) {
  const [{ nodes, ways }, map] = [numbered(all), new MapReader()];
  for (const [id, { latitude, longitude }] of nodes.entries()) map.node(id, latitude, longitude);
  for (const [id, [own, tags]] of ways.entries()) map.way(id, own, tags);
  return new Roads([map.finish()]);
}

export function osmOf(...all) {
  const { nodes, ways } = numbered(all);
  const inside = ([own, tags]) =>
    [...own.map((id) => `<nd ref="${id}"/>`), ...Object.entries(tags).map(([k, v]) => `<tag k="${k}" v="${v}"/>`)].join(
      "",
    );
  return [
    '<?xml version="1.0"?><osm version="0.6">',
    ...nodes.map(({ latitude, longitude }, id) => `<node id="${id}" lat="${latitude}" lon="${longitude}"/>`),
    ...ways.map((way, id) => `<way id="${id}">${inside(way)}</way>`),
    "</osm>",
  ].join("\n");
}

/** A fix a second. `speedAt` gives the km/h by the metres driven. */
export function driveAlong(places, speedAt, seed = 1) {
  const [noise, samples] = [noiseOf(seed), []];
  let [driven, start] = [0, 0];
  for (let at = 1; at < places.length; at++) {
    const [east, north] = places[at].map((end, axis) => end - places[at - 1][axis]);
    const length = Math.hypot(east, north);
    for (; driven < start + length; driven += speedAt(driven) / 3.6) {
      const place = places[at - 1].map(
        (from, axis) => from + ((driven - start) / length) * [east, north][axis] + noise(2),
      );
      const heading = ((Math.atan2(east, north) * 180) / Math.PI + 360 + noise(0.5)) % 360;
      samples.push({ time: samples.length, speed: speedAt(driven) + noise(0.1), heading, ...positionAt(place) });
    }
    start += length;
  }
  return samples;
}

/** Slows by 1.3 m/s², to take the bend at 36 km/h. */
export const careful = (metres) => 3.6 * Math.min(20, Math.sqrt(100 + 2.6 * Math.max(0, 600 - metres)));
export const careless = () => 72;

export function judged(samples, roads, between = (state) => state) {
  const setup = prepare({ roads });
  let state = startTrip();
  const assessments = samples.map((sample) => {
    state = between(state);
    return step(state, sample, setup);
  });
  const raised = assessments.flatMap(({ alerts }) => alerts).filter(({ clearedAt }) => clearedAt === null);
  return {
    limits: assessments.map(({ speedLimit }) => speedLimit),
    bends: raised.filter(({ kind }) => kind === "bend-ahead"),
    speeding: raised.filter(({ kind }) => kind === "speeding"),
  };
}

// A roads file: a line of JSON that gives the length of each column of each network, and then the columns' bytes.

import { InputError } from "../drive/input-error.js";
import type { Columns } from "./network.js";
import { COLUMNS, MOST_POINTS, Network, PER_DEGREE } from "./network.js";

export const ROADS_FORMAT = "modewatch-roads";
const VERSION = 1;
export const LARGEST_ROADS_MB = 500;
const LONGEST_HEADER = 2000;
const NAMES = Object.keys(COLUMNS) as (keyof Columns)[];
const MAP_CREDIT = "© OpenStreetMap contributors, ODbL";

export function encodeRoads(networks: readonly Network[]): Uint8Array[] {
  const credit = networks.every(({ isLearned }) => isLearned) ? undefined : MAP_CREDIT;
  const lengths = networks.map(({ columns }) => NAMES.map((name) => columns[name].length));
  const header = `${JSON.stringify({ format: ROADS_FORMAT, version: VERSION, credit, lengths })}\n`;
  const bytes = networks.flatMap(({ columns }) => NAMES.map((name) => new Uint8Array(columns[name].buffer)));
  return [new TextEncoder().encode(header), ...bytes];
}

/** `source` names the file in errors. */
export function decodeRoads(bytes: Uint8Array, source: string): Network[] {
  const [line] = new TextDecoder().decode(bytes.subarray(0, LONGEST_HEADER)).split("\n");
  if (!line.startsWith(`{"format":"${ROADS_FORMAT}"`))
    throw new InputError(`${source}: this is no roads file. Make one with "modewatch roads"`);
  const version = Number(/"version":(\d+)/.exec(line)?.[1]);
  if (version > VERSION) throw new InputError(`${source}: its format version, ${version}, needs a newer modewatch`);
  try {
    let at = new TextEncoder().encode(line).length + 1;
    const read = (name: keyof Columns, length: number) => {
      const start = at;
      at += length * COLUMNS[name].BYTES_PER_ELEMENT;
      if (!(at >= start && at <= bytes.length)) throw new RangeError();
      return [name, new COLUMNS[name](new Uint8Array(bytes.subarray(start, at)).buffer)];
    };
    const lengths: number[][] = JSON.parse(line).lengths;
    const networks: Columns[] = lengths.map((own) =>
      Object.fromEntries(NAMES.map((name, column) => read(name, own[column]))),
    );
    if (at === bytes.length && networks.every(isSound)) return networks.map((columns) => new Network(columns));
  } catch {}
  throw new InputError(`${source}: this roads file is cut short or damaged. Make it again with "modewatch roads"`);
}

function isSound(columns: Columns): boolean {
  const {
    latitudes,
    longitudes,
    headings,
    speeds,
    ends,
    fromJunctions,
    toJunctions,
    weights,
    names,
    isOneWay,
    limits,
  } = columns;
  const [points, stretches] = [latitudes.length, ends.length];
  const sizeOf = (stretch: number) => ends[stretch] - (ends[stretch - 1] ?? 0);
  return (
    longitudes.length === points &&
    [0, points].includes(headings.length) &&
    speeds.length === headings.length &&
    [fromJunctions, toJunctions, weights, names, isOneWay].every(({ length }) => length === stretches) &&
    limits.length === 2 * stretches &&
    ends.at(-1) === points &&
    ends.every((_, stretch) => sizeOf(stretch) >= 2 && sizeOf(stretch) <= MOST_POINTS) &&
    [fromJunctions, toJunctions].every((junctions) => junctions.every((junction) => junction < 2 * stretches)) &&
    latitudes.every((latitude) => Math.abs(latitude) <= 90 * PER_DEGREE)
  );
}

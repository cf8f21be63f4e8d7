// Ways to arrange many pictures. Each gives shelves of the pictures' indices.

import { ClusterError } from "../../cluster/cluster-error.js";
import { cluster } from "../../cluster/methods.js";
import { checkWhole, countOf, fromRows, type Points, squaredDistance } from "../../cluster/points.js";
import { COLOURS, dominantColours } from "./colours.js";
import { type Description, describe, type Picture } from "./features.js";

export interface Shelf {
  title: string;
  colour?: number[];
  pictures: number[];
}

export interface Grouping extends Description {
  algorithm: "kmeans" | "agglomerative" | "som";
  k?: number;
}

const MOST_CELLS = 16;
const MAP_SIZE = 6;

function vectorsOf(pictures: readonly Picture[], description: Description): Points {
  if (description.features.length === 0) throw new ClusterError("choose at least one feature");
  checkWhole("the grid", description.cells, 1, MOST_CELLS);
  return fromRows(pictures.map((picture) => describe(picture, description)));
}

const indicesOf = (labels: ArrayLike<number>, wanted: number) =>
  Array.from(labels).flatMap((label, at) => (label === wanted ? [at] : []));

export function group(pictures: readonly Picture[], grouping: Grouping): Shelf[] {
  const { algorithm, k } = grouping;
  const { labels, centres } = cluster(vectorsOf(pictures, grouping), { algorithm, k, mapSize: MAP_SIZE });
  return Array.from({ length: countOf(centres) }, (_, label) => ({
    title: `Group ${label + 1}`,
    pictures: indicesOf(labels, label),
  }));
}

/** All the others, with the one most like the query first. */
export function rankByLikeness(pictures: readonly Picture[], query: number, description: Description): number[] {
  const { data, dimension } = vectorsOf(pictures, description);
  const distances = pictures.map((_, at) => squaredDistance(data, at * dimension, data, query * dimension, dimension));
  const others = [...pictures.keys()].filter((at) => at !== query);
  return others.sort((a, b) => distances[a] - distances[b]);
}

export function sortByColour(pictures: readonly Picture[]): Shelf[] {
  const dominant = dominantColours(pictures);
  return Object.entries(COLOURS)
    .map(([title, colour], at) => ({ title, colour, pictures: indicesOf(dominant, at) }))
    .filter((shelf) => shelf.pictures.length > 0);
}

// Rare driving: what no mode explains. Time-weighted clustering would swallow it, as hazards are well under 1% of any log.

import { kmeans } from "../cluster/kmeans/kmeans.js";
import { countOf } from "../cluster/points.js";
import type { Space } from "./space.js";
import { pointsOf, poolInCells } from "./space.js";
import type { LearningSeries } from "./table.js";

/** A cell counts by this power of its rows, so that what is seldom done weighs nearly as much as what is often done. */
const WEIGHT_POWER = 0.3;
const CELL = 0.5;
/** Clusters are added until their rows lie within this many scales of their centres, as a root mean square. */
const RADIUS = 1.8;
const MOST_RARE = 10;

/** The rows of each cluster: of `k` clusters if that is given and the rows allow it, and otherwise of at most `room`. */
export function clusterRare(
  series: LearningSeries,
  rows: readonly number[],
  space: Space,
  { k, room, seed }: { k?: number; room: number; seed?: number },
): number[][] {
  if (rows.length === 0 || room === 0) return [];
  const { cellOf, ...pooled } = poolInCells(pointsOf(series, rows, space), CELL);
  const cells = { ...pooled, weights: pooled.weights.map((weight) => weight ** WEIGHT_POWER) };
  const allowed = RADIUS ** 2 * cells.weights.reduce((sum, weight) => sum + weight);
  const most = Math.min(k ?? MOST_RARE, room, countOf(cells));
  let count = k === undefined ? 1 : most;
  while (count < most && kmeans(cells, { k: count, restarts: 1, seed }).sse > allowed) count++;
  const { labels } = kmeans(cells, { k: count, seed });
  const groups = Array.from({ length: count }, (): number[] => []);
  rows.forEach((row, at) => {
    groups[labels[cellOf[at]]].push(row);
  });
  return groups;
}

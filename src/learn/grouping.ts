import { type Clustering, NOISE } from "../cluster/clustering.js";
import { countDistinct } from "../cluster/duplicates.js";
import { type Points, squaredDistance } from "../cluster/points.js";
import { InputError } from "../drive/input-error.js";
import { type Feature, SLOT } from "../model/features.js";
import { pointsOf } from "./space.js";
import { STANDING_SPEED, STRATA, type Stratum, stratumOf } from "./strata.js";
import { type MotionTable, ROW_SECONDS } from "./table.js";

/** The rows that make one mode. */
export interface Group {
  rows: number[];
  stratum?: Stratum;
}

export interface GroupingOptions {
  features: readonly Feature[];
  defaultSpace: boolean;
  /** How many groups to make in all; chosen from the data if absent. */
  k?: number;
  cluster(points: Points, k: number | undefined): Clustering;
}

/** A manoeuvre or a standstill gets a mode once there are this many seconds of it. */
export const LEAST_SECONDS = 1;
/** A row this many times further from its centre than its cluster's rows are on average is an outlier. */
const OUTLIER_DISTANCE = 4;

/** Sets standing still and the hard manoeuvres apart, and clusters the everyday driving that is left. */
export function groupRows(table: MotionTable, options: GroupingOptions): Group[] {
  const { features, k } = options;
  const moving: number[] = [];
  const standing: Group = { rows: [] };
  const manoeuvres = new Map(STRATA.map((stratum) => [stratum, { rows: [] as number[], stratum }]));
  for (let row = 0; row < table.count; row++) {
    const stratum = stratumOf(table, row);
    if (stratum) manoeuvres.get(stratum)?.rows.push(row);
    else (table.at(row, SLOT.speed) < STANDING_SPEED ? standing.rows : moving).push(row);
  }
  if (moving.length === 0)
    throw new InputError("the car never moves at an everyday pace, so there is nothing to learn");

  // A manoeuvre that gets no mode is left to the limits: it must not widen an everyday mode.
  const hard = [...manoeuvres.values()].filter(({ stratum }) => features.includes(stratum.feature));
  const unsafe = hard.filter(({ stratum }) => stratum.manoeuvre.level === "unsafe");
  const apart = [...new Set([...unsafe.slice(0, 2), standing, ...hard])]
    .filter(({ rows }) => rows.length * ROW_SECONDS >= LEAST_SECONDS)
    .slice(0, k === undefined ? undefined : Math.floor(k / 2));
  const everyday = Int32Array.from(apart.includes(standing) ? moving : moving.concat(standing.rows));
  return [...apart, ...clusterEveryday(table, everyday, options, k && k - apart.length)];
}

function clusterEveryday(table: MotionTable, rows: Int32Array, options: GroupingOptions, k: number | undefined) {
  const points = pointsOf(table, rows, options.features, options.defaultSpace);
  if (k !== undefined && countDistinct(points, k) < k) {
    throw new InputError(`these drives are too short or too even to hold ${options.k} modes`);
  }
  const { labels, centres } = options.cluster(points, k);
  const { data, dimension } = points;
  const groups = Array.from({ length: centres.data.length / dimension }, (): Group => ({ rows: [] }));

  const errors = new Float64Array(rows.length);
  const totals = groups.map(() => ({ error: 0, rows: 0 }));
  labels.forEach((label, point) => {
    if (label === NOISE) return;
    errors[point] = squaredDistance(data, point * dimension, centres.data, label * dimension, dimension);
    totals[label].error += errors[point];
    totals[label].rows++;
  });
  const furthest = totals.map((total) => (OUTLIER_DISTANCE ** 2 * total.error) / total.rows);
  labels.forEach((label, point) => {
    if (label !== NOISE && errors[point] <= furthest[label]) groups[label].rows.push(rows[point]);
  });
  return groups.filter((group) => group.rows.length > 0);
}

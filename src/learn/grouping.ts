import { type Clustering, NOISE } from "../cluster/clustering.js";
import { countOf } from "../cluster/points.js";
import { InputError } from "../drive/input-error.js";
import { type Feature, SLOT } from "../model/features.js";
import { STANDING_SPEED, STRATA, type Stratum, stratumOf } from "./strata.js";
import { type LearningSeries, ROW_SECONDS } from "./table.js";

/** The rows that make one mode. */
export interface Group {
  rows: number[];
  stratum?: Stratum;
}

/** A manoeuvre or a standstill gets a mode once there are this many seconds of it. */
export const LEAST_SECONDS = 1;

/** Sets standing still and the hard manoeuvres apart, as at most half of `k` modes. The rest is everyday driving. */
export function setApart(
  series: LearningSeries,
  features: readonly Feature[],
  k: number | undefined,
): { apart: Group[]; everyday: Int32Array } {
  const moving: number[] = [];
  const standing: Group = { rows: [] };
  const manoeuvres = new Map(STRATA.map((stratum) => [stratum, { rows: [] as number[], stratum }]));
  for (let row = 0; row < series.length; row++) {
    const stratum = stratumOf(series, row);
    if (stratum) manoeuvres.get(stratum)?.rows.push(row);
    else (series.at(row, SLOT.speed) < STANDING_SPEED ? standing.rows : moving).push(row);
  }
  if (moving.length === 0)
    throw new InputError("the car never moves at an everyday pace, so there is nothing to learn");

  // A manoeuvre that gets no mode is left to the limits: it must not widen an everyday mode.
  const hard = [...manoeuvres.values()].filter(({ stratum }) => features.includes(stratum.feature));
  const unsafe = hard.filter(({ stratum }) => stratum.manoeuvre.level === "unsafe");
  const apart = [...new Set([...unsafe.slice(0, 2), standing, ...hard])]
    .filter(({ rows }) => rows.length * ROW_SECONDS >= LEAST_SECONDS)
    .slice(0, k === undefined ? undefined : Math.floor(k / 2));
  return { apart, everyday: Int32Array.from(apart.includes(standing) ? moving : moving.concat(standing.rows)) };
}

/** The rows of each cluster. Noise is in none. */
export function groupsOf(rows: Int32Array, { labels, centres }: Clustering): Group[] {
  const groups = Array.from({ length: countOf(centres) }, (): Group => ({ rows: [] }));
  if (groups.length === 0)
    throw new InputError("this method calls all the driving noise. Try other parameters, or another method");
  labels.forEach((label, point) => {
    if (label !== NOISE) groups[label].rows.push(rows[point]);
  });
  return groups;
}

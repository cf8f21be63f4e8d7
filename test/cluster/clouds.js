import * as fc from "fast-check";
import { expect } from "vitest";
import { normal, seededRandom } from "../../src/cluster/random.js";

/** Round blobs of unit spread, whose centres are at least `apart` from each other. */
export function blobs(k, count, dimension, seed, apart = 12) {
  const random = seededRandom(seed);
  const centres = [];
  for (let reach = apart; centres.length < k; reach *= 1.02) {
    const centre = Array.from({ length: dimension }, () => 2 * reach * random());
    if (centres.every((other) => Math.hypot(...other.map((value, axis) => value - centre[axis])) >= apart))
      centres.push(centre);
  }
  const labels = Array.from({ length: count }, (_, index) => index % k);
  return { labels, rows: labels.map((label) => centres[label].map((value) => value + normal(random))) };
}

/** Tie-free points in 1 to 14 dimensions, in blobs that overlap. */
export function cloud(least, most, mostDimensions = 14) {
  return fc
    .tuple(
      fc.integer({ min: 1, max: 5 }),
      fc.integer({ min: least, max: most }),
      fc.integer({ min: 1, max: mostDimensions }),
      fc.nat(),
    )
    .map((settings) => blobs(...settings, 4).rows);
}

export function expectClose(actual, expected, tolerance = 1e-8) {
  expect(actual.length).toBe(expected.length);
  const isOff = (value, at) => value !== expected[at] && !(Math.abs(value - expected[at]) <= tolerance);
  const first = Array.from(actual).findIndex(isOff);
  expect(first, `${actual[first]} is not ${expected[first]}`).toBe(-1);
}

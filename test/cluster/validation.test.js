import { expect, test } from "vitest";
import {
  adjustedRandIndex,
  fromRows,
  klDivergence,
  kmeans,
  pairDistance,
  scale,
  stability,
  sweepK,
} from "../../src/cluster/index.js";
import { blobs } from "./clouds.js";

test("the adjusted Rand index ignores how clusters are numbered", () => {
  expect(adjustedRandIndex([0, 0, 1, 1], [5, 5, 2, 2])).toBe(1);
  expect(adjustedRandIndex([0, 0, 1, 1], [0, 1, 0, 1])).toBeCloseTo(-0.5);
});

test("every measure of a sweep points to the true k", () => {
  const sweep = sweepK(fromRows(blobs(4, 800, 2, 1).rows));
  const best = (key, sign) => sweep.toSorted((a, b) => sign * (b[key] - a[key]))[0].k;
  expect([best("silhouette", 1), best("calinskiHarabasz", 1), best("daviesBouldin", -1), best("bic", -1)]).toEqual([
    4, 4, 4, 4,
  ]);
});

test("real clusters are stable, and cuts through one blob are not", () => {
  const stabilityOf = (blobCount) =>
    stability(fromRows(blobs(blobCount, 600, 4, 2).rows), (half) => kmeans(half, { k: 5 }));
  expect(stabilityOf(5)).toBe(1);
  expect(stabilityOf(1)).toBeLessThan(0.6);
});

test("the Kullback-Leibler divergence is as on paper", () => {
  const [narrow, wide] = [
    { mean: [0], covariance: [[1]] },
    { mean: [1], covariance: [[4]] },
  ];
  expect(klDivergence(narrow, wide)).toBeCloseTo(Math.log(2) + 2 / 8 - 0.5, 12);
  expect(klDivergence(wide, wide)).toBeCloseTo(0, 12);
});

test("mutual neighbour distance adds the two ranks", () => {
  const distance = pairDistance(fromRows([[0], [1], [3], [7]]), "mutual-neighbour");
  expect([distance(0, 1), distance(1, 2), distance(0, 3), distance(2, 2)]).toEqual([2, 3, 6, 0]);
});

test("Mahalanobis distance does not change when the axes are mixed", () => {
  const { rows } = blobs(2, 100, 2, 3);
  const between = (points) => pairDistance(scale(fromRows(points), "mahalanobis"), "euclidean")(0, 1);
  expect(between(rows.map(([x, y]) => [100 * x + y, x - 3 * y]))).toBeCloseTo(between(rows), 6);
});

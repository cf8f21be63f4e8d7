import { describe, expect, test } from "vitest";
import {
  ALGORITHMS,
  adjustedRandIndex,
  ClusterError,
  cluster,
  clusterSteps,
  countOf,
  fromRows,
  LINKAGES,
  prune,
  runToEnd,
} from "../../src/cluster/index.js";
import { takes } from "../../src/cluster/parameters.js";
import { blobs } from "./clouds.js";

const METHODS = ALGORITHMS.flatMap((algorithm) =>
  algorithm === "agglomerative"
    ? LINKAGES.map((linkage) => [linkage, { algorithm, linkage }])
    : [[algorithm, { algorithm }]],
);

describe.each(METHODS)("%s", (_, options) => {
  const takesK = takes(options.algorithm, "k");

  test.each([
    [300, 2],
    [1000, 2],
    [1500, 3],
    [5000, 2],
    [3000, 4],
  ])("separates five plain blobs by default: %i points in %i dimensions", (count, dimension) => {
    const { rows, labels } = blobs(5, count, dimension, count);
    expect(adjustedRandIndex(cluster(fromRows(rows), options).labels, labels)).toBeGreaterThanOrEqual(0.95);
  });

  test("gives the same result step by step, and for the same seed", () => {
    const points = fromRows(blobs(4, 400, 2, 9, 4).rows);
    const steps = clusterSteps(points, { ...options, seed: 5 });
    expect(steps.next().value).toMatchObject({ run: 0, round: 0, centres: { dimension: 2 } });
    expect(runToEnd(steps)).toEqual(cluster(points, { ...options, seed: 5 }));
  });

  test("refuses NaN, no points and too large a k", () => {
    expect(() =>
      cluster(
        fromRows([
          [1, 2],
          [3, Number.NaN],
        ]),
        options,
      ),
    ).toThrow("coordinate 1 of point 1 is NaN");
    expect(() => cluster(fromRows([]), options)).toThrow("no points");
    if (takesK)
      expect(() => cluster(fromRows([[1], [1], [2]]), { ...options, k: 3 })).toThrow("distinct points is only 2");
  });

  test("makes one cluster of equal points", () => {
    const { labels, centres, sse } = cluster(fromRows(Array(50).fill([3, 4])), options);
    expect([new Set(labels), sse]).toEqual([new Set([0]), expect.closeTo(0, 12)]);
    expect([...centres.data]).toEqual([expect.closeTo(3, 9), expect.closeTo(4, 9)]);
  });

  test("takes a single point", () => expect(cluster(fromRows([[1, 2]]), options).labels).toHaveLength(1));

  test("is not upset by a constant column, or by a large offset", () => {
    const { rows, labels } = blobs(3, 600, 2, 4);
    const points = fromRows(rows.map(([x, y]) => [x + 1e9, 7, y]));
    expect(adjustedRandIndex(cluster(points, options).labels, labels)).toBeGreaterThan(0.9);
  });

  test("gets through a million duplicates", () => {
    const data = new Float64Array(2e6).map((_, at) => 10 * ((at >> 1) % 3));
    const { labels, centres } = cluster({ data, dimension: 2 }, { ...options, ...(takesK && { k: 3 }) });
    expect(countOf(centres)).toBe(3);
    expect(labels.every((label, point) => label === labels[point % 3])).toBe(true);
    expect(new Set(labels.subarray(0, 3)).size).toBe(3);
  });
});

test("sizes that would exhaust memory or time are refused", () => {
  const line = (count) => ({ data: new Float64Array(count).map((_, at) => at), dimension: 1 });
  for (const options of [
    { algorithm: "fuzzy", k: 5000 },
    { algorithm: "agglomerative", linkage: "average", k: 2 },
    { algorithm: "dbscan", metric: "manhattan", eps: 1 },
    { algorithm: "optics" },
    { algorithm: "som", mapSize: 1e5 },
  ]) {
    expect(() => cluster(line(3e5), options)).toThrow(ClusterError);
  }
});

describe("the k-means family", () => {
  const { rows, labels } = blobs(6, 900, 2, 8);
  const points = fromRows(rows);
  const agreement = (options) => adjustedRandIndex(cluster(points, options).labels, labels);

  test.each(["kmeans++", "random", "farthest", "hierarchy"])("finds blobs from a %s start", (init) => {
    expect(agreement({ algorithm: "kmeans", k: 6, init, restarts: 40 })).toBe(1);
  });

  test("splitting and merging escapes a bad start", () => {
    const init = fromRows([0, 6, 12, 1, 2, 3].map((index) => rows[index]));
    expect(agreement({ algorithm: "kmeans", init })).toBeLessThan(0.9);
    expect(agreement({ algorithm: "kmeans", init, refine: true })).toBe(1);
  });

  test.each([4, 9])("ISODATA finds six blobs when asked for %i", (k) =>
    expect(agreement({ algorithm: "isodata", k })).toBe(1),
  );

  test("MacQueen's centres move after each point", () => {
    const steps = clusterSteps(fromRows([[0], [10], [6], [4.5]]), {
      algorithm: "incremental",
      init: fromRows([[0], [10]]),
    });
    // Lloyd would give 4.5 to the first centre; by its turn the second has come to 8.
    expect([...[...steps][1].centres.data]).toEqual([0, expect.closeTo(20.5 / 3, 9)]);
  });

  test("bisecting splits the worst cluster first", () => {
    const { splits, sse } = cluster(fromRows([[0], [1], [100], [110]]), { algorithm: "bisecting", k: 3 });
    expect([splits[1].sse, sse]).toEqual([50, 0.5]);
  });

  test("pruning turns outliers and tiny clusters into noise", () => {
    const strays = fromRows([...rows, [rows[0][0] + 9, rows[0][1]], [900, 900]]);
    const pruned = prune(strays, cluster(strays, { algorithm: "kmeans", k: 7 }), { minShare: 0.01 });
    expect([countOf(pruned.centres), ...pruned.labels.slice(-2)]).toEqual([6, -1, -1]);
  });
});

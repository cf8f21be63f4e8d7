import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { agglomerative, cutByCount, cutByHeight, fromRows, LINKAGES } from "../../src/cluster/index.js";
import { blobs, cloud, expectClose } from "./clouds.js";
import { naiveLinkage } from "./naive.js";

const SIX = fromRows([
  [0.4005, 0.5306],
  [0.2148, 0.3854],
  [0.3457, 0.3156],
  [0.2652, 0.1875],
  [0.0789, 0.4139],
  [0.4548, 0.3022],
]);
const dendrogramOf = (points, linkage, metric) => agglomerative(points, { k: 1, linkage, metric }).dendrogram;

function expectMerges({ lefts, rights, heights }, merges, tolerance) {
  expect(merges.map((_, merge) => [lefts[merge], rights[merge]])).toEqual(merges.map((merge) => merge.slice(0, 2)));
  expectClose(
    heights.subarray(0, merges.length),
    merges.map((merge) => merge[2]),
    tolerance,
  );
}

test.each([
  ["single", [6, 7, 0.15]],
  ["complete", [3, 6, 0.22]],
  ["average", [3, 6, 0.19]],
])("the six points merge as on paper, by %s linkage", (linkage, third) => {
  expectMerges(dendrogramOf(SIX, linkage), [[2, 5, 0.11], [1, 4, 0.14], third], 0.005);
});

describe.each(LINKAGES)("%s linkage", (linkage) => {
  test("equals the textbook's", async () => {
    await fc.assert(
      fc.property(cloud(2, 130), (rows) =>
        expectMerges(dendrogramOf(fromRows(rows), linkage), naiveLinkage(rows, linkage)),
      ),
      { numRuns: 30 },
    );
  });

  test("counts repeated points as the textbook does", () => {
    const rows = blobs(3, 40, 2, 5).rows.flatMap((row, index) => Array(1 + (index % 3)).fill(row));
    expectClose(
      dendrogramOf(fromRows(rows), linkage).heights,
      naiveLinkage(rows, linkage).map((merge) => merge[2]),
    );
  });

  test("gets through a lattice, where every distance is tied", () => {
    const lattice = fromRows(Array.from({ length: 4900 }, (_, index) => [index % 70, Math.floor(index / 70)]));
    const { heights, sizes } = dendrogramOf(lattice, linkage);
    expect([heights[0], sizes.at(-1)]).toEqual([1, 4900]);
  });
});

test.each([
  ["manhattan", (gaps) => gaps.reduce((sum, gap) => sum + gap)],
  ["chebyshev", (gaps) => Math.max(...gaps)],
  [3, (gaps) => Math.cbrt(gaps.reduce((sum, gap) => sum + gap ** 3, 0))],
])("the metric %s gives the textbook's heights", (metric, norm) => {
  const { rows } = blobs(3, 60, 3, 2, 4);
  for (const linkage of ["single", "complete", "average"]) {
    const merges = naiveLinkage(rows, linkage, (a, b) => norm(a.map((value, axis) => Math.abs(value - b[axis]))));
    expectMerges(dendrogramOf(fromRows(rows), linkage, metric), merges);
  }
  expect(() => dendrogramOf(fromRows(rows), "ward", metric)).toThrow("only with the Euclidean");
});

test("a dendrogram is cut by count or by height", () => {
  const dendrogram = dendrogramOf(SIX, "complete");
  expect([...cutByCount(dendrogram, 3)]).toEqual([0, 1, 2, 2, 1, 2]);
  expect([...cutByHeight(dendrogram, 0.15)]).toEqual([0, 1, 2, 3, 1, 2]);
});

test("a cut by height respects an inversion", () => {
  const dendrogram = dendrogramOf(
    fromRows([
      [0, 0],
      [1, 0],
      [0.5, 0.9],
    ]),
    "centroid",
  );
  expectClose(dendrogram.heights, [1, 0.9]);
  expect([...cutByHeight(dendrogram, 0.95)]).toEqual([0, 1, 2]);
});

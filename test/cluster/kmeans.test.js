import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chooseKSteps, fromRows, kmeans, kmeansSteps, runToEnd, toRows } from "../../src/cluster/index.js";
import { assignerFor, bestFit, labelPoints } from "../../src/cluster/kmeans/fit.js";
import { normal, seededRandom } from "../../src/cluster/random.js";
import { blobs, cloud, expectClose } from "./clouds.js";
import { naiveKMeans } from "./naive.js";

test("Forgy's example moves as on paper", () => {
  const points = fromRows([
    [4, 4],
    [8, 4],
    [15, 8],
    [24, 4],
    [24, 12],
  ]);
  const init = fromRows([
    [4, 4],
    [8, 4],
  ]);
  const rounds = [...kmeansSteps(points, { init })].map(({ centres }) => [...centres.data]);
  expect(rounds).toEqual([
    [4, 4, 8, 4],
    [4, 4, 17.75, 7],
    [6, 4, 21, 8],
  ]);
  expect(kmeans(points, { init })).toMatchObject({ labels: Int32Array.of(0, 0, 1, 1, 1), sse: 94 });
});

test("heights and weights settle as on paper", () => {
  const data = Float64Array.from(
    "185 72 170 56 168 60 174 68 182 72 188 77 180 71 165 70 183 84 160 75 158 67 177 76".split(" "),
  );
  const { centres } = kmeans(
    { data, dimension: 2 },
    { init: { data: Float64Array.of(190, 90, 170, 56), dimension: 2 } },
  );
  expectClose(centres.data, [182.5, 75.33, 165.83, 66], 0.005);
});

test("it equals plain Lloyd iteration", async () => {
  await fc.assert(
    fc.property(cloud(20, 1500), fc.integer({ min: 1, max: 9 }), (rows, k) => {
      const init = rows.slice(0, k);
      const plain = naiveKMeans(rows, init);
      fc.pre(plain !== undefined);
      const fast = kmeans(fromRows(rows), { init: fromRows(init) });
      expect([...fast.labels]).toEqual(plain.labels);
      expectClose(fast.centres.data, plain.centres.flat());
    }),
  );
});

test("a weight counts as that many copies", () => {
  const rows = blobs(3, 100, 2, 1).rows;
  const weights = Float64Array.from(rows, (_, index) => 1 + (index % 3));
  const copies = rows.flatMap((row, index) => Array(weights[index]).fill(row));
  const init = fromRows(rows.slice(0, 3));
  expectClose(
    kmeans({ ...fromRows(rows), weights }, { init }).centres.data,
    kmeans(fromRows(copies), { init }).centres.data,
  );
});

test("an empty cluster restarts at the worst point", () => {
  const { centres } = kmeans(fromRows([[0], [1], [2], [50]]), { init: fromRows([[1], [-1000]]) });
  expect(toRows(centres)).toEqual([[1], [50]]);
});

test("restarts never do worse than their first run, and a seed repeats", () => {
  const points = fromRows(blobs(12, 600, 2, 2).rows);
  const best = kmeans(points, { k: 7, seed: 3 });
  expect(best.sse).toBeLessThanOrEqual(kmeans(points, { k: 7, seed: 3, restarts: 1 }).sse);
  expect(kmeans(points, { k: 7, seed: 3 })).toEqual(best);
});

test("k is chosen as the number of blobs", () => {
  for (const k of [2, 5, 8])
    expect(toRows(runToEnd(chooseKSteps(fromRows(blobs(k, 8000, 3, k).rows))).centres)).toHaveLength(k);
});

test("with a long tail, restarts on the miniature do as well as on all the points", () => {
  const random = seededRandom(8);
  const points = { data: new Float64Array(100_000).map(() => Math.exp(3 * normal(random))), dimension: 1 };
  const plain = Object.assign(assignerFor(points), { miniature: undefined });
  const { sse } = labelPoints(plain, runToEnd(bestFit(plain, { k: 5 })).centres);
  expect(kmeans(points, { k: 5 }).sse / sse).toBeLessThan(1.01);
});

import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  adjustedRandIndex,
  dbscan,
  extractDbscan,
  fromRows,
  gridclus,
  kDistances,
  optics,
} from "../../src/cluster/index.js";
import { Probe } from "../../src/cluster/probe.js";
import { blobs, cloud, expectClose } from "./clouds.js";
import { naiveDbscan, naiveOptics } from "./naive.js";

const minPoints = fc.integer({ min: 1, max: 12 });
/** An eps that makes this share of the points core. */
const share = fc.double({ min: 0.05, max: 0.99, noNaN: true });
const epsFor = (rows, part) => 1.0001 * kDistances(fromRows(rows), { minPoints: 6 })[Math.floor(part * rows.length)];
const manhattan = (a, b) => a.reduce((sum, value, axis) => sum + Math.abs(value - b[axis]), 0);
const plain = ({ labels, core }) => ({ labels: [...labels], core: [...core] });

describe("DBSCAN", () => {
  test("equals the textbook's, border points and all", async () => {
    await fc.assert(
      fc.property(cloud(10, 700), share, minPoints, (rows, part, least) => {
        const eps = epsFor(rows, part);
        expect(plain(dbscan(fromRows(rows), { eps, minPoints: least }))).toEqual(naiveDbscan(rows, eps, least));
      }),
    );
  });

  test("does so on whole numbers, with repeats and distances of exactly eps", async () => {
    await fc.assert(
      fc.property(cloud(10, 700, 3), fc.integer({ min: 1, max: 70 }), (smooth, least) => {
        const rows = smooth.map((row) => row.map((value) => Math.round(2 * value)));
        expect(plain(dbscan(fromRows(rows), { eps: 1, minPoints: least }))).toEqual(naiveDbscan(rows, 1, least));
      }),
      { numRuns: 30 },
    );
  });

  test("does so by another metric", () => {
    const { rows } = blobs(4, 300, 2, 3, 4);
    expect(plain(dbscan(fromRows(rows), { eps: 0.6, minPoints: 6, metric: "manhattan" }))).toEqual(
      naiveDbscan(rows, 0.6, 6, manhattan),
    );
  });
});

describe("OPTICS", () => {
  function expectOrdering(fast, naive) {
    expect([...fast.ordering]).toEqual(naive.ordering);
    expectClose(fast.reachability, naive.reachability);
    expectClose(fast.coreDistances, naive.coreDistances);
  }

  test("equals the textbook's", async () => {
    await fc.assert(
      fc.property(cloud(12, 300), fc.option(share), minPoints, (rows, part, least) => {
        const maxEps = part === null ? Infinity : epsFor(rows, part);
        expectOrdering(optics(fromRows(rows), { maxEps, minPoints: least }), naiveOptics(rows, maxEps, least));
      }),
    );
  });

  test("does so by another metric", () => {
    const { rows } = blobs(4, 200, 2, 3, 4);
    expectOrdering(
      optics(fromRows(rows), { eps: 1, minPoints: 5, metric: "manhattan" }),
      naiveOptics(rows, 1, 5, manhattan),
    );
  });

  test("gives DBSCAN's core clusters for any smaller eps, with repeated points too", async () => {
    await fc.assert(
      fc.property(cloud(20, 400), share, (distinct, part) => {
        const points = fromRows([...distinct, ...distinct.slice(0, 15), ...distinct.slice(0, 5)]);
        const eps = epsFor(distinct, part);
        const direct = dbscan(points, { eps, minPoints: 5 });
        const onCores = (labels) => labels.filter((_, point) => direct.core[point]);
        const { labels } = extractDbscan(points, optics(points, { minPoints: 5 }), eps);
        expect(adjustedRandIndex(onCores(labels), onCores(direct.labels))).toBe(1);
      }),
    );
  });
});

describe("GRIDCLUS", () => {
  // On a grid of 4 by 4 unit cells: a dense cell, a thinner one beside it, one that touches that at a corner, a lone point.
  const points = fromRows([
    [0, 0],
    [0.1, 0.1],
    [0.2, 0.1],
    [1.1, 0.1],
    [1.9, 0.9],
    [2.2, 1.2],
    [2.3, 1.3],
    [4, 4],
  ]);

  test("joins cells across faces only, and a lone point is noise", () => {
    const { labels, densities } = gridclus(points, { cells: 4 });
    expect([...labels]).toEqual([0, 0, 0, 0, 0, 1, 1, -1]);
    expectClose(densities, [12, 2 / 0.64, 8, 0]);
  });

  test("each density is a layer", () => {
    expect([...gridclus(points, { cells: 4, minDensity: 8 }).labels]).toEqual([0, 0, 0, -1, -1, 1, 1, -1]);
  });
});

test("OPTICS does not search anew for each of many tied neighbours", () => {
  const corners = Array.from({ length: 512 }, (_, corner) =>
    Array.from({ length: 9 }, (_, axis) => (corner >> axis) & 1),
  );
  const searches = vi.spyOn(Probe.prototype, "aim");
  optics(fromRows(corners), { minPoints: 18 });
  const count = searches.mock.calls.length;
  searches.mockRestore();
  expect(count / corners.length).toBeLessThan(10);
});

test("DBSCAN measures no more of a heap of repeated points than it needs", () => {
  const around = Array.from({ length: 100 }, (_, at) => [0.9 * Math.cos(at), 0.9 * Math.sin(at)]);
  const rows = [...Array.from({ length: 20_000 }, () => [0, 0]), ...around];
  const runs = vi.spyOn(Probe.prototype, "measure");
  const { core } = dbscan(fromRows(rows), { eps: 1, minPoints: 200 });
  const measured = runs.mock.calls.reduce((sum, [, start, end]) => sum + end - start, 0);
  runs.mockRestore();
  expect(core.every(Boolean)).toBe(true);
  expect(measured).toBeLessThan(5 * rows.length);
});

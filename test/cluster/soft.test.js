import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  fromRows,
  fuzzyCMeans,
  gaussianMixture,
  recursiveMixture,
  selfOrganisingMap,
  selfOrganisingMapSteps,
  toRows,
} from "../../src/cluster/index.js";
import { blobs, cloud, expectClose } from "./clouds.js";
import { distance, naiveEmRound, naiveFuzzyRound, naiveSomRound } from "./naive.js";

test("a round of fuzzy c-means equals the textbook's", async () => {
  await fc.assert(
    fc.property(cloud(60, 200), fc.constantFrom(1.5, 2, 3), (rows, fuzziness) => {
      const fitFor = (maxRounds) => fuzzyCMeans(fromRows(rows), { k: 3, fuzziness, maxRounds, tolerance: 0 });
      const naive = naiveFuzzyRound(rows, toRows(fitFor(1).centres), fuzziness);
      expectClose(fitFor(1).memberships, naive.memberships.flat());
      expectClose(fitFor(2).centres.data, naive.centres.flat());
    }),
    { numRuns: 30 },
  );
});

describe("the Gaussian mixture", () => {
  test("makes rounds of EM as the textbook does", async () => {
    await fc.assert(
      fc.property(cloud(150, 300), (rows) => {
        const fitFor = (maxRounds) => gaussianMixture(fromRows(rows), { k: 3, maxRounds, tolerance: 0 });
        const naive = naiveEmRound(rows, fitFor(1).components);
        expect(fitFor(1).logLikelihood).toBeCloseTo(naive.logLikelihood, 6);
        expectClose(fitFor(2).centres.data, naive.means.flat(), 1e-5);
      }),
      { numRuns: 30 },
    );
  });

  test("has its least BIC at the true k", () => {
    const points = fromRows(blobs(4, 2000, 2, 1).rows);
    const scores = [2, 3, 4, 5, 6].map((k) => gaussianMixture(points, { k }).bic);
    expect(scores.indexOf(Math.min(...scores))).toBe(2);
  });
});

describe("the recursive mixture", () => {
  // Two states that take turns every 20 points; the first moves by 3 halfway.
  const noise = blobs(1, 4000, 1, 1).rows.flat();
  const rows = noise.map((value, at) => [value - noise[0] + (Math.floor(at / 20) % 2 ? 30 : at < 2000 ? 0 : 3)]);
  const lowMean = ({ components }) => Math.min(...components.map(({ mean }) => mean[0]));

  test("learns how components follow each other", () => {
    const { transitions } = recursiveMixture(fromRows(rows), { k: 2 });
    expectClose(transitions.flat(), [0.95, 0.05, 0.05, 0.95], 0.005);
  });

  test("follows a drift by forgetting", () => {
    const [remembering, forgetting] = [undefined, 200].map((halfLife) =>
      recursiveMixture(fromRows(rows), { k: 2, halfLife }),
    );
    expect(lowMean(forgetting) - lowMean(remembering)).toBeCloseTo(1.5, 0);
  });
});

describe("the self-organising map", () => {
  test("makes a round as the textbook does", async () => {
    await fc.assert(
      fc.property(cloud(30, 200), (rows) => {
        const [start, first] = selfOrganisingMapSteps(fromRows(rows), { mapSize: 6, k: 2 });
        expectClose(first.centres.data, naiveSomRound(rows, toRows(start.centres), 2).flat());
      }),
      { numRuns: 20 },
    );
  });

  test("unfolds, so that neighbours on the map are neighbours in space", () => {
    const square = Array.from({ length: 2500 }, (_, index) => [index % 50, Math.floor(index / 50)]);
    const { units, uMatrix, bestUnits } = selfOrganisingMap(fromRows(square), { mapSize: 8, k: 2 });
    expect(Math.max(...uMatrix)).toBeLessThan(9);
    expect(Math.max(...square.map((row, point) => distance(row, toRows(units)[bestUnits[point]])))).toBeLessThan(7);
  });
});

import { describe, expect, test } from "vitest";
import * as library from "../../src/cluster/index.js";
import cases from "../fixtures/cluster-peers.json";
import { expectClose } from "./clouds.js";

describe.each(cases.map((peer) => [peer.points[0].length, peer]))(
  "in %i dimensions, scikit-learn and SciPy agree on",
  (_, peer) => {
    const points = library.fromRows(peer.points);

    test("k-means from given centres", () => {
      const { labels, centres, sse } = library.kmeans(points, { init: library.fromRows(peer.points.slice(0, 4)) });
      expect([...labels]).toEqual(peer.kmeans.labels);
      expectClose([sse, ...centres.data], [peer.kmeans.sse, ...peer.kmeans.centres.flat()]);
    });

    test.each(library.LINKAGES)("the heights of %s linkage", (linkage) => {
      expectClose(library.agglomerative(points, { linkage }).dendrogram.heights, peer.heights[linkage]);
    });

    test("DBSCAN", () =>
      expect([...library.dbscan(points, { eps: peer.eps, minPoints: 5 }).labels]).toEqual(peer.dbscan));

    test("OPTICS", () => {
      const { ordering, reachability, labels } = library.optics(points, {
        eps: peer.eps,
        maxEps: Infinity,
        minPoints: 5,
      });
      expect([[...ordering], [...labels]]).toEqual([peer.optics.ordering, peer.optics.labels]);
      expectClose(reachability, [Infinity, ...peer.optics.reachability]);
    });

    test.each(
      [library.silhouette, library.daviesBouldin, library.calinskiHarabasz].map((measure) => [measure.name, measure]),
    )("%s", (name, measure) => {
      expect(measure(points, Int32Array.from(peer.kmeans.labels))).toBeCloseTo(peer[name], 8);
    });

    test("the adjusted Rand index", () => {
      expect(library.adjustedRandIndex(peer.kmeans.labels, peer.dbscan)).toBeCloseTo(peer.adjustedRandIndex, 12);
    });
  },
);

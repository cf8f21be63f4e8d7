import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { clusterInThreads, sweepKInThreads } from "../../dist/index.js";
import { adjustedRandIndex, cluster, fromRows, kmeans, sweepK } from "../../src/cluster/index.js";
import { help } from "../../src/node/threads/jobs.js";
import { seatsFor, Teammate } from "../../src/node/threads/teammate.js";
import { blobs } from "./clouds.js";

const pointsOf = (count, dimension) => fromRows(blobs(5, count, dimension, 3, 4).rows);
const plain = (result) => JSON.stringify(result);

/** Does the parts backwards, as other threads might, and hands back only copies. */
const backwards = {
  share: (parts, work) => Array.from({ length: parts }, (_, at) => structuredClone(work(parts - 1 - at))).reverse(),
};

describe.each([
  ["k-means", 20_000, 12, { algorithm: "kmeans", k: 7 }],
  ["a mixture", 70_000, 3, { algorithm: "gmm", k: 5 }],
  ["DBSCAN", 9000, 12, { algorithm: "dbscan", eps: 2.6, minPoints: 10 }],
  ["single linkage", 9000, 12, { algorithm: "agglomerative", linkage: "single", k: 5 }],
  ["average linkage", 5000, 12, { algorithm: "agglomerative", linkage: "average", k: 5 }],
])("%s", (_, count, dimension, options) => {
  const points = pointsOf(count, dimension);
  // Rounding makes ties, which must fall the same way too.
  points.data = points.data.map((value) => Math.round(8 * value) / 8);

  test("gives the same result on one thread, on several, and with its parts in another order", async () => {
    const alone = plain(cluster(points, options));
    expect(plain(await clusterInThreads(points, options)) === alone).toBe(true);
    expect(plain(cluster(points, { ...options, team: backwards })) === alone).toBe(true);
  });
});

test("a sweep of k gives the same measures on several threads", async () => {
  const points = pointsOf(3000, 4);
  expect(await sweepKInThreads(points, { seed: 2 })).toEqual(sweepK(points, { seed: 2 }));
});

test("bad input is refused in the same words on several threads", async () => {
  const points = pointsOf(70_000, 3);
  await expect(clusterInThreads(points, { algorithm: "gmm", k: 0 })).rejects.toThrow("k must be a whole number");
  await expect(clusterInThreads(points, { algorithm: "gmm", threads: 0 })).rejects.toThrow("threads must be");
});

test("a part that a helper took and never finished is done by the leader", () => {
  const [leader, helper] = seatsFor(2).map((seat) => new Teammate(seat));
  const failAtSecond = (part) => {
    if (part === 1) throw new Error("out of memory");
    return `helper ${part}`;
  };
  expect(() => helper.share(3, failAtSecond, true)).toThrow("out of memory");
  expect(leader.share(3, (part) => `leader ${part}`, true)).toEqual(["helper 0", "leader 1", "leader 2"]);
  for (const mate of [leader, helper]) mate.leave();
});

test("a thread that comes after the leader is done does not begin the job", () => {
  const [own, seat] = seatsFor(2);
  new Teammate(own).leave();
  // Begun, it would refuse these points.
  expect(() => help({ name: "cluster", points: fromRows([]), options: { algorithm: "gmm" }, seat })).not.toThrow();
});

test("a script that is given on the command line can use threads", () => {
  const script = `
    import { sweepKInThreads } from "./dist/index.js";
    console.log((await sweepKInThreads({ data: Float64Array.of(1, 2, 4, 8), dimension: 1 })).length);
    setTimeout(() => {}, 500);`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(run).toMatchObject({ status: 0, stdout: "3\n", stderr: "" });
});

test("with many points, the winner of the restarts is finished on all of them", () => {
  const { rows, labels } = blobs(6, 120_000, 3, 4, 7);
  const points = fromRows(rows);
  const found = kmeans(points, { k: 6 });
  expect(adjustedRandIndex(found.labels, Int32Array.from(labels))).toBeGreaterThan(0.99);
  expect(kmeans(points, { init: found.centres }).sse).toBeCloseTo(found.sse, 6);
});

import { peer, report, runJson } from "./harness.js";
import { pointsFile } from "./points.js";

const linkage = (name) => ({ algorithm: "agglomerative", linkage: name, k: 8 });

/** A job with `slack` has local optima: our answer, an error, may be that share above the peer's. The others are exact. */
export const JOBS = [
  {
    name: "k-means, 10 restarts",
    count: 1e6,
    peerName: "scikit-learn",
    target: 10,
    slack: 0.01,
    options: { algorithm: "kmeans", k: 8, restarts: 10 },
  },
  {
    name: "k-means, one run",
    count: 1e6,
    peerName: "scikit-learn",
    target: 2,
    slack: 0.1,
    options: { algorithm: "kmeans", k: 8, restarts: 1 },
  },
  {
    name: "k-means, given centres",
    count: 1e5,
    kind: 16,
    peerName: "mlpack",
    target: 1,
    options: { algorithm: "kmeans", k: 8, init: "first" },
  },
  {
    name: "bisecting",
    count: 1e6,
    peerName: "scikit-learn",
    target: 2,
    slack: 0.1,
    options: { algorithm: "bisecting", k: 8 },
  },
  {
    name: "Gaussian mixture",
    count: 1e5,
    peerName: "scikit-learn",
    target: 2,
    slack: 0.1,
    options: { algorithm: "gmm", k: 8 },
  },
  { name: "Ward", count: 5e4, peerName: "fastcluster", target: 20, options: linkage("ward") },
  { name: "average", count: 1e4, peerName: "fastcluster", target: 3, options: linkage("average") },
  { name: "complete", count: 1e4, peerName: "fastcluster", target: 3, options: linkage("complete") },
  { name: "single", count: 1e5, peerName: "mlpack", target: 2, options: linkage("single") },
  {
    name: "DBSCAN",
    count: 1e6,
    peerName: "dbscan",
    target: 2,
    options: { algorithm: "dbscan", eps: 0.1, minPoints: 10 },
  },
  {
    name: "OPTICS",
    count: 2e4,
    peerName: "scikit-learn",
    target: 30,
    options: { algorithm: "optics", eps: 0.2, maxEps: 1e9, minPoints: 10 },
  },
  {
    name: "SOM 20×20",
    count: 1e5,
    peerName: "kohonen",
    target: 2,
    slack: 0.1,
    options: { algorithm: "som", mapSize: 20, k: 8 },
  },
].filter(({ name }) => name.match(process.env.JOB ?? ""));

/** Times one job on both sides, and checks that the answers agree. */
export function race({ name, count, kind, peerName, target, slack, options }) {
  const { path, dimension } = pointsFile(kind, count);
  const given = (seed) => [path, `${dimension}`, JSON.stringify({ ...options, seed })];
  const runPeer = (seed) =>
    peerName === "kohonen"
      ? runJson(peer("Rscript"), "bench/peers/som.R", ...given(seed))
      : runJson(peer("python"), "bench/peers/cluster.py", ...given(seed), peerName);
  const ours = [1, 2, 3].map((seed) => runJson(process.execPath, "bench/ours/cluster.js", ...given(seed)));
  const first = runPeer(1);
  const theirs = first.seconds > 3 ? [first] : [first, runPeer(2), runPeer(3)];

  const middle = (runs, key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
  const excess = middle(ours, "answer") / middle(theirs, "answer") - 1;
  // Equal distances may be merged in either order, and the peers differ among themselves on that.
  const tolerance = kind === "driving with ties" ? 0.01 : 1e-9;
  const agrees = slack ? excess <= slack : Math.abs(excess) <= tolerance;
  if (!agrees) process.exitCode = 1;
  const verdict =
    slack || Math.abs(excess) > 1e-9
      ? `${slack ? "error" : "answer"} ${excess < 0 ? "−" : "+"}${Math.abs(100 * excess).toFixed(slack ? 1 : 3)}%`
      : "same answer";
  report({
    job: `${name}, ${count.toLocaleString("en")}`,
    ours: middle(ours, "seconds"),
    peerName,
    theirs: middle(theirs, "seconds"),
    target,
    note: `${typeof kind === "number" ? `${kind}-D blobs` : kind}; ${verdict}${agrees ? "" : "; DISAGREES"}`,
  });
}

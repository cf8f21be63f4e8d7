import { setImmediate } from "node:timers/promises";
import { isEuclidean } from "../../cluster/distances.js";
import { MOST_TREE_DIMENSIONS } from "../../cluster/kmeans/fit.js";
import type { MethodOptions, ResultOf } from "../../cluster/methods.js";
import type { Algorithm } from "../../cluster/parameters.js";
import { checkWhole, type Points } from "../../cluster/points.js";
import type { Measures, SweepOptions } from "../../cluster/validation/relative.js";
import { JOBS, type Job, takePart } from "./jobs.js";
import { STANDING_THREADS, threadPool } from "./pool.js";
import { seatsFor } from "./teammate.js";

export interface ThreadOptions {
  /** The most threads to use, the calling one included. By default it is one for each core, up to four. */
  threads?: number;
}

/** With fewer coordinates than these, a method is done before another thread has warmed up. */
function leastShared(
  { algorithm, linkage = "ward", metric, restarts, init }: Job["options"],
  dimension: number,
): number {
  // In few dimensions a tree makes the shared phases short, and every thread has to build it.
  const isRoomy = dimension > MOST_TREE_DIMENSIONS;
  if (algorithm === "kmeans") return isRoomy && restarts !== 1 && typeof init !== "object" ? 200_000 : Infinity;
  if (algorithm === "gmm") return 200_000;
  // Other metrics share no phase, so every thread would do the whole job, with a table of its own.
  if (!isEuclidean(metric)) return Infinity;
  if (algorithm === "dbscan") return isRoomy ? 100_000 : Infinity;
  if (algorithm !== "agglomerative" || linkage === "ward" || linkage === "centroid") return Infinity;
  if (linkage === "single") return isRoomy ? 100_000 : 1_000_000;
  return 50_000;
}

/** `cluster` on several cores, with the same result. The calling thread does its share. */
export function clusterInThreads<Name extends Algorithm>(
  points: Points,
  { threads, ...options }: MethodOptions & ThreadOptions & { algorithm: Name },
): Promise<ResultOf<Name>> {
  const isWorthIt = points.data.length >= leastShared(options, points.dimension);
  return lead({ name: "cluster", points, options }, isWorthIt, threads) as Promise<ResultOf<Name>>;
}

/** `sweepK` of k-means on several cores, with the same result. */
export function sweepKInThreads(
  points: Points,
  { threads, ...options }: Omit<SweepOptions, "method"> & ThreadOptions = {},
): Promise<Measures[]> {
  const job: Job = { name: "sweepK", points, options: { ...options, algorithm: "kmeans" } };
  return lead(job, !("method" in options), threads) as Promise<Measures[]>;
}

async function lead(job: Job, isWorthIt: boolean, threads = 1 + STANDING_THREADS) {
  checkWhole("threads", threads, 1);
  const helpers = isWorthIt ? Math.min(threads - 1, STANDING_THREADS) : 0;
  if (helpers === 0) return JOBS[job.name](job.points, job.options);

  const pool = await threadPool();
  // The pool has to hear that its threads are done with the job before.
  await setImmediate();
  const [own, ...seats] = seatsFor(1 + helpers);
  const points = { ...job.points, data: sharedCopy(job.points.data) };
  for (const seat of seats) {
    // Tinypool's type for this list does not fit those of Node 26.
    const transferList = seat.ports as object;
    // The leader does any part that a helper fails at, and so meets the same error itself.
    pool.run({ ...job, points, seat }, { name: "helpCluster", transferList }).catch(() => {});
  }
  return takePart({ ...job, seat: own });
}

function sharedCopy(data: Float64Array): Float64Array {
  const copy = new Float64Array(new SharedArrayBuffer(data.length * Float64Array.BYTES_PER_ELEMENT));
  copy.set(data);
  return copy;
}

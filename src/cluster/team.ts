import { runToEnd, type Steps } from "./clustering.js";

/**
 * Threads that all run the same method on the same points, and divide its costly phases among them. A part must give
 * the same plain data whichever thread does it, and whichever parts that thread did before.
 */
export interface Team {
  /** Every part's result, in order. After the last phase, only the first thread needs to go on. */
  share<Result>(parts: number, work: (part: number) => Result, isLast: boolean): Result[];
}

export interface TeamOptions {
  /** Set by `clusterInThreads`. With no team, this thread does every part. */
  team?: Team;
}

/** Fixed, so that sums are taken in the same order on any number of threads. */
const MOST_RANGES = 24;
const LEAST_RANGE = 256;

export function share<Result>(team: Team | undefined, parts: number, work: (part: number) => Result, isLast = false) {
  return team ? team.share(parts, work, isLast) : Array.from({ length: parts }, (_, part) => work(part));
}

/** Shares the indices up to `count` in ranges. */
export function shareRanges<Result>(
  team: Team | undefined,
  count: number,
  work: (start: number, end: number) => Result,
  isLast = false,
): { start: number; result: Result }[] {
  const size = Math.max(LEAST_RANGE, Math.ceil(count / MOST_RANGES));
  const results = share(
    team,
    Math.ceil(count / size),
    (part) => work(part * size, Math.min(count, (part + 1) * size)),
    isLast,
  );
  return results.map((result, part) => ({ start: part * size, result }));
}

/** Shares runs of an iterative method. Their rounds can be followed only where there is no team. */
export function* shareRuns<Result>(
  team: Team | undefined,
  runs: number,
  stepsOf: (run: number) => Steps<Result>,
  isLast = false,
): Steps<Result[]> {
  if (team) return team.share(runs, (run) => runToEnd(stepsOf(run)), isLast);
  const results: Result[] = [];
  for (let run = 0; run < runs; run++) results.push(yield* stepsOf(run));
  return results;
}

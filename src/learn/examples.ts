// Teaching by example: logs of driving that the user calls unsafe, or worth a caution.
import type { Verdict } from "../drive/limits.js";
import { worse } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import type { ModeStatistics } from "./mode-statistics.js";

export type Examples = Partial<Record<Exclude<Verdict, "safe">, readonly Log[]>>;

/** The rows of one such log. */
export interface Lesson {
  start: number;
  end: number;
  verdict: Verdict;
}

/** However short the examples are, they weigh this share of the other drives in the clustering. */
const LEAST_WEIGHT = 0.25;
/** A mode is peculiar to them if it takes this share of their time, and that many times its share of the other drives'. */
const LEAST_SHARE = 0.03;
const PECULIAR = 5;

export function taughtBy({ caution = [], unsafe = [] }: Examples): { log: Log; verdict: Verdict }[] {
  return [
    ...caution.map((log) => ({ log, verdict: "caution" as const })),
    ...unsafe.map((log) => ({ log, verdict: "unsafe" as const })),
  ];
}

/** The lessons are the last of the `rows`. */
export function weightsWith(lessons: readonly Lesson[], rows: number): Float64Array | undefined {
  if (lessons.length === 0) return undefined;
  const [{ start }] = lessons;
  return new Float64Array(rows).fill(1).fill(Math.max(1, (LEAST_WEIGHT * start) / (rows - start)), start);
}

/** How much of some driving each mode took, in any unit. */
type Times = ReadonlyMap<ModeStatistics, number>;

/** `owners` are the modes of all the rows. */
export function markLessons(owners: readonly (ModeStatistics | undefined)[], lessons: readonly Lesson[]): void {
  const timesIn = (start: number, end: number) => {
    const times = new Map<ModeStatistics, number>();
    for (const owner of owners.slice(start, end)) if (owner) times.set(owner, (times.get(owner) ?? 0) + 1);
    return times;
  };
  const usual = timesIn(0, lessons[0]?.start ?? 0);
  for (const { start, end, verdict } of lessons) markIfPeculiar(timesIn(start, end), usual, verdict);
}

export function markIfPeculiar(example: Times, usual: Times, verdict: Verdict): void {
  const [inExample, inUsual] = [example, usual].map(
    (times) => [...times.values()].reduce((sum, time) => sum + time, 0) || 1,
  );
  for (const [mode, time] of example) {
    const share = time / inExample;
    if (share < LEAST_SHARE || share < (PECULIAR * (usual.get(mode) ?? 0)) / inUsual) continue;
    const { learnedVerdict, verdict: before } = mode.toMode([]);
    mode.identity = { ...mode.identity, learnedVerdict, verdict: worse(verdict, before) };
  }
}

import { availableParallelism } from "node:os";
import { join } from "node:path";

/** Besides the main one. Each has a heap of its own, so more would cost more than they gain. */
export const THREADS = Math.min(7, availableParallelism() - 1);
/** These start with the pool, and take a task at once, even while the main thread is busy. */
export const STANDING_THREADS = Math.min(3, THREADS);
const IDLE_MILLISECONDS = 50;

async function createPool() {
  const { Tinypool } = await import("tinypool");
  const created = new Tinypool({
    filename: join(import.meta.dirname, "tasks.cjs"),
    minThreads: STANDING_THREADS,
    maxThreads: Math.max(1, THREADS),
    // Some of the program's own flags, such as --input-type, keep a thread from starting.
    execArgv: [],
    idleTimeout: IDLE_MILLISECONDS,
    // A thread that waits on an atomic never collects its garbage.
    useAtomics: false,
  });
  // A thread that fails with a task rejects that task. One that fails without any must not end the program.
  return created.on("error", () => {});
}
let pool: ReturnType<typeof createPool> | undefined;

/** The program's one pool. It starts on first use, and keeps no process alive. */
export function threadPool(): ReturnType<typeof createPool> {
  pool ??= createPool();
  return pool;
}

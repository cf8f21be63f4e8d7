/** The columns that share one of a table's time columns. */
export interface Group {
  time: number;
  columns: number[];
}

type Emit = (time: number, columns: readonly number[], values: Float64Array) => void;

/** Where signals have times of their own, a row's cells may be far apart in time. This puts them in order. */
export class Interleaver {
  /** For each group, what is waiting, oldest first from `next`. */
  private readonly queues: { rows: { time: number; values: Float64Array }[]; next: number }[];

  constructor(
    readonly groups: readonly Group[],
    private readonly emit: Emit,
  ) {
    this.queues = groups.map(() => ({ rows: [], next: 0 }));
  }

  /** `times` has each group's, or NaN where its cells are empty, as when its signal has ended. */
  add(times: readonly number[], row: Float64Array): void {
    const values = row.slice();
    times.forEach((time, group) => {
      if (Number.isFinite(time)) this.queues[group].rows.push({ time, values });
    });
    this.emitUntil(Math.min(...times.filter(Number.isFinite)));
  }

  emitUntil(until: number): void {
    const { queues, groups } = this;
    const timeOf = (group: number) => queues[group].rows[queues[group].next]?.time ?? Infinity;
    for (;;) {
      const group = queues.reduce((earliest, _, at) => (timeOf(at) < timeOf(earliest) ? at : earliest), 0);
      const queue = queues[group];
      if (timeOf(group) > until || queue.next === queue.rows.length) return;
      const { time, values } = queue.rows[queue.next++];
      this.emit(time, groups[group].columns, values);
      if (2 * queue.next >= queue.rows.length) [queue.rows, queue.next] = [queue.rows.slice(queue.next), 0];
    }
  }
}

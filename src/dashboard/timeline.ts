/** What is kept of each moment, in the units of Motion. `mode` is an index, and `level` a severity. */
const FIELDS = ["speed", "throttle", "steering", "lateral", "longitudinal", "mode", "level"] as const;
export type Field = (typeof FIELDS)[number];

/** One moment. What is missing is null. */
export type Row = { time: number } & Record<Field, number | null>;

/** A trip's moments in columns, with NaN for what is missing. Ten hours at 10 Hz take 13 MB. */
export class Timeline {
  length = 0;
  times: Float64Array;
  columns: Record<Field, Float32Array>;

  constructor(capacity = 1024) {
    this.times = new Float64Array(capacity);
    this.columns = Object.fromEntries(
      FIELDS.map((field) => [field, new Float32Array(capacity)]),
    ) as Timeline["columns"];
  }

  static decode(buffer: ArrayBuffer): Timeline {
    const timeline = new Timeline(0);
    const length = buffer.byteLength / (8 + 4 * FIELDS.length);
    timeline.length = length;
    timeline.times = new Float64Array(buffer, 0, length);
    FIELDS.forEach((field, at) => {
      timeline.columns[field] = new Float32Array(buffer, (8 + 4 * at) * length, length);
    });
    return timeline;
  }

  /** The parts to send, one after another. */
  encode(): Uint8Array[] {
    const lists = [this.times, ...FIELDS.map((field) => this.columns[field])];
    return lists.map((list) => new Uint8Array(list.slice(0, this.length).buffer));
  }

  get start(): number {
    return this.length > 0 ? this.times[0] : 0;
  }

  get end(): number {
    return this.length > 0 ? this.times[this.length - 1] : 0;
  }

  push(row: Row): void {
    // Time steps back after a wild timestamp, which a chart cannot draw.
    while (this.length > 0 && this.end >= row.time) this.length--;
    if (this.length === this.times.length) this.grow();
    this.times[this.length] = row.time;
    for (const field of FIELDS) this.columns[field][this.length] = row[field] ?? Number.NaN;
    this.length++;
  }

  rowAt(index: number): Row {
    const values = FIELDS.map((field) => [
      field,
      Number.isNaN(this.columns[field][index]) ? null : this.columns[field][index],
    ]);
    return { time: this.times[index], ...Object.fromEntries(values) };
  }

  /** The last row at or before a time, or the first. */
  indexAt(time: number): number {
    let low = 0;
    for (let high = this.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Forgets all but about the latest `seconds`, a little at a time. */
  keepLast(seconds: number): void {
    if (this.end - this.start < 1.05 * seconds) return;
    const first = this.indexAt(this.end - seconds) + 1;
    for (const list of [this.times, ...Object.values(this.columns)]) list.copyWithin(0, first, this.length);
    this.length -= first;
  }

  private grow(): void {
    const larger = new Timeline(2 * this.length + 1024);
    larger.times.set(this.times);
    for (const field of FIELDS) larger.columns[field].set(this.columns[field]);
    this.times = larger.times;
    this.columns = larger.columns;
  }
}

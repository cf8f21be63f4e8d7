/** Quantities over time, in columns, with NaN for what is missing. Learning, reports and charts each fill one. */
export class Series<Name extends string> {
  length = 0;
  /** The time first. Each has room to grow at its end. */
  private lists: Float64Array[];

  constructor(readonly names: readonly Name[]) {
    this.lists = ["time", ...names].map(() => new Float64Array(0));
  }

  /** A view, which holds until the next change. */
  column(name: "time" | Name): Float64Array {
    return this.lists[1 + this.names.indexOf(name as Name)].subarray(0, this.length);
  }

  /** By the column's place in `names`, for hot loops. */
  at(row: number, slot: number): number {
    return this.lists[1 + slot][row];
  }

  get start(): number {
    return this.length > 0 ? this.lists[0][0] : 0;
  }

  get end(): number {
    return this.length > 0 ? this.lists[0][this.length - 1] : 0;
  }

  /** `values` are in the order of `names`. */
  push(time: number, values: ArrayLike<number>): void {
    if (this.length === this.lists[0].length) this.grow();
    const { lists } = this;
    lists[0][this.length] = time;
    for (let slot = 1; slot < lists.length; slot++) lists[slot][this.length] = values[slot - 1];
    this.length++;
  }

  /** The last row at or before a time, or the first. */
  indexAt(time: number): number {
    const [times] = this.lists;
    let low = 0;
    for (let high = this.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** A copy of some rows. */
  slice(from = 0, to = this.length): Series<Name> {
    const part = new Series(this.names);
    part.lists = this.lists.map((list) => list.slice(from, to));
    part.length = to - from;
    return part;
  }

  dropFirst(count: number): void {
    for (const list of this.lists) list.copyWithin(0, count, this.length);
    this.length -= count;
  }

  /** The columns' bytes, to be sent one after another. */
  encode(): Uint8Array[] {
    return this.slice().lists.map((list) => new Uint8Array(list.buffer));
  }

  static decode<Name extends string>(names: readonly Name[], bytes: ArrayBuffer): Series<Name> {
    const series = new Series(names);
    const size = bytes.byteLength / series.lists.length;
    series.length = size / Float64Array.BYTES_PER_ELEMENT;
    series.lists = series.lists.map((_, at) => new Float64Array(bytes, at * size, series.length));
    return series;
  }

  private grow(): void {
    this.lists = this.lists.map((list) => {
      const larger = new Float64Array(2 * list.length + 1024);
      larger.set(list);
      return larger;
    });
  }
}

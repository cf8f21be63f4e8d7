import type { Vector } from "./vector.js";
import { plus, towards, ZERO } from "./vector.js";

const KEPT_SECONDS = 6;
const SPACING = 0.05;

/** A vector's last few seconds, so that it can be set beside a GPS speed, which tells of the past. */
export class History {
  /** Its integral, oldest first. */
  private readonly marks: { time: number; sum: Vector }[] = [];
  private sum: Vector = ZERO;

  add(time: number, value: Vector, elapsed: number): void {
    const { marks } = this;
    this.sum = plus(this.sum, value, elapsed);
    if (Math.abs(time - (marks.at(-1)?.time ?? Infinity)) < SPACING) return;
    marks.push({ time, sum: this.sum });
    if (marks.length > KEPT_SECONDS / SPACING) marks.shift();
  }

  reaches(time: number): boolean {
    return this.marks.length > 0 && this.marks[0].time <= time;
  }

  /** Its integral over a span, as far as that is remembered. */
  between(from: number, to: number): Vector {
    return plus(this.sumAt(to), this.sumAt(from), -1);
  }

  private sumAt(time: number): Vector {
    const next = this.marks.findIndex((mark) => mark.time > time);
    const [before, after] = [this.marks[next - 1], this.marks[next]];
    if (!after || !before) return after?.sum ?? this.sum;
    return towards(before.sum, after.sum, (time - before.time) / (after.time - before.time));
  }
}

import type { Timeline } from "../../../trip/timeline.js";

/** The rows in a span of time, in up to `count` runs of equal duration. Each is given as its first row and the one after its last. */
export function forEachRun(
  timeline: Timeline,
  [from, to]: readonly [number, number],
  count: number,
  visit: (start: number, end: number) => void,
): void {
  const times = timeline.column("time");
  const last = Math.min(timeline.length, timeline.indexAt(to) + 2);
  const width = (to - from) / count;
  for (let start = timeline.indexAt(from); start < last;) {
    // Runs are fixed in time, not on the screen, so that a trace does not shimmer as it is panned.
    const edge = (Math.floor(times[start] / width) + 1) * width;
    const end = Math.min(last, Math.max(start, timeline.indexAt(edge)) + 1);
    visit(start, end);
    start = end;
  }
}

/** A trace with no more points than a screen can show. Each run keeps its lowest and highest value, so no peak is lost. */
export function decimate(
  timeline: Timeline,
  values: Float64Array,
  span: readonly [number, number],
  count: number,
  unit: number,
): [number[], (number | null)[]] {
  const times = timeline.column("time");
  const keptTimes: number[] = [];
  const kept: (number | null)[] = [];
  forEachRun(timeline, span, count, (start, end) => {
    let low = start;
    let high = start;
    for (let row = start, least = Infinity, most = -Infinity; row < end; row++) {
      const value = values[row];
      if (value < least) {
        least = value;
        low = row;
      }
      if (value > most) {
        most = value;
        high = row;
      }
    }
    const gap = Number.isNaN(values[end - 1]) ? end - 1 : Math.max(low, high);
    for (const row of new Set([Math.min(low, high), Math.max(low, high), gap])) {
      keptTimes.push(times[row]);
      kept.push(Number.isNaN(values[row]) ? null : values[row] / unit);
    }
  });
  return [keptTimes, kept];
}

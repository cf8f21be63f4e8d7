import { KMH_PER_MPS } from "../drive/units.js";
import { specificPower } from "../model/fuel.js";
import { type LearningSeries, ROW_SECONDS, SLOT } from "./table.js";

/** Acceleration is taken over this many rows either side, as a report takes it over a second either side. */
const REACH = 2;

/** In m/s. */
export const speedAt = (series: LearningSeries, row: number) => series.at(row, SLOT.speed) / KMH_PER_MPS;

/** The kW/t at the wheels in each row of a log; NaN near a break in it. */
export function wheelPowers(series: LearningSeries, start: number, end: number): Float64Array {
  const powers = new Float64Array(end - start).fill(Number.NaN);
  for (let row = start + REACH, clearFrom = start; row < end - REACH; row++) {
    if (series.breaks.has(row + REACH)) clearFrom = row + 2 * REACH;
    if (row < clearFrom) continue;
    const gain = speedAt(series, row + REACH) - speedAt(series, row - REACH);
    powers[row - start] = specificPower(speedAt(series, row), gain / (2 * REACH * ROW_SECONDS));
  }
  return powers;
}

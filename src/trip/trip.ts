import type { Alert } from "../classify/assessment.js";
import type { Series } from "../drive/series.js";

/**
 * `speed` is in m/s, `lateral` has no sign, `fuel` is litres an hour and `power` kW, where logged. `level` is a severity,
 * and NaN in a short gap that was bridged. `mode` is an index into the model's modes.
 */
export const TRIP_COLUMNS = ["speed", "lateral", "fuel", "power", "rpm", "level", "mode"] as const;
export type TripSeries = Series<(typeof TRIP_COLUMNS)[number]>;

/** For each second: above 0 while the engine is known to run, 0 while it is known to be off, and otherwise NaN. */
export function engineActivity(series: TripSeries): Float64Array {
  const rates = series.column("fuel");
  return series.column("rpm").map((rpm, at) => (Number.isNaN(rpm) ? rates[at] : rpm));
}

/** One drive, between two long stops. */
export interface Trip {
  id: string;
  /** It follows from the speeds, so that a copy of the drive has the same. */
  fingerprint: string;
  /** A row a second, which makes its scores the same at any sample rate. Times skip where the log has a long gap. */
  series: TripSeries;
  alerts: Alert[];
  /** Further alerts, whose seconds cost no points. */
  excused?: Alert[];
  /** What the positions show to have been driven in gaps of the series. */
  unseenKm: number;
  /** In km/h. */
  topSpeed: number;
  /** The usual seconds between fresh readings of the speed. */
  refresh: number;
}

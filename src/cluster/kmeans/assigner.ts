import type { Points } from "../points.js";

/** What each centre's nearest points add up to. */
export interface Totals {
  sums: Float64Array;
  weights: Float64Array;
}

/** Finds every point's nearest centre, again and again for the same points. A tie goes to the lower index. */
export interface Assigner {
  readonly points: Points;
  /** A few thousand weighted points that stand for all, from which to choose starting centres. */
  sketch(): Points;
  totals(centres: Float64Array): Totals;
  labels(centres: Float64Array): Int32Array;
}

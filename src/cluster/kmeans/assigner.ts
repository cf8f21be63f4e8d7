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
  /** For many points: a sketch so fine that it ranks fits as the points themselves would. */
  miniature?(): Points | undefined;
  /** Forgets earlier centres, so that no rounding of one run reaches the next. */
  restart?(): void;
  totals(centres: Float64Array): Totals;
  labels(centres: Float64Array): Int32Array;
}

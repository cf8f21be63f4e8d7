import type { Alert } from "../../classify/assessment.js";
import type { Update } from "../protocol.js";
import type { Timeline } from "../timeline.js";

/** A trip as the pages are shown it, whether it is live or replayed. */
export interface Stage {
  readonly source: string;
  readonly timeline: Timeline;
  readonly alerts: readonly Alert[];
  /** Whether anything has moved since the last `take`. */
  readonly hasNews: boolean;
  /** The present state, with nothing taken. */
  present(): Omit<Update, "rows" | "alerts">;
  /** The present state, and what is new. */
  take(): Update;
}

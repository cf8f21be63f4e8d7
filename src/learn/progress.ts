import type { DroppedReadings } from "../drive/estimate.js";
import type { Log } from "../drive/log.js";

export type Progress =
  | { stage: "reading"; log: Log; done: number; total: number; dropped: DroppedReadings }
  /** The rows are too many for the method, so k-means first sums them up as small weighted clusters. */
  | { stage: "preclustering"; points: number; clusters: number }
  | { stage: "clustering"; clusters: number; run: number; round: number }
  | { stage: "comparing"; method: string };

export type OnProgress = (progress: Progress) => void;

import { Option } from "commander";
import { remarksOnDropped } from "../classify/coverage.js";
import type { Progress } from "../learn/progress.js";
import { DEFAULT_FEATURES, FEATURES } from "../model/features.js";
import { progress, remark } from "./output.js";
import { listOf } from "./values.js";

export function featuresOption(): Option {
  return new Option(
    "--features <list>",
    `what to cluster, of ${FEATURES.join(", ")} (default: ${DEFAULT_FEATURES})`,
  ).argParser(listOf(FEATURES));
}

export function showProgress(event: Progress): void {
  switch (event.stage) {
    case "reading":
      for (const text of remarksOnDropped(event.dropped)) remark(`${event.log.id}: ${text}`);
      progress(`Read ${event.done} of ${event.total}: ${event.log.id}`);
      if (event.done === event.total && event.total > 1) remark(`Read ${event.total} drives`);
      break;
    case "preclustering":
      remark(`${event.points} rows are too many for this method, so k-means pre-clusters them into ${event.clusters}`);
      break;
    case "clustering":
      if (event.round % 10 === 0)
        progress(`Clustering: ${event.clusters} clusters, run ${event.run + 1}, round ${event.round}`);
      break;
    case "comparing":
      progress(`Trying ${event.method}`);
  }
}

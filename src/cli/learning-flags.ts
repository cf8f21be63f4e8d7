import { InvalidArgumentError, Option } from "commander";
import { remarksOnDropped } from "../classify/coverage.js";
import { CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import type { Progress } from "../learn/progress.js";
import type { Feature } from "../model/features.js";
import { DEFAULT_FEATURES, isSignal, MOTION_FEATURES } from "../model/features.js";
import { MOST_MODES } from "../model/model.js";
import { progress, remark } from "./output.js";
import { wholeNumberIn } from "./values.js";

export function featuresOption(): Option {
  const choices = `${MOTION_FEATURES.join(", ")}, or any column or CAN signal`;
  return new Option("--features <list>", `what to cluster: ${choices} (default: ${DEFAULT_FEATURES})`).argParser(
    (list) => list.split(",").flatMap(featureNamed),
  );
}

/** A channel may go by its column in the native log, and in any letter case. */
function featureNamed(text: string): Feature[] {
  const name = text.trim().toLowerCase();
  const channel = CHANNEL_NAMES.find((own) => name === own || name === CHANNELS[own].column);
  if (channel && isSignal(channel)) throw new InvalidArgumentError(`The ${channel} is no way of driving.`);
  return name === "" ? [] : [channel ?? (isSignal(name) ? text.trim() : name)];
}

export function modeCountOption(): Option {
  return new Option("-k <number>", "how many modes to make (default: chosen from the drives)").argParser(
    wholeNumberIn(1, MOST_MODES),
  );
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

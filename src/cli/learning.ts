import { remarksOnDropped } from "../classify/coverage.js";
import { InputError } from "../drive/input-error.js";
import type { Trip } from "../drive/trip.js";
import { findLogs, isLog, openLog } from "../ingest/open-log.js";
import type { Progress } from "../learn/read-trips.js";
import { progress, remark } from "./output.js";

export async function openTrips(paths: readonly string[]): Promise<Trip[]> {
  return (await findLogs(paths)).map((path) => openLog(path, { onRemark: remark }));
}

export function showProgress(event: Progress): void {
  if (event.stage === "clustering") {
    progress(`Clustering: ${event.clusters} clusters, run ${event.run + 1}`);
    return;
  }
  for (const text of remarksOnDropped(event.dropped)) remark(`${event.trip.id}: ${text}`);
  progress(`Read ${event.done} of ${event.total}: ${event.trip.id}`);
  if (event.done === event.total && event.total > 1) remark(`Read ${event.total} drives`);
}

/** A slip such as `-o *.csv` must not destroy a recording. */
export async function refuseToReplaceLog(path: string): Promise<void> {
  if (await isLog(path)) throw new InputError(`${path}: this is a log, so it will not be replaced. Name another file`);
}

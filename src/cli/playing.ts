import { basename } from "node:path";
import type { Setup } from "../classify/setup.js";
import type { Dashboard } from "../dashboard/server/dashboard.js";
import type { Trip } from "../drive/trip.js";
import { paced } from "../monitor/pacing.js";
import { watchdog } from "../monitor/watchdog.js";
import { judgeTrip } from "./judging.js";
import { describeAlert, print } from "./output.js";

/** Plays a trip into the dashboard, and prints each alert as it is raised. */
export function play(trip: Trip, speed: number, setup: Setup, dashboard: Dashboard): Promise<void> {
  return judgeTrip(paced(trip, speed), setup)
    .pipe(watchdog(), dashboard.show(basename(trip.id)))
    .forEach((event) => {
      if ("raisedAt" in event && event.clearedAt === null) print(describeAlert(event));
    });
}

import type { OperatorFunction } from "rxjs";
import { reduce } from "rxjs";
import { InputError } from "../drive/input-error.js";
import type { Log } from "../drive/log.js";
import { noteAlert } from "../trip/identity.js";
import { addMoment, startTimeline } from "../trip/timeline.js";
import { baseName } from "../ui/words.js";
import type { JudgedLog, MonitorEvent, MonitorSettings } from "./events.js";
import { NO_DATA } from "./events.js";

/** Some 55 hours at 10 Hz. */
const MOST_ROWS = 2_000_000;

/** Gathers a whole log's events, to be played. */
export function collect(
  { id }: Log,
  settings: MonitorSettings,
  remarks: string[],
): OperatorFunction<MonitorEvent, JudgedLog> {
  const source = baseName(id);
  return reduce(
    (log: JudgedLog, event) => {
      const { timeline, statuses } = log;
      if (event.type === "moment") {
        if (timeline.length >= MOST_ROWS)
          throw new InputError(`${source}: it is too long to replay. Cut it into parts of 50 hours at most`);
        addMoment(timeline, event.moment);
        statuses[timeline.length - 1] = statuses.at(-1) ?? NO_DATA;
        statuses.length = timeline.length;
      }
      // A change of status follows its moment.
      if (event.type === "status") statuses[timeline.length - 1] = event.status;
      if (event.type === "alert") noteAlert(log.alerts, event.alert);
      const isTrip = event.type === "trip" || event.type === "summary";
      if (isTrip && event.summary.from !== log.trips.at(-1)?.from) log.trips.push(event.summary);
      return log;
    },
    { source, settings, timeline: startTimeline(), statuses: [], alerts: [], trips: [], remarks },
  );
}

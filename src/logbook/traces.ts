import { noop, of } from "rxjs";
import { samplesOf } from "../classify/pipeline.js";
import { SEVERITY } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import { display } from "../monitor/display.js";
import type { MonitorSettings } from "../monitor/events.js";
import { judge } from "../monitor/monitor.js";
import type { Timeline } from "../trip/timeline.js";
import { addMoment, startTimeline } from "../trip/timeline.js";
import type { Details } from "./store.js";

/** They are drawn from the readings at each look, but their levels are those of the alerts that were raised on the day. */
export async function tracesOf(
  log: Log,
  settings: MonitorSettings,
  { judged, alerts }: Pick<Details, "judged" | "alerts">,
): Promise<Timeline> {
  const traces = startTimeline();
  await samplesOf(log)
    .pipe(judge(log.id, of(settings), noop), display())
    .forEach((event) => {
      if (event.type !== "moment") return;
      const { moment } = event;
      const isWithin = moment.time >= judged.from && moment.time <= judged.from + judged.seconds + 1;
      if (!isWithin || (traces.length > 0 && moment.time <= traces.end)) return;
      moment.level &&= SEVERITY.safe;
      addMoment(traces, moment);
    });

  const [times, levels] = [traces.column("time"), traces.column("level")];
  for (const { level, raisedAt, clearedAt } of alerts)
    for (let row = traces.indexAt(raisedAt + 0.001); times[row] < (clearedAt ?? raisedAt); row++)
      levels[row] = Math.max(levels[row] || 0, SEVERITY[level]);
  return traces;
}

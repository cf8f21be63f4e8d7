import { noop, of, tap } from "rxjs";
import { samplesOf } from "../classify/pipeline.js";
import type { Sample } from "../drive/channels.js";
import { SEVERITY } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import { Series } from "../drive/series.js";
import type { Position } from "../drive/track.js";
import { positionOf } from "../drive/track.js";
import { display } from "../monitor/display.js";
import type { MonitorSettings } from "../monitor/events.js";
import { judge } from "../monitor/monitor.js";
import type { Traces } from "../trip/logbook.js";
import { TRACE_COLUMNS } from "../trip/logbook.js";
import type { Moment } from "../trip/timeline.js";
import type { Details } from "./store.js";

/** They are drawn from the readings at each look, but their levels are those of the alerts that were raised on the day. */
export async function tracesOf(log: Log, settings: MonitorSettings, { judged, alerts }: Details): Promise<Traces> {
  const traces = new Series(TRACE_COLUMNS);
  const values = new Float64Array(TRACE_COLUMNS.length);
  let fix: Position | undefined;
  const notePosition = (sample: Sample) => {
    fix = positionOf(sample) ?? fix;
  };
  await samplesOf(log)
    .pipe(tap(notePosition), judge(log.id, of(settings), noop), display())
    .forEach((event) => {
      if (event.type !== "moment") return;
      const { time } = event.moment;
      if (time < judged.from || time > judged.from + judged.seconds + 1 || (traces.length > 0 && time <= traces.end))
        return;
      const row: Moment & Partial<Position> = { ...event.moment, ...fix };
      row.level &&= SEVERITY.safe;
      for (let slot = 0; slot < values.length; slot++) values[slot] = row[TRACE_COLUMNS[slot]] ?? Number.NaN;
      traces.push(time, values);
      fix = undefined;
    });

  const [times, levels] = [traces.column("time"), traces.column("level")];
  for (const { level, raisedAt, clearedAt } of alerts)
    for (let row = traces.indexAt(raisedAt + 0.001); times[row] < (clearedAt ?? raisedAt); row++)
      levels[row] = Math.max(levels[row] || 0, SEVERITY[level]);
  return traces;
}

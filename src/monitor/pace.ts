import type { Observable, OperatorFunction } from "rxjs";
import { defer, filter, interval, map, merge, mergeMap, of, pairwise, startWith, switchMap } from "rxjs";
import { clamp } from "../drive/units.js";
import { momentAt } from "../trip/timeline.js";
import type { JudgedLog, MonitorEvent, Playback } from "./events.js";
import { NO_DATA } from "./events.js";

const FRAME_MILLISECONDS = 100;
/** A gap in the log is played as at most this many of its seconds. */
const LONGEST_PAUSE = 4;

/** Plays judged logs by the wall clock. Each takes over at the place where the one before it was. */
export function pace(controls: Observable<Partial<Playback>>): OperatorFunction<JudgedLog, MonitorEvent> {
  return (logs) =>
    defer(() => {
      const playback: Playback = { position: 0, playing: false, speed: 1 };
      const frames = interval(FRAME_MILLISECONDS).pipe(
        map(() => performance.now()),
        pairwise(),
        filter(() => playback.playing),
        map(([before, now]) => (now - before) / 1000),
      );
      return logs.pipe(
        switchMap((log) =>
          merge(
            of<MonitorEvent>({ type: "opened", source: log.source, replayed: log }),
            controls.pipe(
              startWith({}),
              mergeMap((change) => seek(log, playback, change)),
            ),
            frames.pipe(mergeMap((seconds) => playOn(log, playback, seconds))),
          ),
        ),
      );
    });
}

function seek(log: JudgedLog, playback: Playback, change: Partial<Playback>): MonitorEvent[] {
  const { timeline } = log;
  const { position, playing = playback.playing, speed = playback.speed } = change;
  if (position !== undefined) playback.position = clamp(position, 0, timeline.end);
  else if (playing && playback.position > timeline.end) playback.position = 0;
  playback.playing = playing;
  playback.speed = speed;
  return frameOf(log, playback, timeline.indexAt(playback.position));
}

function playOn(log: JudgedLog, playback: Playback, seconds: number): MonitorEvent[] {
  const { timeline, alerts } = log;
  const [times, levels] = [timeline.column("time"), timeline.column("level")];
  const from = playback.position;
  const first = timeline.indexAt(from);
  const isInGap = from - times[first] > LONGEST_PAUSE && first + 1 < timeline.length;
  playback.position = isInGap ? times[first + 1] : from + seconds * playback.speed;
  playback.playing = playback.position <= timeline.end;

  // At high speed, a moment's warning must not fall between two frames.
  let shown = timeline.indexAt(playback.position);
  for (let row = shown; row > first; row--) if (levels[row] > levels[shown]) shown = row;
  const passed = alerts.filter(({ raisedAt }) => raisedAt >= from && raisedAt < playback.position);
  return [...passed.map((alert) => ({ type: "alert", alert }) as const), ...frameOf(log, playback, shown)];
}

function frameOf({ timeline, statuses, trips }: JudgedLog, playback: Playback, row: number): MonitorEvent[] {
  const now = momentAt(timeline, row);
  const hasEnded = playback.position > timeline.end;
  // The row that breaks the traces at a gap has the status of the one before it.
  const isGap = now.level === undefined && statuses[row].level !== "no-data";
  const status = hasEnded || isGap ? NO_DATA : statuses[row];
  const summary = trips.at(-1);
  const frame: MonitorEvent = { type: "playback", playback: { ...playback }, now, status };
  return hasEnded && summary ? [frame, { type: "summary", summary }, { type: "ended" }] : [frame];
}

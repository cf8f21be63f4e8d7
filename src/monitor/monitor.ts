// The running application. A source and a stream of settings go in, and tagged events come out.

import type { MonoTypeOperatorFunction, Observable, OperatorFunction } from "rxjs";
import { catchError, EMPTY, endWith, map, merge, noop, of, Subject, startWith, switchMap, takeWhile, tap } from "rxjs";
import { isAlert } from "../classify/assessment.js";
import { classifyAndRemark } from "../classify/coverage.js";
import { samplesOf } from "../classify/pipeline.js";
import { prepare } from "../classify/setup.js";
import type { Sample } from "../drive/channels.js";
import { Course } from "../drive/course.js";
import type { Log, Remark } from "../drive/log.js";
import { signalsOf } from "../model/features.js";
import { collect } from "./collect.js";
import { display } from "./display.js";
import type { JudgedLog, MonitorEvent, MonitorSettings, Playback, Subscriber } from "./events.js";
import { checkTimes } from "./live-times.js";
import { pace } from "./pace.js";
import { withPhoneYaw } from "./phone.js";
import { summariseTrips } from "./summaries.js";
import { watchdog } from "./watchdog.js";

export interface LiveSource extends Pick<Log, "id" | "facts"> {
  samples: Observable<Sample>;
  /** A mounted phone's rates of turn, or null while it cannot be trusted. */
  phoneYaw?: Observable<number | null>;
  /** Each says that the samples have stopped, and why, where the source can tell. */
  outages?: Observable<string>;
}

/** Opens a log anew, as a replay is judged again when the settings change. */
export type OpenLog = (remark: Remark) => Log;

/** Watches a car until its samples end. `settings` must give its present value at once. */
export function watch(
  source: LiveSource,
  settings: Observable<MonitorSettings>,
  remark: Remark,
): Observable<MonitorEvent> {
  return source.samples.pipe(
    checkTimes(source.id, remark),
    withCourse(),
    withPhoneYaw(source.phoneYaw ?? EMPTY),
    judge(source.id, settings, remark),
    watchdog(source.outages ?? EMPTY),
    display(),
    summariseTrips(source),
    startWith<MonitorEvent>({ type: "opened", source: "Live" }),
  );
}

/** Plays a log, as `controls` say. It is judged whole first, which is why pausing and seeking can change no alert. */
export function replay(
  open: OpenLog,
  settings: Observable<MonitorSettings>,
  controls: Observable<Partial<Playback>>,
  remark: Remark,
): Observable<MonitorEvent> {
  const failures = new Subject<MonitorEvent>();
  const judgements = settings.pipe(
    switchMap((latest, turn) =>
      judgeWhole(open, latest, turn === 0 ? remark : noop).pipe(
        catchError((error) => {
          failures.next({ type: "failed", error });
          return EMPTY;
        }),
      ),
    ),
  );
  return merge(failures, judgements.pipe(pace(controls)));
}

/** Hands each event to those subscribers that are there, in order. */
export function fanOut(...subscribers: (Subscriber | undefined)[]): MonoTypeOperatorFunction<MonitorEvent> {
  return tap((event) => {
    for (const subscriber of subscribers) subscriber?.(event);
  });
}

/** Samples that have only positions get a speed and a heading, as they would in a file. */
function withCourse(): MonoTypeOperatorFunction<Sample> {
  const course = new Course();
  return map((sample) => course.complete(sample));
}

function judgeWhole(open: OpenLog, settings: MonitorSettings, tell: Remark): Observable<JudgedLog> {
  const remarks: string[] = [];
  const remark = (text: string) => {
    remarks.push(text);
    tell(text);
  };
  const log = open(remark);
  log.askFor?.(signalsOf(settings.model));
  return samplesOf(log).pipe(
    judge(log.id, of(settings), remark),
    display(),
    summariseTrips(log),
    collect(log, settings, remarks),
  );
}

/** Samples to assessments and alerts, among the changes of settings, and then the end. */
export function judge(
  id: string,
  settings: Observable<MonitorSettings>,
  remark: Remark,
): OperatorFunction<Sample, MonitorEvent> {
  return (samples) =>
    merge(
      settings.pipe(map((latest): MonitorEvent => ({ type: "settings", settings: latest }))),
      samples.pipe(
        classifyAndRemark(settings.pipe(map(prepare)), id, remark),
        map((event): MonitorEvent => (isAlert(event) ? { type: "alert", alert: event } : event)),
        endWith<MonitorEvent, [MonitorEvent]>({ type: "ended" }),
      ),
    ).pipe(takeWhile(({ type }) => type !== "ended", true));
}

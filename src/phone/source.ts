// The phone as a live source: its fixes, its motion sensors and any dongle go in, and samples come out.

import type { Observable } from "rxjs";
import { distinctUntilChanged, filter, fromEvent, interval, map, merge, retry, startWith, tap, timer } from "rxjs";
import { phoneReadings } from "../dashboard/pages/drive/device-motion.js";
import type { Sample } from "../drive/channels.js";
import { MountedPhone } from "../drive/phone/mounted-phone.js";
import { roundTo } from "../drive/units.js";
import type { LiveSource } from "../monitor/monitor.js";
import { fixes } from "./gps.js";

/** A fix, or a dongle's speed, is waited for this many seconds. */
const LONGEST_WAIT = 2.6;
const CHECK_MILLISECONDS = 100;
/** The user may allow the location later, in the phone's settings. */
const ASKING_MILLISECONDS = 3000;

/** `car` gives a dongle's readings. While they come, its speed is preferred. */
export function phoneSource(car: Observable<Sample>): Pick<LiveSource, "samples" | "outages"> {
  const phone = new MountedPhone();
  const begunAt = Date.now();
  // The steady clock stands still while a phone sleeps, so the wall clock is used.
  const now = () => roundTo((Date.now() - begunAt) / 1000, 3);
  const heardAt = { gps: -Infinity, car: -Infinity };
  const isHeard = (source: keyof typeof heardAt) => Math.abs(now() - heardAt[source]) <= LONGEST_WAIT;
  let isRefused = false;

  const outage = (): string | undefined => {
    if (document.hidden) return "The app is hidden";
    if (isHeard("gps") || isHeard("car")) return undefined;
    if (isRefused) return "Location is refused";
    return heardAt.gps === -Infinity ? "Waiting for GPS" : "GPS is lost";
  };
  const hear = (source: keyof typeof heardAt, sample: Sample) => {
    if (sample.speed !== undefined) heardAt[source] = now();
    const speed = source === "gps" && isHeard("car") ? undefined : sample.speed;
    return phone.hear({ ...sample, speed, time: now() }, source === "gps");
  };

  const byGps = fixes.pipe(
    tap({
      next: () => {
        isRefused = false;
      },
      error: () => {
        isRefused = true;
      },
    }),
    retry({ delay: () => timer(ASKING_MILLISECONDS) }),
    map((fix) => hear("gps", fix)),
  );
  const byCar = car.pipe(map((sample) => hear("car", sample)));
  const byMotion = phoneReadings.pipe(
    map((reading) => phone.sense(now(), reading)),
    filter((sample) => sample !== undefined),
  );

  const samples = merge(byGps, byCar, byMotion).pipe(filter(() => outage() === undefined));
  const outages = merge(interval(CHECK_MILLISECONDS), fromEvent(document, "visibilitychange")).pipe(
    startWith(undefined),
    map(outage),
    distinctUntilChanged(),
    filter((reason) => reason !== undefined),
  );
  return { samples, outages };
}

import type { MonoTypeOperatorFunction } from "rxjs";
import type { Log } from "../drive/log.js";
import type { Model } from "../model/model.js";
import { fuelOf } from "../model/model.js";
import { summarise } from "../report/summarise.js";
import { TripCutter } from "../trip/cutter.js";
import type { MonitorEvent } from "./events.js";
import { addEvents } from "./events.js";
import { LONG_SILENCE } from "./watchdog.js";

/** Adds the latest trip's `summary`. A dongle's link never ends, so a car that has fallen silent gets one too. */
export function summariseTrips(log: Pick<Log, "id" | "facts">): MonoTypeOperatorFunction<MonitorEvent> {
  return addEvents((emit) => {
    let model: Model;
    let cutter: TripCutter;
    let speed = Infinity;
    return (event) => {
      if (event.type === "settings") {
        model = event.settings.model;
        cutter ??= new TripCutter(log, fuelOf(model));
      } else if (event.type === "assessment") {
        const ended = cutter.add(event);
        if (ended) emit({ type: "trip", summary: summarise(ended, log, model) });
        speed = event.motion.speed ?? speed;
      } else if (event.type === "alert") {
        cutter.addAlert(event.alert);
      } else if (event.type === "ended" || (event.type === "silence" && isOver(speed, event.seconds))) {
        emit({ type: "summary", summary: summarise(cutter.latest(), log, model) });
      }
    };
  });
}

/** In km/h. A link that drops out at speed must not put a report in front of the driver at once. */
const PARKING_SPEED = 10;
const isOver = (speed: number, silentSeconds: number) => speed < PARKING_SPEED || silentSeconds >= LONG_SILENCE;

import type { MonoTypeOperatorFunction } from "rxjs";
import type { Log } from "../drive/log.js";
import type { Model } from "../model/model.js";
import { fuelOf } from "../model/model.js";
import { summarise } from "../report/summarise.js";
import { TripCutter } from "../trip/cutter.js";
import type { MonitorEvent } from "./events.js";
import { addEvents } from "./events.js";

/** Adds the latest trip's `summary`. A dongle's link never ends, so a car that has stopped and fallen silent gets one too. */
export function summariseTrips(log: Pick<Log, "id" | "facts">): MonoTypeOperatorFunction<MonitorEvent> {
  return addEvents((emit) => {
    let model: Model;
    let cutter: TripCutter;
    let speed: number | undefined;
    return (event) => {
      if (event.type === "settings") {
        model = event.settings.model;
        cutter ??= new TripCutter(log, fuelOf(model));
      } else if (event.type === "assessment") {
        cutter.add(event);
        speed = event.motion.speed;
      } else if (event.type === "alert") {
        cutter.addAlert(event.alert);
      } else if (event.type === "ended" || (event.type === "silence" && speed === 0)) {
        emit({ type: "summary", summary: summarise(cutter.latest(), log, model) });
      }
    };
  });
}

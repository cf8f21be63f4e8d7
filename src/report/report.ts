import { isAlert } from "../classify/assessment.js";
import { classify, samplesOf } from "../classify/pipeline.js";
import type { Setup } from "../classify/setup.js";
import type { Log } from "../drive/log.js";
import { signalsOf } from "../model/features.js";
import type { Fuel } from "../model/fuel.js";
import type { Model } from "../model/model.js";
import { fuelOf } from "../model/model.js";
import { TripCutter } from "../trip/cutter.js";
import type { TripSummary } from "../trip/summary.js";
import type { Trip } from "../trip/trip.js";
import { DepartureFinder } from "./departures.js";
import { summarise } from "./summarise.js";

export interface ReportOptions {
  /** By default the model's, or else petrol. */
  fuel?: Fuel;
  /** An instructor's model. */
  against?: Model;
}

/** Rates each trip in a log. */
export async function reportOn(log: Log, setup: Setup, options: ReportOptions = {}): Promise<TripSummary[]> {
  const { fuel = fuelOf(setup.model), against } = options;
  const summaries: TripSummary[] = [];
  const cutter = new TripCutter(log, fuel);
  const finder = against && new DepartureFinder(against);
  let ended: Trip | undefined;
  const rate = (trip: Trip | undefined) => {
    if (!trip || trip === ended) return;
    summaries.push(summarise(trip, log, setup.model, fuel));
    ended = trip;
  };
  log.askFor?.([...signalsOf(setup.model), ...signalsOf(against ?? setup.model)]);
  await samplesOf(log)
    .pipe(classify(setup))
    .forEach((event) => {
      if (isAlert(event)) cutter.addAlert(event);
      else {
        rate(cutter.add(event));
        finder?.add(event.sample);
      }
    });
  rate(cutter.latest());
  return summaries.map((summary, at) => ({
    ...summary,
    trip: at + 1,
    trips: summaries.length,
    departures: finder?.between(summary.from, summary.from + summary.seconds),
    baseline: against?.baseline?.share,
  }));
}

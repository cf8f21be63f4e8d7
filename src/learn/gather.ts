import { type Car, TYPICAL_CAR } from "../drive/car.js";
import { InputError } from "../drive/input-error.js";
import type { Log } from "../drive/log.js";
import { quote } from "../ingest/quote.js";
import { DEFAULT_FEATURES, type Feature, MOST_FEATURES, signalsOf } from "../model/features.js";
import { applyCar, fitCar } from "./fit-car.js";
import { STANDING_SPEED } from "./names.js";
import type { OnProgress } from "./progress.js";
import { readLogs } from "./read-logs.js";
import { LearningSeries, ROW_SECONDS } from "./table.js";

/** Some drives, ready to be clustered. */
export interface Driving {
  series: LearningSeries;
  car: Car;
  features: Feature[];
}

const LEAST_SECONDS = 3;

export async function gatherDriving(
  logs: readonly Log[],
  wanted: readonly Feature[] | undefined,
  onProgress?: OnProgress,
): Promise<Driving> {
  const features = [...new Set(wanted ?? DEFAULT_FEATURES)];
  if (features.length > MOST_FEATURES) throw new InputError(`a model may have ${MOST_FEATURES} features at most`);
  const series = new LearningSeries(signalsOf({ features }));
  await readLogs(logs, { car: TYPICAL_CAR, features }, () => series.startLog(), onProgress);
  if (series.length * ROW_SECONDS < LEAST_SECONDS) {
    throw new InputError(
      `${logs.map(({ id }) => id).join(", ")}: under ${LEAST_SECONDS} s of driving is too little to learn from`,
    );
  }
  if (!series.column("speed").some((speed) => speed >= STANDING_SPEED))
    throw new InputError("the car never moves, so there is nothing to learn");
  const absent = wanted?.find((feature) => !series.has(feature));
  if (absent) throw new InputError(`none of these drives has ${quote(absent)}, so it cannot be a feature`);
  const car = fitCar(series);
  applyCar(series, car);
  // The loads stay even where no drive has them, for the hazards that are inherited.
  return { series, car, features: features.filter((feature) => feature !== "throttle" || series.has(feature)) };
}

import { type Car, TYPICAL_CAR } from "../drive/car.js";
import { InputError } from "../drive/input-error.js";
import type { Log } from "../drive/log.js";
import { DEFAULT_FEATURES, type Feature } from "../model/features.js";
import { applyCar, fitCar } from "./fit-car.js";
import type { OnProgress } from "./progress.js";
import { readLogs } from "./read-logs.js";
import { LearningSeries, ROW_SECONDS } from "./table.js";

/** Some drives, ready to be clustered. */
export interface Driving {
  series: LearningSeries;
  car: Car;
  /** A default feature that no drive has is left out. */
  features: Feature[];
  hasDefaultFeatures: boolean;
}

const LEAST_SECONDS = 3;

export async function gatherDriving(
  logs: readonly Log[],
  wanted: readonly Feature[] | undefined,
  onProgress?: OnProgress,
): Promise<Driving> {
  const series = new LearningSeries();
  await readLogs(logs, TYPICAL_CAR, () => series.startLog(), onProgress);
  if (series.length * ROW_SECONDS < LEAST_SECONDS) {
    throw new InputError(
      `${logs.map(({ id }) => id).join(", ")}: under ${LEAST_SECONDS} s of driving is too little to learn from`,
    );
  }
  const absent = wanted?.find((feature) => !series.has(feature));
  if (absent) throw new InputError(`none of these drives has ${absent}, so it cannot be a feature`);
  const car = fitCar(series);
  applyCar(series, car);

  const chosen = new Set(wanted ?? DEFAULT_FEATURES);
  const hasDefaultFeatures =
    chosen.size === DEFAULT_FEATURES.length && DEFAULT_FEATURES.every((feature) => chosen.has(feature));
  return { series, car, features: [...chosen].filter((feature) => series.has(feature)), hasDefaultFeatures };
}

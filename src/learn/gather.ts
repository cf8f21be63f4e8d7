import { type Car, TYPICAL_CAR } from "../drive/car.js";
import { InputError } from "../drive/input-error.js";
import type { Trip } from "../drive/trip.js";
import { DEFAULT_FEATURES, type Feature, SLOT } from "../model/features.js";
import { applyCar, fitCar } from "./fit-car.js";
import type { OnProgress } from "./progress.js";
import { readTrips } from "./read-trips.js";
import { resampleInto } from "./resampler.js";
import { MotionTable, ROW_SECONDS } from "./table.js";

/** Some drives, ready to be clustered. */
export interface Driving {
  table: MotionTable;
  car: Car;
  /** A default feature that no drive has is left out. */
  features: Feature[];
  hasDefaultFeatures: boolean;
}

const LEAST_SECONDS = 3;

export async function gatherDriving(
  trips: readonly Trip[],
  wanted: readonly Feature[] | undefined,
  onProgress?: OnProgress,
): Promise<Driving> {
  const table = new MotionTable();
  await readTrips(trips, TYPICAL_CAR, () => resampleInto(table), onProgress);
  if (table.count * ROW_SECONDS < LEAST_SECONDS) {
    throw new InputError(
      `${trips.map(({ id }) => id).join(", ")}: under ${LEAST_SECONDS} s of driving is too little to learn from`,
    );
  }
  const absent = wanted?.find((feature) => !table.has(SLOT[feature]));
  if (absent) throw new InputError(`none of these drives has ${absent}, so it cannot be a feature`);
  const car = fitCar(table);
  applyCar(table, car);

  const chosen = new Set(wanted ?? DEFAULT_FEATURES);
  const hasDefaultFeatures =
    chosen.size === DEFAULT_FEATURES.length && DEFAULT_FEATURES.every((feature) => chosen.has(feature));
  return { table, car, features: [...chosen].filter((feature) => table.has(SLOT[feature])), hasDefaultFeatures };
}

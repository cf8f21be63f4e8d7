import type { Clustering, Steps } from "../cluster/clustering.js";
import { chooseKSteps } from "../cluster/kmeans/choose-k.js";
import { kmeansSteps } from "../cluster/kmeans/kmeans.js";
import { countOf } from "../cluster/points.js";
import { TYPICAL_CAR } from "../drive/car.js";
import { InputError } from "../drive/input-error.js";
import type { Trip } from "../drive/trip.js";
import { DEFAULT_FEATURES, type Feature, SLOT } from "../model/features.js";
import { MODEL_FORMAT, MODEL_VERSION, type Model } from "../model/model.js";
import { applyCar, fitCar } from "./fit-car.js";
import { groupRows } from "./grouping.js";
import { makeModes } from "./modes.js";
import { type Progress, readTrips } from "./read-trips.js";
import { resampleInto } from "./resampler.js";
import { areDefault } from "./space.js";
import { MotionTable, ROW_SECONDS } from "./table.js";

export interface LearnOptions {
  features?: readonly Feature[];
  /** The number of modes, all told. By default it is chosen from the drives. */
  k?: number;
  seed?: number;
  onProgress?: (progress: Progress) => void;
}

const LEAST_SECONDS = 10;

/** Learns the car and its modes. The same trips and seed give the same model. */
export async function learn(trips: readonly Trip[], options: LearnOptions = {}): Promise<Model> {
  const { k, seed, onProgress } = options;
  const table = new MotionTable();
  await readTrips(trips, TYPICAL_CAR, () => resampleInto(table), onProgress);
  if (table.count * ROW_SECONDS < LEAST_SECONDS) {
    throw new InputError(
      `${trips.map((trip) => trip.id).join(", ")}: under ${LEAST_SECONDS} s of driving is too little to learn from`,
    );
  }
  const car = fitCar(table);
  applyCar(table, car);

  const features = presentFeatures(table, options.features);
  const groups = groupRows(table, {
    features,
    defaultSpace: areDefault(options.features ?? DEFAULT_FEATURES),
    k,
    cluster: (points, count) =>
      follow(count ? kmeansSteps(points, { k: count, seed }) : chooseKSteps(points, { seed }), onProgress),
  });
  return { format: MODEL_FORMAT, version: MODEL_VERSION, features, car, modes: makeModes(table, groups, features) };
}

/** A default feature that no drive has is left out; one that was asked for is an error. */
function presentFeatures(table: MotionTable, wanted: readonly Feature[] | undefined): Feature[] {
  const absent = wanted?.find((feature) => !table.has(SLOT[feature]));
  if (absent) throw new InputError(`none of these drives has ${absent}, so it cannot be a feature`);
  return [...new Set(wanted ?? DEFAULT_FEATURES)].filter((feature) => table.has(SLOT[feature]));
}

function follow(steps: Steps<Clustering>, onProgress: LearnOptions["onProgress"]): Clustering {
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
    const { run, round, centres } = next.value;
    if (round === 0) onProgress?.({ stage: "clustering", clusters: countOf(centres), run });
  }
}

import type { MethodOptions } from "../cluster/methods.js";
import { type Algorithm, takes } from "../cluster/parameters.js";
import type { Log } from "../drive/log.js";
import type { Feature } from "../model/features.js";
import type { Fuel } from "../model/fuel.js";
import { MODEL_FORMAT, MODEL_VERSION, type Model } from "../model/model.js";
import { fitConsumption } from "./fit-consumption.js";
import { gatherDriving } from "./gather.js";
import { groupsOf, setApart } from "./grouping.js";
import { clusterDriving } from "./method.js";
import { makeModes } from "./modes.js";
import type { OnProgress } from "./progress.js";
import { pointsOf } from "./space.js";

export interface LearnOptions extends MethodOptions {
  /** k-means by default. */
  algorithm?: Algorithm;
  features?: readonly Feature[];
  /** The number of modes, all told. By default it is chosen from the drives. */
  k?: number;
  /** What the car burns. Air flow tells a petrol engine's fuel rate, but not a diesel's. */
  fuel?: Fuel;
  onProgress?: OnProgress;
}

/** Learns the car and its modes. The same logs and seed give the same model. */
export async function learn(logs: readonly Log[], options: LearnOptions = {}): Promise<Model> {
  const { algorithm = "kmeans", features: wanted, fuel, onProgress, ...parameters } = options;
  const k = takes(algorithm, "k") ? options.k : undefined;
  const driving = await gatherDriving(logs, wanted, onProgress);
  const { series, car, features } = driving;
  const { apart, everyday } = setApart(series, features, k);
  const clustering = clusterDriving(
    pointsOf(driving, everyday),
    { ...parameters, algorithm, k: k && k - apart.length },
    onProgress,
  );
  const modes = makeModes(series, [...apart, ...groupsOf(everyday, clustering)], features);
  const consumption = fitConsumption(series, fuel ?? "petrol");
  return {
    format: MODEL_FORMAT,
    version: MODEL_VERSION,
    features,
    car,
    ...(fuel && { fuel }),
    ...(consumption && { thirst: consumption }),
    modes,
  };
}

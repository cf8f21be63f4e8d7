import type { Motion } from "../drive/motion.js";

/** The parts of Motion that modes can be made of. */
export const FEATURES = [
  "speed",
  "throttle",
  "lateral",
  "longitudinal",
  "steering",
  "yaw",
  "rpm",
  "fuel",
  "airflow",
] as const;
export type Feature = (typeof FEATURES)[number];

/** Raw steering would spend the clusters on parking; the accelerations that follow from it do not. */
export const DEFAULT_FEATURES: readonly Feature[] = ["speed", "throttle", "lateral", "longitudinal"];

/** The least standard deviation of a mode. Real signals sit on exact values, which would make a mode a spike. */
export const LEAST_SPREAD: Record<Feature, number> = {
  speed: 1,
  throttle: 8,
  lateral: 0.3,
  longitudinal: 0.3,
  steering: 5,
  yaw: 1,
  rpm: 100,
  fuel: 0.3,
  airflow: 1,
};

/** Writes every feature in the order of `FEATURES`, with NaN for a missing one. Left and right are alike. */
export function writeFeatures(motion: Motion, row: Float64Array): void {
  row[0] = motion.speed ?? Number.NaN;
  row[1] = motion.throttle ?? Number.NaN;
  row[2] = Math.abs(motion.lateral ?? Number.NaN);
  row[3] = motion.longitudinal ?? Number.NaN;
  row[4] = Math.abs(motion.steering ?? Number.NaN);
  row[5] = Math.abs(motion.yaw ?? Number.NaN);
  row[6] = motion.rpm ?? Number.NaN;
  row[7] = motion.fuel ?? Number.NaN;
  row[8] = motion.airflow ?? Number.NaN;
}

/** Each feature's place in such a row. */
export const SLOT = Object.fromEntries(FEATURES.map((feature, slot) => [feature, slot])) as Record<Feature, number>;

export const FEATURE_TITLES: Record<Feature, string> = {
  speed: "speed, km/h",
  throttle: "throttle, %",
  lateral: "lateral, m/s²",
  longitudinal: "longitudinal, m/s²",
  steering: "steering, °",
  yaw: "yaw rate, °/s",
  rpm: "engine, rpm",
  fuel: "fuel, L/h",
  airflow: "air flow, g/s",
};

import type { Car } from "../drive/car.js";
import { type Axis, SEVERITY, type Verdict } from "../drive/limits.js";
import type { Feature } from "./features.js";
import type { Consumption, Fuel } from "./fuel.js";

export const MODEL_FORMAT = "modewatch-model";
export const MODEL_VERSION = 1;
export const MOST_MODES = 64;

/** What marks a mode as a hard manoeuvre, and not everyday driving. */
export interface Manoeuvre {
  axis: Axis;
  /** The level of its members when it was learned. Unlike the verdict, it is not the user's to change. */
  level: Exclude<Verdict, "safe">;
  /** The load along the axis, in m/s², below which no sample belongs to it. */
  onset: number;
}

export interface Mode {
  name: string;
  verdict: Verdict;
  manoeuvre?: Manoeuvre;
  /** The driving time behind it. Its share of all modes' time is its weight. */
  seconds: number;
  /** Its members' mean speed in km/h, and throttle in percent, whether or not those are features. */
  typical: { speed: number; throttle?: number };
  /** Its Gaussian, over the model's features. */
  mean: number[];
  covariance: number[][];
  /** How often it gives way to each mode, in changes for each second spent in it. */
  rates: number[];
}

export interface Model {
  format: typeof MODEL_FORMAT;
  version: typeof MODEL_VERSION;
  features: Feature[];
  car: Car;
  /** Where the user has said. */
  fuel?: Fuel;
  /** Where some of the drives logged fuel. */
  thirst?: Consumption;
  modes: Mode[];
}

/** Each mode's share of the time. */
export function weightsOf({ modes }: Pick<Model, "modes">): number[] {
  const total = modes.reduce((sum, mode) => sum + mode.seconds, 0);
  return modes.map((mode) => mode.seconds / total);
}

/** The order in which people read modes: everyday ones by rising speed, then the manoeuvres by rising level. */
export function byLevelThenSpeed(a: Mode, b: Mode): number {
  const severity = ({ manoeuvre }: Mode) => SEVERITY[manoeuvre?.level ?? "safe"];
  return severity(a) - severity(b) || a.typical.speed - b.typical.speed;
}

/** Readable JSON, with each row of numbers on one line. */
export function formatModel(model: Model): string {
  const numberList = /\[\n([-+\d.e,\s]+)\]/g;
  const json = JSON.stringify(model, null, 2);
  return `${json.replace(numberList, (_, numbers: string) => `[${numbers.trim().replace(/\s+/g, " ")}]`)}\n`;
}

export const fuelOf = (model: Model): Fuel => model.fuel ?? "petrol";

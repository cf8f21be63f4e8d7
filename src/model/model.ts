import type { Car } from "../drive/car.js";
import { AXES, type Axis, SEVERITY, type Verdict } from "../drive/limits.js";
import type { Draw } from "./electric.js";
import type { Feature } from "./features.js";
import type { Consumption, Fuel } from "./fuel.js";

export const MODEL_FORMAT = "modewatch-model";
export const MODEL_VERSION = 2;
export const MOST_MODES = 64;
export const LONGEST_NAME = 60;

/** What a mode's members led to along one axis, within the next second. */
export interface Sequel {
  /** The share of them that passed a dry road's limit. */
  risk: number;
  /** By how many m/s² the load still grew: the mean, the variance, and the covariance with each feature. */
  growth: number;
  variance: number;
  covariance: number[];
}

export interface Mode {
  name: string;
  /** The worst that it may say. Where the user has made this worse than `learnedVerdict`, it is said throughout the mode. */
  verdict: Verdict;
  /** The user's words for that. */
  advice?: string;
  /** The share of its members that passed a grip limit within the next second, and the verdict that follows from it. */
  risk: number;
  learnedVerdict: Verdict;
  /** The driving time behind it, and how much of that was inherited from the built-in model. */
  seconds: number;
  inherited?: number;
  /** Its members' mean speed in km/h, and throttle in percent, whether or not those are features. */
  typical: { speed: number; throttle?: number };
  /** Its Gaussian, over the model's features. */
  mean: number[];
  covariance: number[][];
  /** For each axis that its members' sensors watched. */
  leadsTo: Partial<Record<Axis, Sequel>>;
  /** How often it gives way to each mode, in changes for each second spent in it. */
  rates: number[];
  /** A few of its members, to draw: for each feature a list of values, with null for a missing one. */
  members?: (number | null)[][];
}

/** How far a model's own drives stray from its safe modes: beyond `distance` standard deviations, for `share` of their time. */
export interface Baseline {
  distance: number;
  share: number;
}

export interface Model {
  format: typeof MODEL_FORMAT;
  version: typeof MODEL_VERSION;
  features: Feature[];
  car: Car;
  /** Where the user has said, or the drives show an electric car. */
  fuel?: Fuel;
  /** Where some of the drives logged fuel. */
  consumption?: Consumption;
  /** Where some of them logged an electric car's battery. */
  draw?: Draw;
  baseline?: Baseline;
  modes: Mode[];
}

export const ownSeconds = ({ seconds, inherited = 0 }: Mode) => Math.max(0, seconds - inherited);

/** Each mode's share of the time that the model's own drives spent. */
export function sharesOf({ modes }: Pick<Model, "modes">): number[] {
  const total = modes.reduce((sum, mode) => sum + ownSeconds(mode), 0);
  return modes.map((mode) => ownSeconds(mode) / (total || 1));
}

/** A safe mode that is mostly of the model's own drives, and so part of what an instructor has shown. */
export const isShownSafe = (mode: Mode) => mode.verdict === "safe" && ownSeconds(mode) > mode.seconds / 2;

export const isMarked = ({ verdict, learnedVerdict }: Mode) => SEVERITY[verdict] > SEVERITY[learnedVerdict];

/** The axis on which most of a mode's risk lies. */
export function riskiestAxis({ leadsTo }: Pick<Mode, "leadsTo">): Axis {
  return AXES.reduce((worst, axis) => ((leadsTo[axis]?.risk ?? 0) > (leadsTo[worst]?.risk ?? 0) ? axis : worst));
}

/** Readable JSON, with each row of numbers on one line. */
export function formatModel(model: Model): string {
  const numberList = /\[\n([-+\d.enul,\s]+)\]/g;
  const json = JSON.stringify(model, null, 2);
  return `${json.replace(numberList, (_, numbers: string) => `[${numbers.trim().replace(/\s+/g, " ")}]`)}\n`;
}

export const fuelOf = (model: Model): Fuel => model.fuel ?? "petrol";

/** A name that is not among those `taken`. */
export function numbered(name: string, taken: { has(name: string): boolean }): string {
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = `${name} ${copy}`;
  return free;
}

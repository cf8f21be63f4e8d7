import type { Axis, Limits, Loads } from "../drive/limits.js";
import { AXES, BRISK, LIMIT_PRESETS, SEVERITY } from "../drive/limits.js";
import type { Motion } from "../drive/motion.js";
import type { Feature } from "../model/features.js";
import { writeFeatures } from "../model/features.js";
import { Fit } from "../model/fit.js";
import type { Mode, Model } from "../model/model.js";
import type { Alert } from "./assessment.js";

/** The chances of passing a limit within the next second, from which the modes call for each level. */
const CHANCES = { caution: 0.3, unsafe: 0.5 };
/** An axis that uses less than this share of its limit is not looked at, which is so nearly all of the time. */
const LEAST_SHARE_OF_LIMIT = 0.45;

/** The level that the modes call for along one axis, and the mode that has the most say in it. */
export interface Warning {
  level: Alert["level"];
  mode: Mode;
}
export type Warnings = Partial<Record<Axis, Warning>>;

/**
 * The early warning. Each mode that the sample belongs to tells how many of its members that were like it went on to
 * pass a limit. Modes are learned for a dry road, so under other limits they see each load as that share of the dry one.
 */
export class Foresight {
  private readonly fit: Fit;
  private readonly row: Float64Array;
  /** The worst that each mode may say of grip: nothing if it was learned as safe, and no more than the user has lowered it to. */
  private readonly severities: number[];
  /** By feature. A hazard is the same at any speed and pedal, whichever the few on record had, if the loads can tell it. */
  private readonly isIgnored: boolean[];

  constructor(
    private readonly model: Model,
    private readonly limits: Limits,
  ) {
    // A safe mode vouches only for driving that is like its members'.
    this.fit = new Fit(
      model,
      model.modes.map(({ learnedVerdict }) => learnedVerdict === "safe"),
    );
    this.row = new Float64Array(model.features.length);
    const hasLoads = model.features.includes("lateral") && model.features.includes("longitudinal");
    this.isIgnored = model.features.map((feature) => hasLoads && (feature === "speed" || feature === "throttle"));
    this.severities = model.modes.map(({ verdict, learnedVerdict }) => {
      if (SEVERITY[verdict] < SEVERITY[learnedVerdict]) return SEVERITY[verdict];
      return learnedVerdict === "safe" ? SEVERITY.safe : SEVERITY.unsafe;
    });
  }

  /** Undefined if no mode warns. */
  warn(motion: Motion, loads: Loads, likely: number): Warnings | undefined {
    const { limits } = this;
    const isCalm =
      loads.cornering < LEAST_SHARE_OF_LIMIT * limits.cornering &&
      loads.braking < LEAST_SHARE_OF_LIMIT * limits.braking &&
      loads.accelerating < LEAST_SHARE_OF_LIMIT * limits.accelerating;
    if (isCalm) return undefined;
    this.fit.measure(this.rowOnDryRoad(motion, loads), likely);
    let warnings: Warnings | undefined;
    AXES.forEach((axis, at) => {
      const share = loads[axis] / limits[axis];
      const warning =
        share < LEAST_SHARE_OF_LIMIT ? undefined : this.warnAlong(at, (1 - share) * LIMIT_PRESETS.dry[axis]);
      // Limits that lie within ordinary driving leave no room for cautions.
      const isNeedless = warning?.level === "caution" && limits[axis] <= BRISK[axis];
      if (warning && !isNeedless) warnings = { ...warnings, [axis]: warning };
    });
    return warnings;
  }

  private rowOnDryRoad(motion: Motion, { braking }: Loads): Float64Array {
    const { row, limits } = this;
    const { features } = this.model;
    writeFeatures(motion, features, row);
    for (let at = 0; at < features.length; at++) {
      const axis = features[at] === "longitudinal" ? (braking > 0 ? "braking" : "accelerating") : "cornering";
      if (this.isIgnored[at]) row[at] = Number.NaN;
      if (GROWS_WITH_LOAD.has(features[at])) row[at] *= LIMIT_PRESETS.dry[axis] / limits[axis];
    }
    return row;
  }

  /** `room` is the m/s² by which the load may still grow. */
  private warnAlong(axis: number, room: number): Warning | undefined {
    const { shortfalls, densities } = this.fit;
    const caution = { chance: 0, most: 0, mode: 0 };
    const unsafe = { chance: 0, most: 0, mode: 0 };
    let total = 0;
    for (let mode = 0; mode < shortfalls.length; mode++) {
      if (shortfalls[mode] === -Infinity) continue;
      const membership = Math.exp(shortfalls[mode]);
      total += membership;
      if (this.severities[mode] === SEVERITY.safe) continue;
      const chance = membership * densities.chanceOfGrowth(mode, axis, room);
      tally(caution, mode, chance);
      if (this.severities[mode] === SEVERITY.unsafe) tally(unsafe, mode, chance);
    }
    const { modes } = this.model;
    if (unsafe.chance >= CHANCES.unsafe * total) return { level: "unsafe", mode: modes[unsafe.mode] };
    return caution.chance >= CHANCES.caution * total ? { level: "caution", mode: modes[caution.mode] } : undefined;
  }
}

const GROWS_WITH_LOAD = new Set<Feature>(["lateral", "longitudinal", "rise", "steering", "yaw"]);

function tally(sum: { chance: number; most: number; mode: number }, mode: number, chance: number): void {
  sum.chance += chance;
  if (chance <= sum.most) return;
  sum.most = chance;
  sum.mode = mode;
}

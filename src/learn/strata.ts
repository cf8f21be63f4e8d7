import { AXES, type Axis, BRISK, LIMIT_PRESETS, SEVERITY, verdictOn } from "../drive/limits.js";
import { roundTo } from "../drive/units.js";
import { type Feature, SLOT } from "../model/features.js";
import type { Manoeuvre } from "../model/model.js";
import type { LearningSeries } from "./table.js";

/**
 * Hard manoeuvres are well under 1% of any recording, and clustering would swallow them. So each sort is set apart
 * before it, and becomes a mode of its own.
 */
export interface Stratum {
  name: string;
  feature: Feature;
  manoeuvre: Manoeuvre;
}

/** Below this many km/h the car stands. */
export const STANDING_SPEED = 1.5;
/** A manoeuvre's mode may claim a sample from this share of the load at which its level begins. */
const ONSET_SHARE = 0.95;
/** Up to this many m/s² on both axes is surely everyday driving, and needs no closer look. */
const GENTLE = 2;
/** Verdicts are for a dry road, since the weather is no part of a model. */
const LIMITS = LIMIT_PRESETS.dry;

function stratum(name: string, axis: Axis, level: Manoeuvre["level"]): Stratum {
  const onset = roundTo(ONSET_SHARE * (level === "unsafe" ? LIMITS : BRISK)[axis], 2);
  return { name, feature: axis === "cornering" ? "lateral" : "longitudinal", manoeuvre: { axis, level, onset } };
}

/** In the order in which they get a mode, when there are few modes to give. */
export const STRATA: readonly Stratum[] = [
  stratum("Fast bend", "cornering", "unsafe"),
  stratum("Hard braking", "braking", "unsafe"),
  stratum("Brisk bend", "cornering", "caution"),
  stratum("Firm braking", "braking", "caution"),
  stratum("Hard acceleration", "accelerating", "unsafe"),
  stratum("Brisk acceleration", "accelerating", "caution"),
];

/** The stratum of a row, by the grip that it uses; undefined for everyday driving. */
export function stratumOf(series: LearningSeries, row: number): Stratum | undefined {
  if (!(series.at(row, SLOT.lateral) > GENTLE || Math.abs(series.at(row, SLOT.longitudinal)) > GENTLE))
    return undefined;
  const loads = series.loads(row);
  const severity = (axis: Axis) => SEVERITY[verdictOn(axis, loads, LIMITS)];
  const [axis] = AXES.toSorted((a, b) => severity(b) - severity(a) || loads[b] - loads[a]);
  return STRATA.find((candidate) => isStratum(candidate, { axis, level: verdictOn(axis, loads, LIMITS) }));
}

export function isStratum({ manoeuvre }: Stratum, other: { axis: Axis; level: string } | undefined): boolean {
  return manoeuvre.axis === other?.axis && manoeuvre.level === other.level;
}

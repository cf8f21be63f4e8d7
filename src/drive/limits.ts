/** The three ways of using grip. */
export const AXES = ["cornering", "braking", "accelerating"] as const;
export type Axis = (typeof AXES)[number];

/** A figure in m/s² for each way of using grip. */
export type Loads = Record<Axis, number>;

export const VERDICTS = ["safe", "caution", "unsafe"] as const;
export type Verdict = (typeof VERDICTS)[number];
export const SEVERITY: Record<Verdict, number> = { safe: 0, caution: 1, unsafe: 2 };

export function worse(first: Verdict, second: Verdict): Verdict {
  return SEVERITY[second] > SEVERITY[first] ? second : first;
}

/** The loads from which driving is unsafe. They are settings: no model or recording can relax them. */
export interface Limits extends Loads {
  /** In km/h. No speed limit is known without it. */
  topSpeed?: number;
}

export const LIMIT_PRESETS = {
  /** About half of what a dry road gives. */
  dry: { cornering: 4.5, braking: 4.6, accelerating: 4.5 },
  /** About three quarters of what a wet road gives. */
  wet: { cornering: 3.7, braking: 3.9, accelerating: 3.5 },
  /** Snow gives 2 to 3 m/s² in all. */
  snow: { cornering: 2.2, braking: 2.4, accelerating: 2.2 },
  /** A tall body leans, and its load shifts, long before the tyres slide. */
  van: { cornering: 3.6, braking: 4.2, accelerating: 4 },
  /**
   * A loaded truck rolls over before it slides. On a tilt table, 7 of 17 loaded tankers would tip below 0.35 g (Billing
   * and Patten, "An assessment of tank truck roll stability"), and a swerve takes less. This is about 0.25 g.
   */
  truck: { cornering: 2.5, braking: 3.5, accelerating: 2.5 },
} as const satisfies Record<string, Limits>;

/** Where ordinary driving ends and caution begins. It does not fall with the limits, so they add no cautions. */
export const BRISK: Loads = { cornering: 3.3, braking: 3.5, accelerating: 3.2 };

/** Below this many km/h a tight turn is parking, a surge is pulling away, and braking counts for a little less. */
const SLOWEST_JUDGED = 20;
const SLOW_BRAKING_SHARE = 0.85;
/** An axis that is this close to its own limit answers for the combined grip, even where the other one is higher. */
const SHARED_BLAME = 0.85;

/** The grip in use along each axis, from km/h and m/s². What is not known loads nothing. */
export function loadsOf(speed: number, lateral = 0, longitudinal = 0): Loads {
  const isSlow = speed < SLOWEST_JUDGED;
  return {
    cornering: isSlow ? 0 : Math.abs(lateral),
    braking: Math.max(0, -longitudinal) * (isSlow ? SLOW_BRAKING_SHARE : 1),
    accelerating: isSlow ? 0 : Math.max(0, longitudinal),
  };
}

/** How much of its limit an axis uses, where 1 is at the limit. Braking in a bend draws on the same grip. */
export function shareOfLimit(axis: Axis, loads: Loads, limits: Loads): number {
  const across = loads.cornering / limits.cornering;
  const along = loads.braking / limits.braking + loads.accelerating / limits.accelerating;
  const own = loads[axis] / limits[axis];
  const answers = own >= SHARED_BLAME || own >= Math.max(across, along);
  return answers ? Math.sqrt(across * across + along * along) : own;
}

/** `easing` below 1 lowers every threshold, so that a level is left later than it is entered. */
export function verdictOn(axis: Axis, loads: Loads, limits: Loads, easing = 1): Verdict {
  if (shareOfLimit(axis, loads, limits) >= easing) return "unsafe";
  return loads[axis] >= easing * BRISK[axis] ? "caution" : "safe";
}

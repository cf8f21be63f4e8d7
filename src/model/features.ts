import type { ChannelWith } from "../drive/channels.js";
import { CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import type { Motion } from "../drive/motion.js";
import { clamp } from "../drive/units.js";

/** A part of Motion that modes can be made of. */
export type MotionFeature = ChannelWith<"feature"> | "rise";
/** One of those, or else the name of a log's own column or signal. */
export type Feature = MotionFeature | (string & {});

export interface FeatureDefinition {
  title: string;
  unit: string;
  /** Sensors sit on exact values, so a mode's standard deviation is held to at least this. */
  leastSpread: number;
  /** The words for being off a mode. */
  lower: string;
  higher: string;
}

const CHANNEL_FEATURES = CHANNEL_NAMES.filter((channel) => CHANNELS[channel].feature) as ChannelWith<"feature">[];
const DEFINITIONS = new Map<Feature, FeatureDefinition>([
  ...CHANNEL_FEATURES.map((name) => [name, { ...CHANNELS[name], ...CHANNELS[name].feature }] as const),
  [
    "rise",
    { title: "rise of lateral", unit: "m/s³", leastSpread: 0.6, lower: "gentler steering", higher: "quicker steering" },
  ],
]);

export const MOTION_FEATURES = [...DEFINITIONS.keys()] as MotionFeature[];
/** Raw steering would spend the clusters on parking; the accelerations that follow from it do not. */
export const DEFAULT_FEATURES: readonly Feature[] = ["speed", "throttle", "lateral", "longitudinal", "rise"];
export const MOST_FEATURES = 16;
/** In m/s³. A quicker rise tells nothing more. */
const STEEPEST_RISE = 10;
/** Below this many km/h a quickly turned wheel foretells nothing: it is how a town corner begins. */
const SLOWEST_RISE = 30;

export const isLoad = (feature: Feature) => feature === "lateral" || feature === "longitudinal" || feature === "rise";
export const isSignal = (feature: Feature) => !DEFINITIONS.has(feature);
export const signalsOf = ({ features }: { features: readonly Feature[] }) => features.filter(isSignal);

export function definitionOf(feature: Feature): FeatureDefinition {
  const own = { title: feature, unit: "", leastSpread: 0, lower: `less ${feature}`, higher: `more ${feature}` };
  return DEFINITIONS.get(feature) ?? own;
}

/** Writes the features at the start of a row, with NaN for a missing one. */
export function writeFeatures(motion: Motion, features: readonly Feature[], row: Float64Array): void {
  for (let at = 0; at < features.length; at++) row[at] = readFeature(motion, features[at]) ?? Number.NaN;
}

/** Left and right are alike to a mode. The usual features are named here, as a lookup by name is slow. */
function readFeature(motion: Motion, feature: Feature): number | undefined {
  switch (feature) {
    case "speed":
      return motion.speed;
    case "throttle":
      return motion.throttle;
    case "longitudinal":
      return motion.longitudinal;
    case "lateral":
      return motion.lateral && Math.abs(motion.lateral);
    case "rise":
      if (motion.lateral === undefined) return undefined;
      return (motion.speed ?? 0) < SLOWEST_RISE ? 0 : clamp(motion.rise, 0, STEEPEST_RISE);
  }
  if (isSignal(feature)) return motion.signals?.[feature];
  const value = motion[feature as MotionFeature];
  return value && CHANNELS[feature as ChannelWith<"feature">].isSided ? Math.abs(value) : value;
}

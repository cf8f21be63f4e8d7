import type { ChannelWith } from "../drive/channels.js";
import { CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import type { Motion } from "../drive/motion.js";

/** The parts of Motion that modes can be made of. */
export type Feature = ChannelWith<"feature">;
export const FEATURES = CHANNEL_NAMES.filter((channel) => CHANNELS[channel].feature) as Feature[];

/** Raw steering would spend the clusters on parking; the accelerations that follow from it do not. */
export const DEFAULT_FEATURES: readonly Feature[] = ["speed", "throttle", "lateral", "longitudinal"];

/** Each feature's place in a row of features. */
export const SLOT = Object.fromEntries(FEATURES.map((feature, slot) => [feature, slot])) as Record<Feature, number>;
const ALL_SLOTS = Int32Array.from(FEATURES.keys());
const IS_SIDED = FEATURES.map((feature) => CHANNELS[feature].isSided === true);

/** Writes features into their slots of a row, with NaN for a missing one. */
export function writeFeatures(motion: Motion, row: Float64Array, slots: Int32Array = ALL_SLOTS): void {
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at];
    const value = motion[FEATURES[slot]] ?? Number.NaN;
    row[slot] = IS_SIDED[slot] ? Math.abs(value) : value;
  }
}

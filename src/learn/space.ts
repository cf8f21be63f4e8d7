import type { Points } from "../cluster/points.js";
import { CHANNELS } from "../drive/channels.js";
import type { Feature } from "../model/features.js";
import { SLOT } from "../model/features.js";
import type { Driving } from "./gather.js";
import { roadScale } from "./roads.js";
import type { LearningSeries } from "./table.js";

/**
 * How much of each default feature counts as much as a change of road. The pedal counts for little: it rests under
 * cruise control, and flutters faster than a mode should change.
 */
const DEFAULT_SCALES: Partial<Record<Feature, number>> = { throttle: 250, lateral: 6, longitudinal: 8 };

/**
 * The rows as points to cluster. The default features keep fixed scales, so that models are comparable; any other
 * choice is standardised. A missing value takes its column's mean, where it pulls towards no cluster.
 */
export function pointsOf({ series, features, hasDefaultFeatures }: Driving, rows: Int32Array): Points {
  const dimension = features.length;
  const data = new Float64Array(rows.length * dimension);
  features.forEach((feature, axis) => {
    const { mean, spread } = describeColumn(series, rows, SLOT[feature]);
    const scale =
      (hasDefaultFeatures && DEFAULT_SCALES[feature]) || Math.max(spread, CHANNELS[feature].feature.leastSpread);
    const byRoad = hasDefaultFeatures && feature === "speed";
    const slot = SLOT[feature];
    for (let point = 0; point < rows.length; point++) {
      const value = series.at(rows[point], slot);
      if (!Number.isNaN(value)) data[point * dimension + axis] = byRoad ? roadScale(value) : (value - mean) / scale;
    }
  });
  return { data, dimension };
}

function describeColumn(series: LearningSeries, rows: Int32Array, slot: number): { mean: number; spread: number } {
  let count = 0;
  let sum = 0;
  let squares = 0;
  for (let point = 0; point < rows.length; point++) {
    const value = series.at(rows[point], slot);
    if (Number.isNaN(value)) continue;
    count++;
    sum += value;
    squares += value * value;
  }
  const mean = sum / count;
  return { mean, spread: Math.sqrt(Math.max(0, squares / count - mean * mean)) };
}

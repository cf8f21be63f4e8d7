import type { Source } from "./recognise.js";
import { splitUnit, wordsOf } from "./recognise.js";
import { factorOf } from "./units.js";

/** A phone's raw vectors. Each has three places in a row of axes, in this order. */
export const VECTORS = ["acceleration", "gravity", "rotation"] as const;

export interface PhoneAxis {
  /** Its place in a row of axes. */
  place: number;
  /** To m/s² or degrees a second. */
  factor: number;
  /** Lower is better. */
  rank: number;
}

/** Best first. Core Motion, whose names SensorLog uses, gives forces with the opposite sign. */
const NAMES: readonly (readonly [(typeof VECTORS)[number], RegExp, sign?: number])[] = [
  ["acceleration", /^accelerometeracceleration$/, -1],
  ["acceleration", /^(total)?(acc|accel|acceleration|accelerometer)(sensor|withg)?$/],
  ["acceleration", /^motionuseracceleration$/, -1],
  ["acceleration", /^(linear|user)(acc|accel|acceleration|accelerometer)$/],
  ["gravity", /^motiongravity$/, -1],
  ["gravity", /^(grav|gravity)$/],
  ["rotation", /^motionrotationrate$/],
  ["rotation", /^(gyr|gyro|gyroscope)?(rotation(rate)?|rateofrotation|angularvelocity)$|^(gyr|gyro|gyroscope)$/],
];
const AXES = ["x", "y", "z"];

/** One with no unit is left out, as no unit is guessed. */
export function recogniseAxis(source: Source): PhoneAxis | undefined {
  const { text, unit = "" } = splitUnit(source);
  const name = wordsOf(text).join("").replace("axis", "");
  const [letter, rest] = AXES.includes(name[0]) ? [name[0], name.slice(1)] : [name.slice(-1), name.slice(0, -1)];
  const axis = AXES.indexOf(letter);
  const rank = axis < 0 ? -1 : NAMES.findIndex(([, pattern]) => pattern.test(rest));
  if (rank < 0) return undefined;
  const [vector, , sign = source.sign ?? 1] = NAMES[rank];
  const factor = factorOf(vector === "rotation" ? "yaw" : "lateral", unit);
  return factor === undefined ? undefined : { place: 3 * VECTORS.indexOf(vector) + axis, factor: sign * factor, rank };
}

import type { SpeedUnit } from "../drive/units.js";
import { SPEED_UNITS } from "../drive/units.js";
import type { Feature } from "../model/features.js";
import { definitionOf } from "../model/features.js";
import { rangeOf } from "./plots.js";

/** A plot's axis for a feature's values. `show` puts one into the unit that the user reads. */
export function featureAxis(feature: Feature, values: readonly (number | undefined)[], units: SpeedUnit) {
  const { title, unit } = definitionOf(feature);
  const show = (value: number) => (feature === "speed" ? value / SPEED_UNITS[units] : value);
  return {
    title: [title, feature === "speed" ? units : unit].filter(Boolean).join(", "),
    range: rangeOf(values.map((value) => value && show(value))),
    show,
  };
}

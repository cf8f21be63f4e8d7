// A battery's power is often logged as its two factors.

import { type Mapping, refersTo } from "./mapping.js";
import { BATTERY, MEANINGS, VOLTS_TIMES_AMPS } from "./names.js";
import { type Recognition, type Source, splitUnit, wordsOf } from "./recognise.js";

export interface PowerFactor {
  kind: "volts" | "amps";
  /** The volts or amps for each unit that is logged. */
  scale: number;
}

/** Below this, a battery only starts an engine. */
export const LEAST_TRACTION_VOLTS = 36;

const PATTERNS = {
  volts: { name: new RegExp(`^${BATTERY}(volt(age|s)?|spannung)v?$`), unit: /^(v|volts?)$/i },
  amps: { name: new RegExp(`^${BATTERY}(current|amps|amperage|strom)a?$`), unit: /^(a|amps?|amperes?)$/i },
};
const FACTORS = ["volts", "amps"] as const;

/** Which factor a source is: by the user's `power=VOLTS*AMPS`, or else by its name and unit. */
export function powerFactorOf(source: Source, mapping: Mapping | undefined): PowerFactor | undefined {
  const kind = kindOf(source, mapping);
  return kind && { kind, scale: /^m[va]$/i.test(splitUnit(source).unit ?? "") ? 1e-3 : 1 };
}

function kindOf(source: Source, mapping: Mapping | undefined): PowerFactor["kind"] | undefined {
  if (mapping) {
    const parts = mapping.source.split("*");
    return parts.length === 2 ? FACTORS.find((_, at) => refersTo({ source: parts[at] }, source)) : undefined;
  }
  const { text, unit } = splitUnit(source);
  const words = wordsOf(text);
  return FACTORS.find(
    (factor) => PATTERNS[factor].name.test(words.join("")) && PATTERNS[factor].unit.test(unit ?? words.at(-1) ?? ""),
  );
}

/** A car may log its 12 V battery too, so a name that says more than "battery" is the better one. */
export function recogniseAmps({ name }: Source): Recognition {
  const rank = MEANINGS.indexOf(VOLTS_TIMES_AMPS) + (/^\W*batt/i.test(name) ? 0.5 : 0);
  return { channel: "power", meaning: VOLTS_TIMES_AMPS, rank, unit: "A" };
}

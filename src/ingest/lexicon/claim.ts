import type { Unit } from "../../drive/channels.js";
import { CHANNELS } from "../../drive/channels.js";
import { quote } from "../quote.js";
import { type Recognition, recognise, type Source } from "./recognise.js";
import { factorOf } from "./units.js";

/** The channel that a source's description points to, with the factor to its unit or else the reason to leave it out. */
export type Claim = { recognition: Recognition } & ({ factor: number } | { doubt: string });

/** A channel in one of these may go without its unit: it is plain, or the readings show it. Any other is left out. */
export const UNSPOKEN_UNITS = new Set<Unit>(["km/h", "%", "°", "rpm"]);

export function claimByName(source: Source): Claim | undefined {
  const recognition = recognise(source);
  if (!recognition) return undefined;
  const { channel, meaning, unit } = recognition;
  // An unusual name will do for the speed if its unit is a speed's.
  if (meaning === undefined && (channel !== "speed" || unit === undefined))
    return { recognition, doubt: "its name is unclear" };
  return unit === undefined && UNSPOKEN_UNITS.has(CHANNELS[channel].unit)
    ? { recognition, factor: 1 }
    : claimByUnit(recognition);
}

export function claimByUnit(recognition: Recognition): Claim {
  const { channel, unit } = recognition;
  if (unit === undefined) return { recognition, doubt: "it has no unit" };
  const factor = factorOf(channel, unit);
  return factor === undefined
    ? { recognition, doubt: `its unit, ${quote(unit)}, is unknown` }
    : { recognition, factor };
}

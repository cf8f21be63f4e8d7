import type { Channel } from "../../drive/channels.js";
import { present } from "../../drive/channels.js";
import { factorOf, isUnit } from "../lexicon/units.js";
import { parseCell } from "./number.js";

const NUMBER_AND_UNIT = /^\s*([-+.,\d]+)\s*([^\d\s].{0,12})$/;

/** The unit in a cell such as "31 mph". */
export function unitInCell(cell = ""): string | undefined {
  const [, number, unit] = NUMBER_AND_UNIT.exec(cell) ?? [];
  return unit && isUnit(unit) && Number.isFinite(parseCell(number)) ? unit : undefined;
}

/** Such a cell's value in a channel's own unit; undefined if it is no reading of that channel. */
export function withUnit(cell: string, channel: Channel): number | undefined {
  const [, number, unit] = NUMBER_AND_UNIT.exec(cell) ?? [];
  const value =
    unit === undefined ? Number.NaN : (parseCell(number) ?? Number.NaN) * (factorOf(channel, unit) ?? Number.NaN);
  return present(value);
}

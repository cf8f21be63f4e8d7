import type { Channel } from "../../drive/channels.js";
import { CHANNEL_NAMES } from "../../drive/channels.js";
import { InputError } from "../../drive/input-error.js";
import { quote } from "../quote.js";
import { type Source, splitUnit } from "./recognise.js";
import { factorOf, isUnit, unitsOf } from "./units.js";

/** The user's word on where a channel is. A source of "none" leaves the channel out. */
export interface Mapping {
  channel: Channel;
  source: string;
  unit?: string;
}

/** Reads `channel=source[:unit]`. */
export function parseMapping(text: string): Mapping {
  const [, name = "", rest = ""] = text.match(/^([^=]*)=(.+)$/s) ?? [];
  const channel = CHANNEL_NAMES.find((known) => known === name.trim().toLowerCase());
  if (!channel)
    throw new InputError(`--map ${quote(text)}: write channel=source[:unit], with one of ${CHANNEL_NAMES.join(", ")}`);
  const [, source, unit] = rest.match(/^(.+):([^:\s]+)$/s) ?? [];
  if (unit === undefined) return { channel, source: rest };
  if (factorOf(channel, unit) !== undefined) return { channel, source, unit };
  // A source's own name may hold a colon.
  if (!isUnit(unit)) return { channel, source: rest };
  throw new InputError(`--map ${quote(text)}: ${channel} can be in ${unitsOf(channel).join(", ")}`);
}

const simplify = (name: string) => name.trim().toLowerCase();

/** A source may be named with or without its unit, or a table's column by its number, as "#3". */
export function refersTo(mapping: Pick<Mapping, "source">, source: Source & { column?: number }): boolean {
  const wanted = simplify(mapping.source);
  return [
    source.name,
    splitUnit(source).text,
    source.key ?? "",
    source.alias ?? "",
    `#${(source.column ?? Number.NaN) + 1}`,
  ].some((name) => simplify(name) === wanted);
}

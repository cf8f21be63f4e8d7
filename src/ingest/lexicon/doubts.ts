import type { Channel } from "../../drive/channels.js";
import { mapFlag, quote } from "../quote.js";
import { type Source, splitUnit } from "./recognise.js";
import { factorOf, unitsOf } from "./units.js";

/** A source that might serve a channel, and why it is left out. */
export interface Doubt {
  source: Source;
  channel: Channel;
  why: string;
  /** Lower is likelier. */
  rank: number;
}

export const likeliestFirst = (doubts: readonly Doubt[], channel: Channel) =>
  doubts.filter((own) => own.channel === channel).sort((a, b) => a.rank - b.rank);

export function describeDoubt({ source, channel, why }: Doubt): string {
  const { unit = "" } = splitUnit(source);
  const flag = mapFlag(channel, source.name, factorOf(channel, unit) === undefined ? unitsOf(channel)[0] : undefined);
  return `left out ${quote(source.name)}, as ${why}. If it is the ${channel}, add ${flag}`;
}

import { CHANNELS, type Channel } from "../../drive/channels.js";
import { mapFlag, quote } from "../quote.js";
import type { Candidate } from "./candidate.js";
import { UNSPOKEN_UNITS } from "./claim.js";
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

/** Of a source that the user has mapped without a unit, where the log states none and the readings cannot show it. */
export function describeAssumedUnit({ source, recognition: { channel, unit }, mapped }: Candidate): string | undefined {
  if (!mapped || !channel || unit !== undefined || UNSPOKEN_UNITS.has(CHANNELS[channel].unit)) return undefined;
  const [own, other = own] = unitsOf(channel);
  return `${quote(source.name)} has no unit, and is taken as ${own}. If that is wrong, give one, as in ${mapFlag(channel, source.name, other)}`;
}

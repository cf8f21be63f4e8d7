import type { Channel } from "../../drive/channels.js";
import {
  CAR_SPEED,
  DECOYS,
  FILLERS,
  FROM_CAR,
  FROM_GPS,
  GPS_SPEED,
  GPS_TIME,
  HINTS,
  MEANINGS,
  type Meaning,
  PLAIN_SPEED,
  PLAIN_TIME,
} from "./names.js";
import { factorOf, isUnit } from "./units.js";

/** A column, PID or signal, as a log describes it. */
export interface Source {
  name: string;
  /** Where the log states it apart from the name. */
  unit?: string;
  /** Where the log says which device it came from. */
  origin?: string;
  /** What to recognise it by, if that is not its whole name. */
  key?: string;
  /** A shorter name that `--map` may call it by. */
  alias?: string;
  /** -1 for an axis that the log gives the other way round. */
  sign?: number;
  /** Of a speed that the format does not need: if nothing shows its unit, the positions serve in its place. */
  isOptional?: true;
}

export interface Recognition {
  channel: Channel;
  /** Undefined if the name only hints at the channel. */
  meaning: Meaning | undefined;
  /** Lower is better. */
  rank: number;
  unit: string | undefined;
}

export const HINT_RANK = 1000;
const BRACKETS = /[([]([^()[\]]*)[)\]]/g;
/** Apps list another control unit's PIDs as "[TCM] Vehicle speed". */
const PREFIX = /^\s*[[(][^\])]*[\])]\s*(?=\S)/;
const LONGEST_NAME = 200;

export function wordsOf(text: string): string[] {
  const plain = text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "");
  return plain
    .toLowerCase()
    .split(/[^\p{L}\p{N}\uFFFD]+/u)
    .filter(Boolean);
}

/** Parts a name from the unit in its brackets, or after its last separator. */
export function splitUnit({ name, key: given = name, unit }: Source): { text: string; unit: string | undefined } {
  const key = given.normalize("NFKC");
  const bracket = [...key.matchAll(BRACKETS)].findLast(([, inside]) => inside.trim() === "" || isUnit(inside));
  if (bracket) {
    const text = key.slice(0, bracket.index) + key.slice(bracket.index + bracket[0].length);
    return { text, unit: unit?.trim() || bracket[1].trim() || undefined };
  }
  // Longest first, so that "speed_m_s" is in m/s and not in seconds.
  for (const { index } of key.matchAll(/[\s_,/]+|(?<=\p{Ll})(?=\p{Lu})|(?=[%°])/gu)) {
    const suffix = key
      .slice(index)
      .replace(/^[\s_,/]+(in[\s_])?/, "")
      .trim()
      .replace(/_(per_)?/g, "/");
    // "gps" is grams a second only after a flow of air.
    const isWord = /^([avnmlw]|g|rpm)$/i.test(suffix) || (/^gps$/i.test(suffix) && !/air|maf/i.test(key));
    if (index > 0 && isUnit(suffix) && !isWord) return { text: key.slice(0, index), unit: unit?.trim() || suffix };
  }
  return { text: key, unit: unit?.trim() || undefined };
}

export function recognise(source: Source): Recognition | undefined {
  if (source.name.length > LONGEST_NAME) return undefined;
  const { text, unit } = splitUnit(source);
  const words = wordsOf(text.replace(PREFIX, ""));
  const exact = matchWords(words, unit, source) ?? matchWords(words.slice(0, -1), words.at(-1), source, true);
  if (exact) return { ...exact, rank: exact.rank + (PREFIX.test(text) ? 0.5 : 0) };

  const phrase = words.join("");
  if (DECOYS.test(phrase)) return undefined;
  const channel = (Object.keys(HINTS) as Channel[]).find((hinted) => HINTS[hinted]?.test(phrase) && fits(hinted, unit));
  return channel && { channel, meaning: undefined, rank: HINT_RANK, unit };
}

const fits = (channel: Channel, unit: string | undefined) =>
  unit === undefined || !isUnit(unit) || factorOf(channel, unit) !== undefined;

/** With `mustFit`, the unit is only the name's last word, which counts if the channel can be in it. */
function matchWords(
  words: string[],
  unit: string | undefined,
  { origin = "" }: Source,
  mustFit = false,
): Recognition | undefined {
  const phrase = words.filter((word) => !FILLERS.has(word) && !FROM_CAR.has(word) && !FROM_GPS.has(word)).join("");
  const suits = (channel: Channel) => (mustFit ? factorOf(channel, unit ?? "") !== undefined : fits(channel, unit));
  let meaning = MEANINGS.find(({ pattern, channel }) => pattern.test(phrase) && suits(channel));
  if (!meaning) return undefined;

  const context = [...words, ...wordsOf(origin)];
  const byGps = context.some((word) => FROM_GPS.has(word));
  if (byGps && (meaning === PLAIN_SPEED || meaning === CAR_SPEED)) meaning = GPS_SPEED;
  else if (byGps && meaning === PLAIN_TIME) meaning = GPS_TIME;
  else if (meaning === PLAIN_SPEED && context.some((word) => FROM_CAR.has(word))) meaning = CAR_SPEED;
  // An app's own blend of its sensors is no reading.
  else if (meaning === PLAIN_SPEED && context.includes("calc")) meaning = GPS_SPEED;
  // Of two names for the same thing, the one that says "absolute" is the standard PID.
  const rank = MEANINGS.indexOf(meaning) - (phrase.startsWith("abs") ? 0.25 : 0);
  return { channel: meaning.channel, meaning, rank, unit };
}

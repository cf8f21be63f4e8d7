// OpenStreetMap's tags for speed limits. Whatever is conditional or doubtful gives none.

import { SPEED_UNITS } from "../drive/units.js";

export type Tags = Readonly<Record<string, string | undefined>>;

/** In km/h, for cars. A zone whose limit depends on the region, the lanes or the hour is left out. */
const ZONES: Record<string, Record<string, number>> = {
  AT: { urban: 50, rural: 100, trunk: 100, motorway: 130 },
  CH: { urban: 50, rural: 80, trunk: 100, motorway: 120 },
  CZ: { urban: 50, rural: 90, motorway: 130, living_street: 20 },
  DE: { urban: 50, rural: 100, bicycle_road: 30 },
  DK: { urban: 50, rural: 80, motorway: 130 },
  ES: { rural: 90, motorway: 120 },
  FI: { urban: 50, rural: 80 },
  FR: { urban: 50, rural: 80, motorway: 130 },
  GB: { nsl_single: 60 * SPEED_UNITS.mph, nsl_dual: 70 * SPEED_UNITS.mph, motorway: 70 * SPEED_UNITS.mph },
  HU: { urban: 50, rural: 90, trunk: 110, motorway: 130, living_street: 20 },
  IT: { urban: 50, rural: 90, trunk: 110, motorway: 130 },
  LI: { urban: 50, rural: 80 },
  NL: { urban: 50, rural: 80 },
  NO: { urban: 50, rural: 80 },
  PL: { urban: 50, rural: 90, motorway: 140, living_street: 20 },
  PT: { urban: 50, rural: 90, motorway: 120 },
  RO: { urban: 50, rural: 90, trunk: 100, motorway: 130 },
  RU: { urban: 60, rural: 90, motorway: 110, living_street: 20 },
  SE: { urban: 50, rural: 70 },
  SI: { urban: 50, rural: 90, trunk: 110, motorway: 130 },
  SK: { urban: 50, rural: 90, motorway: 130, living_street: 20 },
  UA: { urban: 50, rural: 90, motorway: 130, living_street: 20 },
};
const PLAUSIBLE = [5, 160];

/** In km/h. */
export function limitOf(tags: Tags, direction: "forward" | "backward"): number | undefined {
  const isVariable = (tags["maxspeed:variable"] ?? "no") !== "no";
  if (isVariable || tags["maxspeed:conditional"] || tags[`maxspeed:${direction}:conditional`]) return undefined;
  const limit = parseLimit((tags[`maxspeed:${direction}`] ?? tags.maxspeed ?? "").trim());
  return limit >= PLAUSIBLE[0] && limit <= PLAUSIBLE[1] ? limit : undefined;
}

function parseLimit(text: string): number {
  const [, number, unit] = /^(\d+(?:\.\d+)?)\s*(mph|km\/h|kmh|kph)?$/i.exec(text) ?? [];
  if (number) return Number(number) * (unit?.toLowerCase() === "mph" ? SPEED_UNITS.mph : 1);
  const [, code = "", zone = ""] = /^([A-Z]{2}):(.+)$/.exec(text) ?? [];
  const country = code === "UK" ? "GB" : code;
  const [, posted] = /^(?:zone:?)?(\d+)$/.exec(zone) ?? [];
  if (posted && ZONES[country]) return Number(posted) * (country === "GB" ? SPEED_UNITS.mph : 1);
  return Number(ZONES[country]?.[zone]);
}

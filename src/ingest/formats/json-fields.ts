// The readings in a JSON object, however it nests them, for files and messages alike.

import { DECOYS } from "../lexicon/names.js";
import { recognise, type Source, wordsOf } from "../lexicon/recognise.js";
import { parseCell } from "./number.js";

export type Fields = Record<string, unknown>;

const DEEPEST = 8;
/** Objects that hold where something else is, or how fast. */
const ELSEWHERE = /route|dest|home|waypoint|prev|last|start|weather|trailer/;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** With keys such as "gps.speed". A `{ value, unit }` becomes one key, with the unit in brackets. */
export function flattened(fields: Fields): Fields {
  if (!Object.values(fields).some(isFields)) return fields;
  const flat: Fields = Object.create(null);
  const add = (name: string, value: unknown, depth: number) => {
    if (!isFields(value)) flat[name] = value;
    else if ("value" in value) flat[typeof value.unit === "string" ? `${name} (${value.unit})` : name] = value.value;
    else if (depth < DEEPEST) for (const key of Object.keys(value)) add(`${name}.${key}`, value[key], depth + 1);
  };
  for (const key of Object.keys(fields)) add(key, fields[key], 1);
  return flat;
}

/** A nested key is known with its parent, as "engine.speed" is, or else by itself, unless a parent speaks against that. */
export function sourceAt(name: string): Source {
  const parts = name.split(/[./](?![^(]*\))/);
  // A slash may also be a unit's, as in "speed km/h".
  if (parts.length === 1 || recognise({ name })?.meaning) return { name };
  const [own, withParent] = [parts.at(-1), parts.slice(-2).join(" ")];
  const origin = parts.slice(0, -1).join(" ");
  const parents = wordsOf(origin).join("");
  if (ELSEWHERE.test(parents)) return { name, key: "" };
  const needsParent =
    recognise({ name: withParent })?.meaning || !recognise({ name: own ?? "" }) || DECOYS.test(parents);
  return { name, origin, key: needsParent ? withParent : own, alias: recognise({ name: own ?? "" }) ? undefined : own };
}

/** NaN for an empty value, and undefined for one that is no number. */
export function numberIn(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (value === null || value === undefined) return Number.NaN;
  return typeof value === "string" ? parseCell(value) : undefined;
}

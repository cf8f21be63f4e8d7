import { FormatError } from "../format-error.js";
import { splitUnit } from "../lexicon/recognise.js";
import type { Format } from "./format.js";
import { parseCell } from "./number.js";
import { DAY, secondsOfDay } from "./packed-clock.js";
import { type Column, layoutOf } from "./table/layout.js";
import { TableReader } from "./table/reader.js";

/** The logger's own channels. Their units stand in [header], and [channel units] lists only those of the others. */
const STANDARD =
  /^(sats|time|lat|long|velocity|heading|height|vert-vel|longacc|latacc|glonass_sats|gps_sats|imu_kalman.*|solution_type|velocity_quality|event-\d|avi.*|_.*)$/i;

/** Racelogic's manuals fix these, and its files do not state them. */
const FIXED_UNITS = new Map([
  ["heading", "deg"],
  ["lat", "arcmin"],
  ["latitude", "arcmin"],
  ["long", "arcmin-west"],
  ["longitude", "arcmin-west"],
]);

export const isVbo = (head: readonly string[]) => head.some((line) => /^\[(header|column names)\]/i.test(line));

/** Racelogic's VBO: sections in brackets, then a table with spaces between its cells. */
export const vboFormat: Format = (head, context, isWhole) => {
  const from = head.findIndex((line) => /^\[data\]/i.test(line)) + 1;
  if (from === 0 && isWhole) throw new FormatError("this VBO file has no [data] section");
  if (from === 0) return undefined;

  const described = section(head, "header").filter(Boolean);
  const listed = section(head, "column names").join(" ").split(/\s+/).filter(Boolean);
  const names = listed.length > 0 ? listed : described;
  const own = names.flatMap((name, column) => (STANDARD.test(name) ? [] : [column]));
  const units = section(head, "channel units");
  const columns = names.map((name, column): Column => {
    // Where the two lists differ in length, it is their ends that line up.
    const listedUnit = own.includes(column) ? units[units.length - own.length + own.indexOf(column)] : undefined;
    const unit =
      FIXED_UNITS.get(name.toLowerCase()) ||
      listedUnit ||
      splitUnit({ name: (described[column] ?? "").replace(/ g$/, " (g)") }).unit;
    // A name with a leading underscore is the unfiltered copy of another.
    return {
      name,
      column,
      unit,
      origin: name === "velocity" ? "gps" : undefined,
      key: name.startsWith("_") ? "" : name,
    };
  });

  const layout = layoutOf(columns, " ", context.chooser.mappings);
  if (layout.times.length === 0) throw new FormatError("this VBO file has no time column");
  const reader = new TableReader("vbo", layout, context, []);
  reader.setClock([]);
  reader.readTime = (cell, timekeeper) => {
    const seconds = secondsOfDay(parseCell(cell) ?? Number.NaN);
    return Number.isNaN(seconds) ? seconds : timekeeper.unwrap(seconds, DAY);
  };
  return { reader, from };
};

/** A section's lines, without the blank one that ends it. */
function section(head: readonly string[], name: string): string[] {
  const start = head.findIndex((line) => line.toLowerCase().startsWith(`[${name}]`)) + 1;
  const end = head.findIndex((line, index) => index >= start && line.startsWith("["));
  const lines = start === 0 ? [] : head.slice(start, end).map((line) => line.trim());
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

import { type Mapping, refersTo } from "../../lexicon/mapping.js";
import { recognise, type Source, splitUnit } from "../../lexicon/recognise.js";
import { factorOf, isUnit } from "../../lexicon/units.js";
import { looksLikeTime } from "../timekeeper.js";

export interface Column extends Source {
  column: number;
}

/** What the rows above a table's data say of its columns. */
export interface Layout {
  separator: string;
  columns: Column[];
  /** The columns that may be the time, best first. */
  times: Column[];
  /** Whether the time columns are only guesses from a word in their names. */
  timesAreHints: boolean;
  /** Where each row holds one reading: the columns of its name, value and unit. */
  long: { name: number; value: number; unit: number } | undefined;
  /** Which of the header rows holds the names. */
  namesRow: number;
  /** How much sense the header makes, to choose among separators. */
  merit: number;
}

const LONG_COLUMNS = {
  name: /^(pid|name|signal|parameter|channel|sensor|measurement|metric)([ _]?name)?$/i,
  value: /^(value|wert|valeur|valor|valore|reading)$/i,
  unit: /^(units?|einheit|unit[eéà]|unidad)$/i,
};

const channelsOfName = new Map<string, string | undefined>();

/** The same names are tried again at each line of a preamble. */
function channelOf(name: string): string | undefined {
  if (channelsOfName.size > 50_000) channelsOfName.clear();
  if (!channelsOfName.has(name)) {
    const recognition = /\p{L}/u.test(name) ? recognise({ name }) : undefined;
    channelsOfName.set(name, recognition?.meaning && recognition.channel);
  }
  return channelsOfName.get(name);
}

function meritOf(cells: readonly string[], mappings: readonly Mapping[]): number {
  const channels = new Set(
    cells.map((name) => mappings.find((mapping) => refersTo(mapping, { name }))?.channel ?? channelOf(name)),
  );
  const words = cells.filter((cell) => /\p{L}/u.test(cell) && !isUnit(cell) && !looksLikeTime(cell)).length;
  return (
    100 * Number(channels.has("speed") || channels.has("latitude")) +
    50 * Number(channels.has("time")) +
    10 * channels.size +
    Math.min(words, 90) / 10
  );
}

/** `rows` are the last few above the data: titles, names, units and the like, in whatever order an app likes. */
export function describeColumns(
  rows: readonly (readonly string[])[],
  separator: string,
  mappings: readonly Mapping[],
): Layout {
  const trimmed = rows.map((cells) => cells.map((cell) => cell.trim()));
  const merits = trimmed.map((cells) => meritOf(cells, mappings));
  const namesRow = merits.indexOf(Math.max(...merits));
  const below = trimmed.slice(namesRow + 1);
  const columns = trimmed[namesRow].map((own, column): Column => {
    const notes = below.map((cells) => cells[column] ?? "").filter(Boolean);
    const name =
      (column === 0 ? own.replace(/^#\s*/, "") : own) || (notes.find((note) => channelOf(note) === "time") ?? "");
    const unit = notes.find(isUnit);
    return { name, column, unit, origin: notes.filter((note) => note !== unit).join(" ") };
  });
  return { ...layoutOf(columns, separator, mappings), namesRow, merit: merits[namesRow] };
}

export function layoutOf(columns: Column[], separator: string, mappings: readonly Mapping[]): Layout {
  const [name, value, unit] = Object.values(LONG_COLUMNS).map((pattern) =>
    columns.findIndex((column) => pattern.test(column.name)),
  );
  const long = name >= 0 && value >= 0 ? { name, value, unit } : undefined;
  return { separator, columns, ...findTimes(columns, mappings), long, namesRow: 0, merit: 0 };
}

function findTimes(columns: readonly Column[], mappings: readonly Mapping[]): Pick<Layout, "times" | "timesAreHints"> {
  const mapping = mappings.find(({ channel }) => channel === "time");
  if (mapping) {
    const named = columns.filter((column) => refersTo(mapping, column));
    return {
      times: named.map((column) => ({ ...column, unit: mapping.unit ?? timeUnitOf(column) })),
      timesAreHints: false,
    };
  }
  const ranked = columns
    .map((column) => ({ column, recognition: recognise(column) }))
    .flatMap(({ column, recognition }) => (recognition?.channel === "time" ? [{ column, ...recognition }] : []))
    .sort((a, b) => a.rank - b.rank);
  const named = ranked.filter(({ meaning }) => meaning);
  const times = (named.length > 0 ? named : ranked).map(({ column }) => ({ ...column, unit: timeUnitOf(column) }));
  return { times, timesAreHints: named.length === 0 };
}

/** A column may be named by its unit alone, as "Seconds". */
function timeUnitOf(column: Column): string | undefined {
  return [splitUnit(column).unit, column.name].find(
    (unit) => unit !== undefined && factorOf("time", unit) !== undefined,
  );
}

import { CHANNELS } from "../../../drive/channels.js";
import { FormatError, NeedsFlagError } from "../../format-error.js";
import { mapFlag, quote, quoteSome } from "../../quote.js";
import { unitInCell } from "../cell-unit.js";
import { filledWidth, hasNumber, isComment, SEPARATORS, splitHead } from "../cells.js";
import type { Context, Format } from "../format.js";
import { isUnitPlain, looksLikeTime, ROWS_FOR_UNIT } from "../timekeeper.js";
import { describeColumns, type Layout } from "./layout.js";
import { TableReader } from "./reader.js";

/** Apps differ only in preamble, layout and vocabulary, so an app's name changes nothing in how its table is read. */
const APPS: readonly (readonly [string, RegExp])[] = [
  ["racechrono", /racechrono/i],
  ["motec", /motec/i],
  ["vcds", /vcds|vag-com|STAMP[,;]/],
  ["sensor-logger", /seconds_elapsed/],
  ["sensorlog", /loggingTime/],
  ["phyphox", /"Time \(s\)"."Latitude/],
  ["torque", /device time/i],
  ["car-scanner", /"?SECONDS"?[;,]"?PID|^time[,;]"/m],
  ["obdlink", /^# StartTime|^Time \(sec\)/m],
  ["native", new RegExp(`${CHANNELS.speed.column}`, "i")],
];
const HEADER_ROWS = 5;
/** A table is refused once this many rows of numbers have come with no usable header above them. */
const PATIENCE_ROWS = 40;

interface Attempt {
  layout: Layout;
  /** Indices of lines: that of the names, and the first of data. */
  header: number;
  from: number;
  rows: string[][];
}

/** A line of a preamble may hold a number, but it starts with words. */
const isData = (cells: readonly string[]) => {
  const filled = cells.filter((cell) => cell.trim() !== "");
  return cells.length >= 2 && filled.some(looksLikeTime) && (looksLikeTime(filled[0]) || hasNumber(filled.slice(1)));
};

/** Any table: CSV with any separator, under any preamble, with a row for each moment or for each reading. */
export const tableFormat: Format = (head, context, isWhole) => {
  const last = head[head.length - 1] ?? "";
  if (!isWhole && !/\d/.test(last)) return undefined;
  const attempts = SEPARATORS.flatMap((separator) => attempt(head, separator, context) ?? []);
  const best = attempts.reduce<Attempt | undefined>(
    (most, next) => (most && most.layout.merit >= next.layout.merit ? most : next),
    undefined,
  );
  if (!best) return undefined;

  const { layout, header, from, rows } = best;
  const isLastChance = isWhole || rows.length >= PATIENCE_ROWS;
  const readable = layout.times.filter(({ column }) => rows.some((cells) => looksLikeTime(cells[column] ?? "")));
  // A column that turns out to hold only dates or dashes gives way to the next.
  const [time] = readable;
  const stamps = time ? rows.map((cells) => cells[time.column] ?? "").filter(looksLikeTime) : [];
  const isPromising = time && (layout.long || layout.merit >= 100);
  if (!isLastChance && !(isPromising && (isUnitPlain(stamps[0], time.unit) || new Set(stamps).size >= ROWS_FOR_UNIT)))
    return undefined;

  try {
    const format = APPS.find(([, signature]) => signature.test(head.slice(0, from).join("\n")))?.[0] ?? "csv";
    const columns = layout.columns.map((own) => ({
      ...own,
      unit: own.unit ?? rows.map((cells) => unitInCell(cells[own.column])).find(Boolean),
    }));
    const reader = new TableReader(
      format,
      { ...layout, columns, times: rows.length > 0 ? readable : layout.times },
      context,
      head.slice(0, from),
    );
    demandTime(best, readable.length, context);
    reader.setClock(stamps);
    return { reader, from };
  } catch (error) {
    if (error instanceof FormatError) error.line = header + 1;
    throw error;
  }
};

/** The best header that this separator finds, with the rows of data under it. */
function attempt(head: readonly string[], separator: string, { chooser }: Context): Attempt | undefined {
  const lines = head
    .map((line, index) => ({
      index,
      cells: line.includes(separator) ? splitHead(line, separator) : [],
      isNote: isComment(line),
    }))
    .filter(({ cells }) => filledWidth(cells) > 0);
  let best: Attempt | undefined;
  for (let at = 1; at <= lines.length; at++) {
    const startsData = at === lines.length || (isData(lines[at].cells) && !lines[at].isNote);
    const followsData =
      isData(lines[at - 1].cells) && looksLikeTime(lines[at - 1].cells.find((cell) => cell.trim()) ?? "");
    if (!startsData || followsData) continue;
    const above = lines.slice(Math.max(0, at - HEADER_ROWS), at);
    const layout = describeColumns(
      above.map(({ cells }) => cells),
      separator,
      chooser.mappings,
    );
    if (best && best.layout.merit >= layout.merit) continue;
    const rows = lines.slice(at).map(({ cells }) => cells);
    best = { layout, header: above[layout.namesRow].index, from: lines[at]?.index ?? head.length, rows };
  }
  return best;
}

function demandTime({ layout, rows }: Attempt, readable: number, { chooser }: Context): void {
  const { times, timesAreHints, columns } = layout;
  const wanted = chooser.mappings.find(({ channel }) => channel === "time")?.source;
  if (times.length === 0) {
    const among = quoteSome(columns.map(({ name }) => name));
    if (wanted) throw new FormatError(`no column ${quote(wanted)} for --map time, among ${among}`);
    throw new NeedsFlagError(`no time column among ${among}. Name it with ${mapFlag("time", "COLUMN", "s")}`);
  }
  if (rows.length === 0) throw new FormatError("there are no rows under the header");
  if (readable === 0)
    throw new FormatError(`${quote(times[0].name)} holds ${quote(rows[0][times[0].column] ?? "")}, which is no time`);
  if (timesAreHints && readable > 1) {
    throw new NeedsFlagError(
      `the time may be ${quoteSome(times.map(({ name }) => name))}. Name it, as in ${mapFlag("time", times[0].name)}`,
    );
  }
}

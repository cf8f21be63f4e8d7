import { countOf, type Points, rowOf } from "../../cluster/points.js";
import type { Sample } from "../../drive/channels.js";
import { CHANNEL_NAMES, CHANNELS } from "../../drive/channels.js";
import { InputError } from "../../drive/input-error.js";
import { csvText } from "../../drive/native-log.js";
import { completeRows, pickColumns, readNumericTable } from "../../ingest/formats/numeric-table.js";
import { TableReader } from "../../ingest/formats/table/reader.js";
import { recognise } from "../../ingest/lexicon/recognise.js";
import { LogParser } from "../../ingest/log-parser.js";
import { quoteSome } from "../../ingest/quote.js";
import { checkFileSize } from "../file-size.js";
import { MOST_POINTS } from "./shapes.js";

/** Named columns, of which two are plotted. A missing number is NaN. */
export interface Sheet {
  /** A table has a file's own columns and numbers. A drive has the channels that were recognised, in our units. */
  kind: "drawn" | "table" | "drive";
  names: string[];
  rows: Points;
  /** What the reader should know of how the file was read. */
  remarks: string[];
}

/** A channel that is logged at its own times is held for this many seconds. */
const HOLD_SECONDS = 2;

const MOST_NAMED = 12;
/** The squares of larger numbers overflow, so they can be neither standardised nor clustered. */
const LARGEST_NUMBER = 1e150;

/** The ways to read a file, the most faithful first. A wide table may also be a drive; any other log is only that. */
export async function readSheets(file: File): Promise<Sheet[]> {
  checkFileSize(file);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [table, drive] = await Promise.allSettled([readTable(bytes, file.name), readDrive(bytes, file.name)]);
  if (table.status === "rejected" && drive.status === "rejected")
    throw new InputError(`As a table, ${table.reason.message}. As a drive, ${drive.reason.message}`);
  const log = drive.status === "fulfilled" ? drive.value : undefined;
  const isTable = log?.isWideTable ?? true;
  if (isTable && table.status === "rejected") log?.sheet.remarks.unshift(`As a table, ${table.reason.message}.`);
  const sheets = [
    ...(isTable && table.status === "fulfilled" ? [table.value] : []),
    ...(log ? [log.sheet] : []),
  ].filter(({ names }) => names.length >= 2);
  if (sheets.length === 0) throw new InputError(`${file.name}: two columns of numbers are needed`);
  if (sheets.some(({ rows }) => countOf(rows) > MOST_POINTS))
    throw new InputError(`${file.name}: it has over ${MOST_POINTS.toLocaleString("en")} rows`);
  if (sheets[0].rows.data.some((value) => Math.abs(value) > LARGEST_NUMBER))
    throw new InputError(`${file.name}: it has a number beyond ±${LARGEST_NUMBER}`);
  return sheets;
}

export const isTime = (name: string) => recognise({ name })?.channel === "time";

function remarkOnLeftOut(names: readonly string[], why: string): string[] {
  return names.length > 0 ? [`Left out, as ${why}: ${quoteSome(names, MOST_NAMED)}.`] : [];
}

async function readTable(bytes: Uint8Array, source: string): Promise<Sheet> {
  const { names, rows, leftOut } = await readNumericTable([bytes], source);
  return { kind: "table", names, rows, remarks: remarkOnLeftOut(leftOut.filter(Boolean), "they hold no numbers") };
}

async function readDrive(bytes: Uint8Array, source: string): Promise<{ sheet: Sheet; isWideTable: boolean }> {
  const remarks: string[] = [];
  const parser = new LogParser(source, { onRemark: (remark) => remarks.push(remark) });
  const samples = parser.push(bytes).concat(parser.end());
  const { reader, chooser } = parser;
  const used = [...chooser.chosen, ...chooser.axes].map((candidate) => candidate?.source.name);
  const unused = chooser.sources
    .map(({ name }) => name)
    .filter((name) => name && !used.includes(name) && !isTime(name));
  remarks.push(...remarkOnLeftOut(unused, "a drive has no use for them"));
  // A wide table's sources are its columns; a long one names them in its rows.
  const isWideTable = reader instanceof TableReader && chooser.sources.every((own) => "column" in own);
  return { sheet: { kind: "drive", ...tabulate(samples), remarks }, isWideTable };
}

function tabulate(samples: readonly Sample[]): Pick<Sheet, "names" | "rows"> {
  // Time is the least likely axis, so it goes last.
  const channels = [...CHANNEL_NAMES.slice(1), CHANNEL_NAMES[0]].filter((channel) =>
    samples.some((sample) => sample[channel] !== undefined),
  );
  const data = new Float64Array(samples.length * channels.length);
  channels.forEach((channel, column) => {
    let held = samples[0];
    samples.forEach((sample, row) => {
      if (sample[channel] !== undefined || sample.time - held.time > HOLD_SECONDS) held = sample;
      data[row * channels.length + column] = held[channel] ?? Number.NaN;
    });
  });
  const names = channels.map((channel) => CHANNELS[channel].column);
  return { names, rows: { data, dimension: channels.length } };
}

/** Two of the columns, in the rows that have both. */
export function pickAxes(rows: Points, axes: readonly number[]): Points {
  return completeRows(pickColumns(rows, axes)).points;
}

export function labelledCsv(names: readonly string[], points: Points, labels: Int32Array): string {
  const lines = Array.from(labels, (label, point) => `${rowOf(points, point).join()},${label}\n`);
  return `${names.map(csvText).join()},label\n${lines.join("")}`;
}

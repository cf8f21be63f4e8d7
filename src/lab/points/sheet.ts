import { countOf, type Points, rowOf } from "../../cluster/points.js";
import type { Sample } from "../../drive/channels.js";
import { CHANNEL_NAMES, CHANNELS } from "../../drive/channels.js";
import { InputError } from "../../drive/input-error.js";
import { csvText } from "../../drive/native-log.js";
import { readNumericTable } from "../../ingest/formats/numeric-table.js";
import { LogParser } from "../../ingest/log-parser.js";
import { checkFileSize } from "../file-size.js";
import { MOST_POINTS } from "./shapes.js";

/** Named columns, of which two are plotted. A drive's missing readings are NaN. */
export interface Sheet {
  names: string[];
  rows: Points;
  isDrive?: boolean;
}

/** A channel that is logged at its own times is held for this many seconds. */
const HOLD_SECONDS = 2;

/** A log in any known format, or else any numeric table. */
export async function readSheet(file: File): Promise<Sheet> {
  checkFileSize(file);
  const sheet = await readDrive(file).catch((asDrive: Error) =>
    readTable(file).catch((asTable: Error) => {
      throw new InputError(`As a table, ${asTable.message}. As a drive, ${asDrive.message}`);
    }),
  );
  if (sheet.names.length < 2) throw new InputError(`${file.name}: two columns of numbers are needed`);
  if (countOf(sheet.rows) > MOST_POINTS) throw new InputError(`${file.name}: it has over ${MOST_POINTS} rows`);
  return sheet;
}

async function readTable(file: File): Promise<Sheet> {
  const { names, points } = await readNumericTable([new Uint8Array(await file.arrayBuffer())], file.name);
  return { names, rows: points };
}

async function readDrive(file: File): Promise<Sheet> {
  const parser = new LogParser(file.name);
  const samples: Sample[] = parser.push(new Uint8Array(await file.arrayBuffer())).concat(parser.end());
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
  return { names, rows: { data, dimension: channels.length }, isDrive: true };
}

/** Two of the columns, in the rows that have both. */
export function pickAxes({ data, dimension }: Points, [across, up]: readonly number[]): Points {
  const picked: number[] = [];
  for (let at = 0; at < data.length; at += dimension)
    if (!Number.isNaN(data[at + across] + data[at + up])) picked.push(data[at + across], data[at + up]);
  return { data: Float64Array.from(picked), dimension: 2 };
}

export function labelledCsv(names: readonly string[], points: Points, labels: Int32Array): string {
  const lines = Array.from(labels, (label, point) => `${rowOf(points, point).join()},${label}\n`);
  return `${names.map(csvText).join()},label\n${lines.join("")}`;
}

// The recording is the queue. Beside each one that the fleet lacks in part lies a bookmark of how much it has.

import { existsSync } from "node:fs";
import { open, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import type { ChannelDefinition } from "../../drive/channels.js";
import { CHANNELS } from "../../drive/channels.js";
import type { Remark } from "../../drive/log.js";
import { FACT_COLUMNS } from "../../drive/log.js";
import { PRIVATE, replaceFile } from "../../node/files/replace-file.js";
import type { Row } from "../batch.js";

interface Bookmark {
  vehicle: string;
  trip: string;
  started: string;
  driver?: string;
  bytes: number;
  rows: number;
}

export interface Chunk {
  columns: string[];
  rows: Row[];
  bytes: number;
  isAll: boolean;
}

const UNSENT_COLUMNS: string[] = [
  ...Object.values<ChannelDefinition>(CHANNELS).flatMap(({ column, isPosition }) => (isPosition ? column : [])),
  ...FACT_COLUMNS.map(([, column]) => column),
];
const SUFFIX = ".unsent";
const CHUNK_BYTES = 2 ** 16;
const LINE_END = 10;
/** A bookmark that lags only makes some rows go twice, so a memory card is spared more frequent writes. */
const SAVING_MILLISECONDS = 15_000;

export class UnsentRecording {
  private savedAt = performance.now();
  /** Writes take turns, so that a slow one cannot bring back the bookmark of a finished recording. */
  private readonly inTurn = pLimit(1);
  private header: string[] | undefined;

  constructor(
    private readonly path: string,
    readonly bookmark: Bookmark,
  ) {}

  /** A vehicle's recordings that are not wholly delivered, oldest first. */
  static async leftIn(folder: string, vehicle: string, remark: Remark): Promise<UnsentRecording[]> {
    const names = await readdir(folder).catch((): string[] => []);
    const recordings: UnsentRecording[] = [];
    for (const name of names.filter((own) => own.endsWith(SUFFIX) && names.includes(own.slice(0, -SUFFIX.length)))) {
      const path = join(folder, name);
      try {
        const bookmark: Bookmark = JSON.parse(await readFile(path, "utf8"));
        if (bookmark.vehicle === vehicle) recordings.push(new UnsentRecording(path.slice(0, -SUFFIX.length), bookmark));
      } catch {
        remark(`${path}: this cannot be read, so its recording is not sent`);
      }
    }
    return recordings.sort((a, b) => a.bookmark.started.localeCompare(b.bookmark.started));
  }

  /** The next whole rows. */
  async read(mostRows: number): Promise<Chunk> {
    const { bytes: position } = this.bookmark;
    // A recording that its owner has deleted must not hold up the later ones.
    if (!existsSync(this.path)) return { columns: [CHANNELS.time.column], rows: [], bytes: 0, isAll: true };
    const read = await this.bytesFrom(position);
    this.header ??= /^.*(?=\n)/.exec(`${await this.bytesFrom(0)}`)?.[0].split(",");
    const { header = [CHANNELS.time.column] } = this;
    const sent = [...header.keys()].filter((at) => !UNSENT_COLUMNS.includes(header[at]));
    const rows: Row[] = [];
    let start = 0;
    for (let end = read.indexOf(LINE_END); end >= 0 && rows.length < mostRows; end = read.indexOf(LINE_END, start)) {
      const row = rowIn(read.toString("latin1", start, end), sent);
      if (row) rows.push(row);
      start = end + 1;
    }
    const width = Math.max(1, ...rows.map((row) => row.length));
    const columns = sent.slice(0, width).map((at) => header[at]);
    return { columns, rows, bytes: start, isAll: start === 0 || (read.length < CHUNK_BYTES && rows.length < mostRows) };
  }

  async markDelivered({ rows, bytes }: Chunk): Promise<void> {
    this.bookmark.rows += rows.length;
    this.bookmark.bytes += bytes;
    if (performance.now() - this.savedAt > SAVING_MILLISECONDS) await this.save();
  }

  save(): Promise<void> {
    this.savedAt = performance.now();
    return this.inTurn(() => replaceFile(this.path + SUFFIX, JSON.stringify(this.bookmark), PRIVATE));
  }

  markWhole(): Promise<void> {
    return this.inTurn(() => rm(this.path + SUFFIX, { force: true }));
  }

  private async bytesFrom(position: number): Promise<Buffer> {
    const file = await open(this.path);
    const { buffer, bytesRead } = await file
      .read({ buffer: Buffer.alloc(CHUNK_BYTES), position })
      .finally(() => file.close());
    return buffer.subarray(0, bytesRead);
  }
}

/** Undefined for the header, and for what a power cut left. */
function rowIn(line: string, sent: readonly number[]): Row | undefined {
  const cells = line.split(",");
  const row = sent.map((at) => (cells[at] ? Number(cells[at]) : null));
  if (row[0] === null || row.some((reading) => !Number.isFinite(reading ?? 0))) return undefined;
  return row.slice(0, row.findLastIndex((reading) => reading !== null) + 1);
}

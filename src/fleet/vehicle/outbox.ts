// The recording is the queue. Beside each one that the fleet lacks in part lies a bookmark of how much it has.

import { existsSync } from "node:fs";
import { open, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { CHANNELS } from "../../drive/channels.js";
import type { Remark } from "../../drive/log.js";
import { type Row, rowsIn } from "../../monitor/batch-rows.js";
import { PRIVATE, replaceFile } from "../../node/files/replace-file.js";

export interface Bookmark {
  vehicle: string;
  trip: string;
  started: string;
  driver?: string;
  /** As the driver chose for this drive. */
  withPositions?: boolean;
  /** It is being sent anew, as the broker has lost some of it. */
  again?: boolean;
  bytes: number;
  rows: number;
}

export interface Chunk {
  columns: string[];
  rows: Row[];
  bytes: number;
  isAll: boolean;
}

const SUFFIX = ".unsent";
const CHUNK_BYTES = 2 ** 16;
/** A bookmark that lags only makes some rows go twice, so a memory card is spared more frequent writes. */
export const SAVING_MILLISECONDS = 15_000;

export class UnsentRecording {
  private savedAt = performance.now();
  /** Writes take turns, so that a slow one cannot bring back the bookmark of a finished recording. */
  private readonly inTurn = pLimit(1);
  private header: string | undefined;

  constructor(
    readonly path: string,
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
    this.header ??= /^.*(?=\n)/.exec(`${await this.bytesFrom(0)}`)?.[0];
    const lines = read.toString("latin1").split("\n").slice(0, -1).slice(0, mostRows);
    const bytes = lines.reduce((sum, line) => sum + line.length + 1, 0);
    const isAll = bytes === 0 || (read.length < CHUNK_BYTES && lines.length < mostRows);
    return {
      ...rowsIn(this.header ?? CHANNELS.time.column, lines, this.bookmark.withPositions ?? false),
      bytes,
      isAll,
    };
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

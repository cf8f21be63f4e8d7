import { randomUUID } from "node:crypto";
import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { LARGEST_UPLOAD_MB } from "../../dashboard/protocol.js";
import { InputError } from "../../drive/input-error.js";

export const MOST_UPLOADS = 500;
const MOST_STORED_MB = 2000;

export interface Upload {
  /** As the user's computer calls it. It is only ever shown, and is no part of the path. */
  name: string;
  path: string;
  bytes: number;
}

/** Files dropped onto a page, kept in a private temporary folder until they have been used. */
export class Uploads {
  private readonly waiting = new Map<string, Upload>();
  private folder: string | undefined;
  private stored = 0;

  /** Gives the id by which a command can name the file. */
  async receive(name: string, request: IncomingMessage): Promise<string> {
    const tooLarge = new InputError(
      `${name}: a dropped file may be ${LARGEST_UPLOAD_MB} MB at most. Use the command line for it`,
    );
    const mostBytes = LARGEST_UPLOAD_MB * 2 ** 20;
    if (Number(request.headers["content-length"]) > mostBytes) throw tooLarge;
    // Files that were never used make room for new ones.
    if (this.waiting.size >= MOST_UPLOADS) await this.discard(this.take([...this.waiting.keys()].slice(0, 1)));

    const id = randomUUID();
    this.folder ??= mkdtempSync(join(tmpdir(), "modewatch-"));
    const upload = { name, path: join(this.folder, id), bytes: 0 };
    const count = (bytes: number) => {
      upload.bytes += bytes;
      this.stored += bytes;
      if (upload.bytes > mostBytes) throw tooLarge;
      if (this.stored > MOST_STORED_MB * 2 ** 20)
        throw new InputError(`dropped files may be ${MOST_STORED_MB} MB in all`);
    };
    async function* counted() {
      for await (const chunk of request.iterator({ destroyOnReturn: false })) {
        count(chunk.length);
        yield chunk;
      }
    }
    try {
      await pipeline(counted, createWriteStream(upload.path));
    } catch (error) {
      await this.discard([upload]);
      throw error;
    }
    this.waiting.set(id, upload);
    return id;
  }

  /** Hands files over. They are the caller's to discard. */
  take(ids: readonly string[]): Upload[] {
    if (!ids.every((id) => this.waiting.has(id)))
      throw new InputError("those files are no longer here. Drop them again");
    const taken = [...new Set(ids)].map((id) => this.waiting.get(id) as Upload);
    for (const id of ids) this.waiting.delete(id);
    return taken;
  }

  async discard(uploads: readonly Upload[]): Promise<void> {
    for (const { bytes } of uploads) this.stored -= bytes;
    await Promise.all(uploads.map(({ path }) => rm(path, { force: true })));
  }

  close(): void {
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }
}

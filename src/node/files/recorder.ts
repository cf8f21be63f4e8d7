import { closeSync, fdatasync, fdatasyncSync, fsyncSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Sample } from "../../drive/channels.js";
import { InputError } from "../../drive/input-error.js";
import type { LogFacts, Remark } from "../../drive/log.js";
import { recordingHeader, recordingLine } from "../../drive/native-log.js";
import { stampOf } from "../../trip/identity.js";
import { explainPath } from "./file-error.js";
import { PRIVATE } from "./replace-file.js";

const FLUSH_MILLISECONDS = 400;
const FLUSH_LENGTH = 2 ** 16;
/** While the disk is full, this much waits in memory for room: over an hour from a dongle. */
const MOST_UNWRITTEN = 2 ** 22;

/** Saves a drive as a native log, named by its start, with its facts in the first row. It never overwrites a file. */
export class Recorder {
  path: string | undefined;
  private file: number | undefined;
  private size = 0;
  private unwritten = "";
  private started: Date | undefined;
  private isFailing = false;
  private syncing: Promise<void> | undefined;
  private readonly timer = setInterval(() => this.flush(), FLUSH_MILLISECONDS).unref();

  /** A failure to write is remarked on and not thrown, as warnings matter more than the record. */
  constructor(
    private readonly folder: string,
    private readonly facts: () => LogFacts,
    private readonly signals: readonly string[],
    private readonly remark: Remark,
    private readonly onCreate?: (path: string) => void,
  ) {}

  /** Refuses a folder that can never be written, before the drive begins. */
  static check(folder: string): void {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    } catch (error) {
      const explained = explainPath(folder, error);
      if (explained instanceof InputError) throw explained;
    }
  }

  add(sample: Sample): void {
    if (this.unwritten.length > MOST_UNWRITTEN) return;
    if (this.started) {
      this.unwritten += recordingLine(sample, this.signals);
    } else {
      this.started = new Date();
      const facts = { started: this.started.toISOString(), ...this.facts() };
      this.unwritten = recordingHeader(this.signals) + recordingLine(sample, this.signals, facts);
    }
    if (this.unwritten.length >= FLUSH_LENGTH && !this.isFailing) this.flush();
  }

  /** Tells whether everything was saved. */
  async close(): Promise<boolean> {
    clearInterval(this.timer);
    this.flush();
    await this.syncing;
    const { file } = this;
    this.file = undefined;
    if (file !== undefined) this.attempt(() => [fdatasyncSync(file), closeSync(file)]);
    return this.unwritten === "";
  }

  flush(): void {
    if (!this.started || this.unwritten === "") return;
    const { started } = this;
    const worked = this.attempt(() => {
      this.file ??= this.create(started);
      this.append(this.file, Buffer.from(this.unwritten));
    });
    if (!worked) return;
    if (this.isFailing) this.remark(`${this.path}: recording goes on`);
    this.isFailing = false;
    this.unwritten = "";
    // Off the main thread, as a slow card must not hold up a warning.
    this.syncing ??= new Promise<void>((resolve) => fdatasync(this.file as number, () => resolve())).then(() => {
      this.syncing = undefined;
    });
  }

  private attempt(work: () => unknown): boolean {
    try {
      work();
      return true;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (!this.isFailing)
        this.remark(
          `${this.path ?? this.folder}: cannot record, as ${code === "ENOSPC" ? "the disk is full" : message}; warnings go on`,
        );
      this.isFailing = true;
      return false;
    }
  }

  /** All or nothing, so that no half row is left. */
  private append(file: number, bytes: Buffer): void {
    try {
      for (let done = 0; done < bytes.length;)
        done += writeSync(file, bytes, done, bytes.length - done, this.size + done);
      this.size += bytes.length;
    } catch (error) {
      ftruncateSync(file, this.size);
      throw error;
    }
  }

  private create(started: Date): number {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (let copy = 1; ; copy++) {
      this.path = join(this.folder, `${stampOf(started)}${copy > 1 ? `-${copy}` : ""}.csv`);
      try {
        const file = openSync(this.path, "wx", PRIVATE);
        syncFolder(this.folder);
        this.onCreate?.(this.path);
        return file;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      }
    }
  }
}

/** Until its folder is on the disk, a power cut loses a new file whole. Some file systems cannot do this, and record all the same. */
export function syncFolder(folder: string): void {
  let handle: number | undefined;
  try {
    handle = openSync(folder, "r");
    fsyncSync(handle);
  } catch {
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}

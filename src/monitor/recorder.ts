import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { explainPath } from "../drive/input-error.js";
import { headerLine, sampleLine } from "../drive/native-log.js";
import { CHANNELS, type Sample } from "../drive/sample.js";

const FLUSH_MILLISECONDS = 500;
const FLUSH_LENGTH = 2 ** 16;

/** Saves a trip as a native log, named by its start. It never overwrites a file. */
export class Recorder {
  path: string | undefined;
  private file: number | undefined;
  private unwritten = headerLine(CHANNELS);
  private failed = false;
  private readonly timer = setInterval(() => this.flush(), FLUSH_MILLISECONDS).unref();
  private started: Date | undefined;

  /** A failure to write goes to `onFailure`, and is not thrown: warnings matter more than the record. */
  constructor(
    private readonly folder: string,
    private readonly onFailure: (remark: string) => void,
  ) {
    try {
      mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw explainPath(folder, error);
    }
  }

  add(sample: Sample): void {
    if (this.failed) return;
    this.started ??= new Date();
    this.unwritten += sampleLine(sample, CHANNELS);
    if (this.unwritten.length >= FLUSH_LENGTH) this.flush();
  }

  close(): void {
    clearInterval(this.timer);
    this.flush();
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }

  private flush(): void {
    if (!this.started || this.unwritten === "") return;
    try {
      this.file ??= this.create(this.started);
      writeFileSync(this.file, this.unwritten);
    } catch (error) {
      this.failed = true;
      this.onFailure(`${this.path}: recording has stopped (${(error as Error).message}); warnings go on`);
    }
    this.unwritten = "";
  }

  private create(started: Date): number {
    const stamp = started.toISOString().slice(0, 19).replaceAll(":", "-");
    for (let copy = 1; ; copy++) {
      this.path = join(this.folder, `${stamp}Z${copy > 1 ? `-${copy}` : ""}.csv`);
      try {
        return openSync(this.path, "wx");
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      }
    }
  }
}

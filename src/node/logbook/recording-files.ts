import { existsSync, readFileSync } from "node:fs";
import { mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { uptime } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import type { RecordingStore } from "../../logbook/store.js";
import { COPY } from "../../logbook/store.js";
import { newRecordingId } from "../../trip/identity.js";
import { bytesAt } from "../files/bytes.js";
import { refusalOf } from "../files/file-error.js";
import { syncFolder } from "../files/recorder.js";
import { PRIVATE } from "../files/replace-file.js";

/** Where `monitor` records by default. */
const DRIVES = "drives/";
/** As the recorder names its files. Whatever else the user keeps in that folder is not the logbook's to change. */
const RECORDING = /^\d{4}-\d\d-\d\dT[\d-]+Z(-\d+)?\.csv$/;
const CHUNK_BYTES = 2 ** 18;
const START_SLACK_SECONDS = 300;
const BOOT_ID = "/proc/sys/kernel/random/boot_id";
/** Linux names each start, which matters because a Raspberry Pi has no clock and sets its time whenever it finds a network. */
const startOfMachine = () =>
  existsSync(BOOT_ID) ? Number.parseInt(readFileSync(BOOT_ID, "utf8"), 16) : Math.round(Date.now() / 1000 - uptime());

/** Recordings as plain files. One in the user's folder has a relative id, so that the folder can be moved. */
export class RecordingFiles implements RecordingStore {
  /** After a restart, a process id means another process. */
  readonly writer = `${process.pid}.${startOfMachine()}`;

  readonly areVisible = true;

  constructor(private readonly folder: string) {}

  idOf(path: string): string {
    const within = relative(this.folder, path);
    return within.startsWith("..") || isAbsolute(within) ? resolve(path) : within.replaceAll(sep, "/");
  }

  async list(): Promise<string[]> {
    return (await this.idsIn(DRIVES)).filter((id) => RECORDING.test(id.slice(DRIVES.length)));
  }

  sizeOf(id: string): Promise<number | undefined> {
    return stat(this.pathOf(id)).then(
      ({ size }) => size,
      () => undefined,
    );
  }

  async isAway(id: string): Promise<boolean> {
    return isAbsolute(id) && (await this.sizeOf(id)) === undefined;
  }

  read(id: string) {
    return bytesAt(this.pathOf(id));
  }

  async create() {
    const id = `${COPY}${newRecordingId(new Date())}_${this.writer}.csv`;
    const [folder, path] = [this.pathOf(COPY), this.pathOf(id)];
    await mkdir(folder, { recursive: true, mode: 0o700 }).catch(refusalOf(folder));
    const file = await open(path, "wx", PRIVATE).catch(refusalOf(path));
    let unwritten = "";
    const flush = () => {
      const text = unwritten;
      unwritten = "";
      return file.appendFile(text).catch(refusalOf(path));
    };
    return {
      id,
      async append(text: string) {
        unwritten += text;
        if (unwritten.length >= CHUNK_BYTES) await flush();
      },
      async close() {
        await flush()
          .then(() => file.datasync())
          .finally(() => file.close());
        syncFolder(folder);
      },
    };
  }

  async overwrite(id: string, blank: (bytes: Uint8Array) => boolean): Promise<void> {
    if ((await this.sizeOf(id)) === undefined) return;
    const file = await open(this.pathOf(id), "r+").catch(refusalOf(this.pathOf(id)));
    try {
      const chunk = new Uint8Array(CHUNK_BYTES);
      for (let at = 0, size = 1; size > 0; at += size) {
        size = (await file.read(chunk, 0, chunk.length, at)).bytesRead;
        if (blank(chunk.subarray(0, size))) await file.write(chunk, 0, size, at);
      }
      await file.datasync();
    } finally {
      await file.close();
    }
  }

  remove(id: string): Promise<void> {
    return rm(this.pathOf(id), { force: true }).catch(refusalOf(this.pathOf(id)));
  }

  async abandoned(known: ReadonlySet<string>): Promise<string[]> {
    const abandoned: string[] = [];
    for (const id of await this.idsIn(COPY)) {
      const [, writer] = known.has(id) ? [] : (/_(.*)\.csv$/.exec(id) ?? []);
      if (writer && !(await this.isAlive(writer))) abandoned.push(id);
    }
    return abandoned;
  }

  async isAlive(writer: string): Promise<boolean> {
    const [pid, started] = writer.split(".").map(Number);
    try {
      return pid > 0 && Math.abs(started - startOfMachine()) < START_SLACK_SECONDS && process.kill(pid, 0);
    } catch {
      return false;
    }
  }

  private pathOf(id: string): string {
    return resolve(this.folder, id);
  }

  private async idsIn(folder: string): Promise<string[]> {
    const names = await readdir(join(this.folder, folder)).catch(() => []);
    return names.map((name) => folder + name);
  }
}

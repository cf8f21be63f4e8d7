import { InputError } from "../drive/input-error.js";
import type { Remark } from "../drive/log.js";
import type { NamedBytes } from "../ingest/bytes.js";
import { upTo, wholeOf } from "../ingest/bytes.js";
import { isPhoneExport } from "../ingest/formats/phone-export.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import type { Content, ParsedLog } from "../ingest/read-log.js";
import { LOG_FILE, readDbc, readLog, unzipped } from "../ingest/read-log.js";
import { BACKUP_FILE, backupNameOf, type LogToAdd } from "../logbook/backup.js";
import type { Model } from "../model/model.js";
import { LARGEST_MODEL_MB, parseModel } from "../model/schema.js";
import { decodeRoads, LARGEST_ROADS_MB } from "../roads/file.js";

/** Files that were dropped together, and the logs among them. */
export class DroppedFiles {
  private readonly opened: ParsedLog[] = [];

  constructor(
    private readonly files: readonly NamedBytes[],
    private readonly reading: ParseOptions,
  ) {}

  /** Those of the first log that was not read to its end. */
  get unreadColumns(): string[] | undefined {
    const names = this.opened.find((log) => !log.isRead)?.parser.chooser.sources.map(({ name }) => name);
    return names?.some(Boolean) ? [...new Set(names.filter(Boolean))] : undefined;
  }

  async model(): Promise<Model> {
    const [{ name, bytes }] = this.files;
    return parseModel(await (await wholeOf(upTo(LARGEST_MODEL_MB, name, bytes()))).text(), name);
  }

  /** It is refused unless it is whole. */
  async roads(): Promise<{ name: string; bytes: Uint8Array }> {
    const [{ name, bytes: open }] = this.files;
    const bytes = new Uint8Array(await (await wholeOf(upTo(LARGEST_ROADS_MB, name, open()))).arrayBuffer());
    decodeRoads(bytes, name);
    return { name, bytes };
  }

  /** The files of a phone's export are one log, and a zip of other logs is so many. */
  async logs(): Promise<LogToAdd[]> {
    const dbcFile = this.files.find(({ name }) => /\.dbc$/i.test(name));
    const dbc = dbcFile ? await readDbc(dbcFile.name, dbcFile.bytes()) : this.reading.dbc;
    const opener = (name: string, content: () => Content) => (onRemark: Remark) => {
      const log = readLog(name, content, { ...this.reading, dbc, onRemark });
      this.opened.push(log);
      return log;
    };

    const files = this.files.filter((file) => file !== dbcFile && !BACKUP_FILE.test(file.name));
    if (files.length === 0) throw new InputError(`drop a log together with the ${dbcFile ? "DBC" : "trip's"} file`);
    if (isPhoneExport(files.map(({ name }) => name))) return [opener("the phone's export", () => ({ files }))];
    const unpacked: LogToAdd[] = [];
    for (const file of files) {
      const content = /\.zip$/i.test(file.name)
        ? await unzipped(file.name, file.bytes()).catch(() => undefined)
        : undefined;
      const packed = content && "files" in content ? content.files : [];
      const within = packed.filter(({ name }) => LOG_FILE.test(name));
      const several = within.length > 1 && !isPhoneExport(within.map(({ name }) => name));
      const isOpened = several || packed.some(({ name }) => BACKUP_FILE.test(name));
      const beside = new Map((isOpened ? packed : this.files).map((own) => [own.name, own]));
      for (const { name, bytes } of isOpened ? within : [file])
        unpacked.push(Object.assign(opener(name, bytes), { backup: beside.get(backupNameOf(name)) }));
    }
    return unpacked;
  }
}

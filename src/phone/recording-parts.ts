import type { IDBPDatabase } from "idb";
import type { RecordingStore } from "../logbook/store.js";
import { COPY } from "../logbook/store.js";
import { newRecordingId } from "../trip/identity.js";

/** Pieces of whole lines, under their recording's id and their number. */
export const PARTS = "parts";
const PARTS_AT_A_TIME = 200;
const PART_LENGTH = 2 ** 14;

const partsOf = (id: string, from = 0) => IDBKeyRange.bound([id, from], [id, Infinity]);

export function explainStorage(error: Error): Error {
  return error.name === "QuotaExceededError" ? new Error("there is no room for it on this phone") : error;
}

/** Recordings in IndexedDB, which can add to a store far more cheaply than to a value. */
export class RecordingParts implements RecordingStore {
  readonly writer = crypto.randomUUID();
  readonly areVisible = false;
  /** The browser takes the lock away when the page dies. */
  readonly isReady = new Promise<void>((ready) => {
    void navigator.locks.request(this.writer, () => new Promise(() => ready()));
  });

  constructor(private readonly database: IDBPDatabase) {}

  async append(id: string, number: number, text: string): Promise<void> {
    await this.database.put(PARTS, text, [id, number]).catch((error) => Promise.reject(explainStorage(error)));
  }

  /** A drive's own id begins with its year, and so sorts before the copies. */
  async list(): Promise<string[]> {
    return this.idsIn(IDBKeyRange.upperBound([COPY]));
  }

  async sizeOf(id: string): Promise<number | undefined> {
    return (await this.database.count(PARTS, partsOf(id))) || undefined;
  }

  async isAway(): Promise<boolean> {
    return false;
  }

  parts(id: string, from: number, count: number): Promise<string[]> {
    return this.database.getAll(PARTS, partsOf(id, from), count);
  }

  async *read(id: string): AsyncGenerator<Uint8Array> {
    for (let from = 0; ; from += PARTS_AT_A_TIME) {
      const parts = await this.parts(id, from, PARTS_AT_A_TIME);
      if (parts.length === 0) return;
      yield new TextEncoder().encode(parts.join(""));
    }
  }

  async create() {
    await this.isReady;
    const id = `${COPY}${newRecordingId(new Date())}_${this.writer}`;
    let [unwritten, number] = ["", 0];
    const close = async () => {
      const text = unwritten;
      unwritten = "";
      if (text !== "") await this.append(id, number++, text);
    };
    const append = async (text: string) => {
      unwritten += text;
      if (unwritten.length >= PART_LENGTH) await close();
    };
    return { id, append, close };
  }

  async overwrite(id: string, blank: (bytes: Uint8Array) => boolean): Promise<void> {
    const transaction = this.database.transaction(PARTS, "readwrite");
    for await (const part of transaction.store.iterate(partsOf(id))) {
      const bytes = new TextEncoder().encode(part.value);
      if (blank(bytes)) await part.update(new TextDecoder().decode(bytes));
    }
    await transaction.done;
  }

  remove(id: string): Promise<void> {
    return this.database.delete(PARTS, partsOf(id));
  }

  async abandoned(known: ReadonlySet<string>): Promise<string[]> {
    const unknown = (await this.idsIn(IDBKeyRange.lowerBound([COPY]))).filter((id) => !known.has(id));
    const alive = await Promise.all(unknown.map((id) => this.isAlive(id.split("_")[1])));
    return unknown.filter((_, at) => !alive[at]);
  }

  async isAlive(writer: string): Promise<boolean> {
    const { held = [] } = await navigator.locks.query();
    return writer === this.writer || held.some(({ name }) => name === writer);
  }

  private async idsIn(range: IDBKeyRange): Promise<string[]> {
    const ids: string[] = [];
    let cursor = await this.database.transaction(PARTS).store.openKeyCursor(range);
    while (cursor) {
      ids.push((cursor.key as [string, number])[0]);
      cursor = await cursor.continue([ids[ids.length - 1], Infinity]);
    }
    return ids;
  }
}

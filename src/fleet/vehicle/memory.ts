import { mkdir, readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import pLimit from "p-limit";
import { PRIVATE, replaceFile } from "../../node/files/replace-file.js";
import type { Bookmark, UnsentRecording } from "./outbox.js";

/** A recording of which the broker has acknowledged some, the last of it under `sequence`. */
export interface Receipt {
  path: string;
  bookmark: Bookmark;
  sequence: number;
  deliveredAt: number;
}

const MOST_RECEIPTS = 20;

/** What a vehicle remembers of its fleet from one drive to the next. All of it can be done without. */
export class FleetMemory {
  /** The fleet's model and limits, as the broker has them. */
  settings: string | undefined;
  /** What the broker last said of this vehicle's deletion. */
  deletion: string | undefined;
  /** Oldest first. */
  receipts: Receipt[] = [];
  private readonly inTurn = pLimit(1);

  private constructor(private readonly path: string) {}

  static async open(path: string): Promise<FleetMemory> {
    const {
      settings,
      deletion,
      receipts = [],
    } = await readFile(path, "utf8")
      .then(JSON.parse)
      .catch(() => ({}));
    return Object.assign(new FleetMemory(path), { settings, deletion, receipts });
  }

  note({ path, bookmark }: UnsentRecording, sequence: number): void {
    const others = this.receipts.filter((own) => own.bookmark.trip !== bookmark.trip);
    this.receipts = [...others, { path: resolve(path), bookmark, sequence, deliveredAt: Date.now() }].slice(
      -MOST_RECEIPTS,
    );
  }

  save(): Promise<void> {
    return this.inTurn(async () => {
      const { path, settings, deletion, receipts } = this;
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await replaceFile(path, JSON.stringify({ settings, deletion, receipts }), PRIVATE);
    }).catch(() => {});
  }
}

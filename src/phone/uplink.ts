import { signal } from "@preact/signals";
import type { IDBPDatabase } from "idb";
import { LONGEST_FACT, MOST_ROWS, rowsIn } from "../monitor/batch-rows.js";
import type { Invitation } from "../monitor/invitation.js";
import { counted } from "../ui/words.js";
import { KEPT } from "./database.js";
import type { RecordingParts } from "./recording-parts.js";

export interface Membership extends Invitation {
  withPositions: boolean;
}

/** A drive that the fleet lacks in part, and how much of it the fleet has. */
interface Unsent {
  trip: string;
  started: string;
  driver?: string;
  withPositions: boolean;
  writer: string;
  parts: number;
  rows: number;
}

const [MEMBERSHIP, UNSENT] = ["fleet", "unsent"];
const BATCH_MILLISECONDS = 1000;
const SENDING_MILLISECONDS = 15_000;
/** Half a second each. */
const PARTS_AT_A_TIME = 100;

/** Sends the drives that are begun after joining a fleet to its gateway, from their recordings, and so also after a time offline. */
export class PhoneUplink {
  readonly membership = signal<Membership | undefined>(undefined);
  readonly news = signal("");
  private readonly underWay = new Set<string>();

  constructor(
    private readonly database: IDBPDatabase,
    private readonly recordings: RecordingParts,
  ) {}

  async recallMembership(): Promise<void> {
    this.membership.value = await this.database.get(KEPT, MEMBERSHIP);
  }

  /** Of several open pages, one sends. */
  async run(): Promise<void> {
    await navigator.locks.request(UNSENT, async () => {
      for (;;) {
        const hasMore = await this.sendNext().catch((error: Error) => {
          this.news.value = `Not sent yet: ${error.name === "Error" ? error.message : "the fleet cannot be reached"}`;
        });
        if (!hasMore) await new Promise((wake) => setTimeout(wake, BATCH_MILLISECONDS));
      }
    });
  }

  /** Without one, the app leaves its fleet. What one fleet has not got goes to no other. */
  async join(membership: Membership | undefined): Promise<void> {
    const vehicleOf = (own?: Membership) => own && own.gateway + own.token.split(".")[0];
    if (vehicleOf(membership) !== vehicleOf(this.membership.value)) await this.change(() => []);
    await this.database.put(KEPT, membership, MEMBERSHIP);
    this.membership.value = membership;
    this.news.value = "";
  }

  /** Gives what says that the drive is wholly recorded. */
  follow(trip: string, driver: string | undefined): () => void {
    const { value: membership } = this.membership;
    this.underWay.add(trip);
    const facts = {
      trip,
      started: new Date().toISOString(),
      driver: driver?.slice(0, LONGEST_FACT),
      writer: this.recordings.writer,
    };
    if (membership)
      void this.change((all) => [...all, { ...facts, withPositions: membership.withPositions, parts: 0, rows: 0 }]);
    return () => this.underWay.delete(trip);
  }

  /** Tells whether more is waiting. */
  private async sendNext(): Promise<boolean> {
    const { recordings, database } = this;
    const membership: Membership | undefined = await database.get(KEPT, MEMBERSHIP);
    const all: Unsent[] = (await database.get(KEPT, UNSENT)) ?? [];
    if (!membership || all.length === 0) return false;
    const [{ trip, started, driver, writer, parts: from, rows: first, withPositions }] = all;
    const isComplete = writer === recordings.writer ? !this.underWay.has(trip) : !(await recordings.isAlive(writer));
    const [[opening = ""], parts] = [
      await recordings.parts(trip, 0, 1),
      await recordings.parts(trip, from, PARTS_AT_A_TIME),
    ];
    const isAll = parts.length < PARTS_AT_A_TIME;
    const { columns, rows } = rowsIn(
      opening.split("\n")[0],
      parts.join("").split("\n"),
      withPositions && membership.withPositions,
    );
    const end = isComplete && isAll;
    for (let at = 0; at < rows.length || (at === 0 && end && first > 0); at += MOST_ROWS) {
      const some = {
        first: first + at,
        rows: rows.slice(at, at + MOST_ROWS),
        end: end && at + MOST_ROWS >= rows.length,
      };
      await callGateway(membership, "batch", {
        version: 1,
        trip,
        started,
        driver,
        late: !isAll || all.length > 1,
        ...(rows.length > 0 && { columns }),
        ...some,
      });
    }
    const sent = { parts: from + parts.length, rows: first + rows.length };
    await this.change((own) =>
      own.flatMap((drive) => (drive.trip !== trip ? drive : end ? [] : { ...drive, ...sent })),
    );
    const left = all.length - Number(end);
    this.news.value = left === 0 ? "The fleet has all your drives." : `Sending ${counted(left, "drive")}.`;
    return end || !isAll;
  }

  private async change(change: (all: Unsent[]) => Unsent[]): Promise<void> {
    const { store, done } = this.database.transaction(KEPT, "readwrite");
    await Promise.all([store.put(change((await store.get(UNSENT)) ?? []), UNSENT), done]);
  }
}

/** Posts `content`, if there is any, and gives the answer. */
export async function callGateway({ gateway, token }: Membership, path: string, content?: object): Promise<string> {
  const signal = AbortSignal.timeout(SENDING_MILLISECONDS);
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(gateway + path, {
    method: content ? "POST" : "GET",
    headers,
    body: JSON.stringify(content),
    signal,
  });
  if (!response.ok)
    throw new Error(
      response.status === 401 ? "the fleet no longer knows this phone. Ask for a new code" : await response.text(),
    );
  return response.text();
}

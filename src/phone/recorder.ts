import pLimit from "p-limit";
import type { LogFacts } from "../drive/log.js";
import { recordingHeader, recordingLine } from "../drive/native-log.js";
import { RecordingFollower } from "../logbook/following.js";
import type { MonitorEvent } from "../monitor/events.js";
import type { IndexedDbStore } from "./database.js";

const FLUSH_MILLISECONDS = 500;
/** While the phone is full, this much waits in memory for room: about an hour. */
const MOST_UNWRITTEN = 2 ** 22;

/** Saves a drive as it goes, and files it in the logbook at its end. */
export class PhoneRecorder {
  private readonly follower: RecordingFollower;
  private readonly inTurn = pLimit(1);
  private readonly timer = setInterval(() => this.flush(), FLUSH_MILLISECONDS);
  private unwritten = "";
  private parts = 0;
  private hasBegun = false;

  /** `tell` hears why the drive is not being saved, and nothing once it is again. */
  constructor(
    private readonly store: IndexedDbStore,
    private readonly facts: LogFacts & { recording: string },
    private readonly tell: (trouble?: string) => void,
  ) {
    this.follower = new RecordingFollower(async () => store, tell);
  }

  readonly hear = (event: MonitorEvent): void => {
    this.follower.hear(event);
    if (event.type !== "assessment" || this.unwritten.length > MOST_UNWRITTEN) return;
    if (this.hasBegun) {
      this.unwritten += recordingLine(event.sample, []);
      return;
    }
    this.hasBegun = true;
    this.unwritten =
      recordingHeader([]) + recordingLine(event.sample, [], { ...this.facts, started: new Date().toISOString() });
    void this.follower.follow(this.facts.recording);
  };

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.flush();
    await this.follower.end();
  }

  private flush(): Promise<void> {
    return this.inTurn(async () => {
      const text = this.unwritten;
      if (text === "") return;
      await this.store.recordings.append(this.facts.recording, this.parts, text);
      this.unwritten = this.unwritten.slice(text.length);
      this.parts++;
      this.tell();
    }).catch((error: Error) => this.tell(`Not saved: ${error.message}`));
  }
}

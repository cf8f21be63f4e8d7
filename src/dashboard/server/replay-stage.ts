import type { Observable } from "rxjs";
import { type Alert, type Assessment, isAlert } from "../../classify/assessment.js";
import type { Setup } from "../../classify/setup.js";
import { InputError } from "../../drive/input-error.js";
import { clamp } from "../../drive/units.js";
import type { Rating } from "../../report/rating.js";
import { NO_DATA, type Playback, type Status, type Update } from "../protocol.js";
import { Timeline } from "../timeline.js";
import { Chronicler } from "./chronicler.js";
import type { Stage } from "./stage.js";

/** Some 55 hours at 10 Hz. */
const MOST_ROWS = 2_000_000;
/** A gap in the log is played as at most this many of its seconds. */
const LONGEST_PAUSE = 4;

/** A log, judged whole before it is played. That is why pausing and seeking can change no alert. */
export class ReplayStage implements Stage {
  readonly timeline = new Timeline();
  readonly alerts: Alert[] = [];
  playback: Playback = { position: 0, playing: false, speed: 1 };
  private readonly statuses: Status[] = [];
  private shown = 0;
  private rating: Rating | undefined;

  private constructor(readonly source: string) {}

  static async of(source: string, events: Observable<Assessment | Alert>, setup: Setup): Promise<ReplayStage> {
    const stage = new ReplayStage(source);
    const { timeline, statuses, alerts } = stage;
    const chronicler = new Chronicler(setup, (row, status) => {
      if (timeline.length >= MOST_ROWS)
        throw new InputError(`${source}: it is too long to replay. Cut it into parts of 50 hours at most`);
      timeline.push(row);
      statuses[timeline.length - 1] = status;
    });
    await events.forEach((event) => {
      chronicler.add(event);
      if (isAlert(event) && event.clearedAt !== null) alerts.push(event);
    });
    chronicler.finish();
    stage.rating = chronicler.rating;
    alerts.sort((a, b) => a.raisedAt - b.raisedAt);
    return stage;
  }

  get hasNews(): boolean {
    return this.playback.playing;
  }

  get ended(): boolean {
    return this.playback.position > this.timeline.end;
  }

  control({ position, playing = this.playback.playing, speed = this.playback.speed }: Partial<Playback>): void {
    const from = position ?? (this.ended && playing ? 0 : undefined);
    this.playback = {
      position: from === undefined ? this.playback.position : clamp(from, 0, this.timeline.end),
      playing,
      speed,
    };
    this.shown = this.timeline.indexAt(this.playback.position);
  }

  /** Plays on for `seconds` of wall time, and gives the alerts that are raised on the way. */
  advance(seconds: number): Alert[] {
    const { timeline, playback } = this;
    if (!playback.playing) return [];
    const from = playback.position;
    const first = timeline.indexAt(from);
    const isInGap = from - timeline.times[first] > LONGEST_PAUSE && first + 1 < timeline.length;
    playback.position = isInGap ? timeline.times[first + 1] : from + seconds * playback.speed;
    playback.playing = !this.ended;

    // At high speed, a moment's warning must not fall between two frames.
    const { level } = timeline.columns;
    this.shown = timeline.indexAt(playback.position);
    for (let row = this.shown; row > first; row--) if (level[row] > level[this.shown]) this.shown = row;
    return this.alerts.filter(({ raisedAt }) => raisedAt >= from && raisedAt < playback.position);
  }

  present() {
    const { shown, ended, playback } = this;
    return {
      status: ended ? NO_DATA : this.statuses[shown],
      now: this.timeline.rowAt(shown),
      playback,
      ended,
      rating: ended ? this.rating : undefined,
    };
  }

  take(): Update {
    return { ...this.present(), rows: [], alerts: [] };
  }
}

import { type Alert, isAlert } from "../../classify/assessment.js";
import type { Setup } from "../../classify/setup.js";
import type { LiveEvent } from "../../monitor/watchdog.js";
import type { Rating } from "../../report/rating.js";
import { LIVE_SECONDS, mergeAlerts, NO_DATA, type Update } from "../protocol.js";
import { type Row, Timeline } from "../timeline.js";
import { Chronicler } from "./chronicler.js";
import type { Stage } from "./stage.js";

/** A source that runs faster than life is not traced in full: an update holds this many rows at most. */
const MOST_ROWS = 2000;

export class LiveStage implements Stage {
  readonly timeline = new Timeline();
  alerts: Alert[] = [];
  private readonly chronicler: Chronicler;
  private rows: Row[] = [];
  private news: Alert[] = [];
  private now: Row | null = null;
  private ended = false;
  private parked: Rating | undefined;

  constructor(
    readonly source: string,
    setup: Setup,
  ) {
    this.chronicler = new Chronicler(setup, (row) => {
      this.now = row;
      this.timeline.push(row);
      this.timeline.keepLast(LIVE_SECONDS);
      if (this.rows.length < MOST_ROWS) this.rows.push(row);
    });
  }

  get hasNews(): boolean {
    return this.rows.length > 0;
  }

  /** Tells whether the pages must hear of this at once. */
  add(event: LiveEvent): boolean {
    const { chronicler } = this;
    const { level, advice } = chronicler.status;
    if ("silence" in event) {
      chronicler.status = NO_DATA;
    } else if (isAlert(event)) {
      chronicler.add(event);
      this.news.push(event);
      this.alerts = mergeAlerts(this.alerts, [event]);
      return true;
    } else {
      chronicler.add(event);
    }
    return chronicler.status.level !== level || chronicler.status.advice !== advice;
  }

  end(): void {
    this.ended = true;
    this.chronicler.finish();
    this.chronicler.status = NO_DATA;
  }

  present() {
    const { chronicler, now, ended } = this;
    // A dongle's link never ends; its drive is over when the car has stopped and fallen silent.
    const isParked = chronicler.status === NO_DATA && now?.speed === 0;
    this.parked = isParked ? (this.parked ?? chronicler.ratingSoFar()) : undefined;
    return { status: chronicler.status, now, ended, rating: ended ? chronicler.rating : this.parked };
  }

  take(): Update {
    return { ...this.present(), rows: this.rows.splice(0), alerts: this.news.splice(0) };
  }
}

import { type Alert, type Assessment, isAlert } from "../../classify/assessment.js";
import { economyHint, startHints } from "../../classify/economy-hint.js";
import type { Setup } from "../../classify/setup.js";
import { BRISK, SEVERITY } from "../../drive/limits.js";
import { roundTo } from "../../drive/units.js";
import type { Journal } from "../../report/journal.js";
import type { Rating } from "../../report/rating.js";
import { ratingJournal } from "../../report/report.js";
import { NO_DATA, type Status } from "../protocol.js";
import type { Row } from "../timeline.js";

/** A timeline gets a row this often, in seconds, and whenever the status changes. */
const ROW_SPACING = 0.095;
const EMPTY = {
  speed: null,
  throttle: null,
  steering: null,
  lateral: null,
  longitudinal: null,
  mode: null,
  level: null,
};
const shown = (value: number | undefined) => (value === undefined ? null : roundTo(value, 2));

/** Turns assessments into what pages show: a status, which is the same object for as long as it holds, and rows. */
export class Chronicler {
  status: Status = NO_DATA;
  rating: Rating | undefined;
  private readonly journal: Journal;
  private lastRowAt: number | undefined;
  private passedOver: Assessment | undefined;
  private readonly hints = startHints();

  constructor(
    private readonly setup: Setup,
    private readonly onRow: (row: Row, status: Status) => void,
  ) {
    this.journal = ratingJournal(setup.model, (rating) => {
      this.rating = rating;
    });
  }

  add(assessment: Assessment | Alert): void {
    this.journal.add(assessment);
    if (isAlert(assessment)) return;
    const { motion, level, mode, kind, advice, unfamiliar } = assessment;
    const { time, longitudinal = 0, bendSource } = motion;
    const due = economyHint(this.hints, motion);
    const hint = level === "safe" && advice === undefined ? due : undefined;
    const brakingHard = longitudinal <= -BRISK.braking;
    const last = this.status;
    const isSame =
      level === last.level &&
      mode === last.mode &&
      kind === last.kind &&
      advice === last.advice &&
      hint === last.hint &&
      unfamiliar === last.unfamiliar &&
      brakingHard === last.brakingHard &&
      bendSource === last.bendSource;
    if (!isSame) this.status = { level, mode, kind, advice, hint, unfamiliar, brakingHard, bendSource };

    const { lastRowAt } = this;
    this.passedOver =
      isSame && lastRowAt !== undefined && Math.abs(time - lastRowAt) < ROW_SPACING ? assessment : undefined;
    if (this.passedOver) return;
    if (motion.afterGap && lastRowAt !== undefined && time > lastRowAt)
      this.onRow({ time: lastRowAt + ROW_SPACING, ...EMPTY }, NO_DATA);
    this.onRow(this.rowOf(assessment), this.status);
    this.lastRowAt = time;
  }

  ratingSoFar(): Rating | undefined {
    this.journal.preview();
    return this.rating;
  }

  /** Rates the trip, and gives its last moment a row. */
  finish(): void {
    this.journal.finish();
    if (this.passedOver) this.onRow(this.rowOf(this.passedOver), this.status);
  }

  private rowOf({ motion, mode, level }: Assessment): Row {
    if (level === "no-data") return { time: motion.time, ...EMPTY };
    return {
      time: motion.time,
      speed: shown(motion.speed),
      throttle: shown(motion.throttle),
      steering: shown(motion.steering),
      lateral: shown(motion.lateral),
      longitudinal: shown(motion.longitudinal),
      mode: this.setup.model.modes.findIndex(({ name }) => name === mode),
      level: SEVERITY[level],
    };
  }
}

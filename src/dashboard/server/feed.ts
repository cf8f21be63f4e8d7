import { type Alert, type Assessment, isAlert } from "../../classify/assessment.js";
import { roundTo } from "../../drive/units.js";
import type { LiveEvent } from "../../monitor/watchdog.js";
import { NO_DATA, type Status, type TracePoint, type Update } from "../protocol.js";

/** Traces keep at most one point in this many seconds. */
const POINT_SPACING = 0.095;

/** Gathers a trip's events into updates for the pages. */
export class Feed {
  ended = false;
  private latest: Assessment | undefined;
  private points: TracePoint[] = [];
  private alerts: Alert[] = [];
  private lastPointAt = -Infinity;

  get hasNews(): boolean {
    return this.points.length > 0;
  }

  /** Tells whether the pages must hear of this at once. */
  add(event: LiveEvent): boolean {
    if ("silence" in event) {
      this.latest = undefined;
      return true;
    }
    if (isAlert(event)) {
      this.alerts.push(event);
      return true;
    }
    const changed = event.level !== this.latest?.level || event.advice !== this.latest.advice;
    this.latest = event;
    this.trace(event);
    return changed;
  }

  end(): void {
    this.ended = true;
    this.latest = undefined;
  }

  take(): Update {
    const { points, alerts, ended, latest } = this;
    this.points = [];
    this.alerts = [];
    return { status: latest ? statusOf(latest) : NO_DATA, points, alerts, ended };
  }

  private trace({ motion }: Assessment): void {
    const { time, speed, throttle, steering, lateral, longitudinal } = motion;
    if (Math.abs(time - this.lastPointAt) < POINT_SPACING) return;
    if (motion.afterGap && time > 0) {
      this.points.push({ time: time - POINT_SPACING, speed: null, throttle: null, steering: null, grip: null });
    }
    const grip = (lateral ?? longitudinal) === undefined ? undefined : Math.hypot(lateral ?? 0, longitudinal ?? 0);
    this.points.push({
      time,
      speed: shown(speed),
      throttle: shown(throttle),
      steering: shown(steering),
      grip: shown(grip),
    });
    this.lastPointAt = time;
  }
}

function shown(value: number | undefined): number | null {
  return value === undefined ? null : roundTo(value, 2);
}

function statusOf({ level, mode, kind, advice, unfamiliar, motion }: Assessment): Status {
  return { level, mode, kind, advice, unfamiliar, speed: motion.speed, bendsWatched: motion.lateral !== undefined };
}

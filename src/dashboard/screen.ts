import type { Alert } from "../classify/assessment.js";
import type { DriverStatus, MonitorEvent, MonitorSettings, Playback } from "../monitor/events.js";
import { NO_DATA } from "../monitor/events.js";
import { noteAlert } from "../trip/identity.js";
import type { TripSummary } from "../trip/summary.js";
import type { Moment, Timeline } from "../trip/timeline.js";
import { addMoment, startTimeline } from "../trip/timeline.js";

/** A live drive keeps this many of its latest seconds and alerts. */
const LIVE_SECONDS = 900;
const LIVE_ALERTS = 200;

/** All that the views show. */
export interface ScreenState {
  settings: MonitorSettings;
  /** The drive's name; empty if there is none yet. */
  source: string;
  isLive: boolean;
  isConnected: boolean;
  status: DriverStatus;
  now?: Moment;
  /** It grows in place. */
  timeline: Timeline;
  alerts: readonly Alert[];
  /** These three are only in a replay. */
  trips: readonly TripSummary[];
  remarks: readonly string[];
  playback?: Playback;
  ended: boolean;
  summary?: TripSummary;
}

export function startScreen(settings: MonitorSettings): ScreenState {
  const nothing = { source: "", isLive: false, status: NO_DATA, timeline: startTimeline(), alerts: [], ended: false };
  return { ...nothing, trips: [], remarks: [], settings, isConnected: true };
}

/** The screen after an event; the same object if that changes nothing. A server and its pages each do this. */
export function applyEvent(screen: ScreenState, event: MonitorEvent): ScreenState {
  switch (event.type) {
    case "opened": {
      const {
        settings = screen.settings,
        timeline = startTimeline(),
        alerts = [],
        trips = [],
        remarks = [],
      } = event.replayed ?? {};
      // A replay's first frame follows at once, and the screen must not flash before it.
      const { status, playback, now } = event.replayed ? screen : startScreen(settings);
      const opened = { source: event.source, isLive: !event.replayed, timeline, alerts, trips, remarks };
      return { ...startScreen(settings), ...opened, status, playback, now };
    }
    case "settings":
      return { ...screen, settings: event.settings };
    case "alert":
      return screen.isLive
        ? { ...screen, alerts: noteAlert([...screen.alerts], event.alert).slice(-LIVE_ALERTS) }
        : screen;
    case "moment":
      extend(screen.timeline, event.moment);
      return { ...screen, now: event.moment };
    case "status":
      return { ...screen, status: event.status, summary: undefined };
    case "playback":
      return {
        ...screen,
        playback: event.playback,
        now: event.now,
        status: event.status,
        ended: false,
        summary: undefined,
      };
    case "summary":
      return { ...screen, summary: event.summary };
    case "ended":
      return { ...screen, status: NO_DATA, ended: true };
    default:
      return screen;
  }
}

/** Old moments are dropped many at a time, as that moves the rest. */
function extend(timeline: Timeline, moment: Moment): void {
  addMoment(timeline, moment);
  if (timeline.end - timeline.start >= 1.05 * LIVE_SECONDS)
    timeline.dropFirst(timeline.indexAt(timeline.end - LIVE_SECONDS) + 1);
}

import type { ComponentChildren } from "preact";
import { SPEED_UNITS } from "../../../drive/units.js";
import { NO_DATA } from "../../../monitor/events.js";
import type { ScreenState } from "../../screen.js";
import { LevelShape, wordFor } from "../level.js";
import { soundState, toggleSound } from "./alarm.js";
import "./drive.css";

const SOUND_LABELS = { on: "Sound on", muted: "Muted", "needs a tap": "Tap for sound" };

/** One glance. `screen` is undefined until the first one has come, and `children` are further switches. */
export function DriveView({ screen, children }: { screen: ScreenState | undefined; children: ComponentChildren }) {
  const { level, advice, hint, mode, unfamiliar, bendSource, slowSeconds, speedLimit } = screen?.status ?? NO_DATA;
  const speed = level === "no-data" ? null : (screen?.now?.speed ?? null);
  const playback = screen?.ended ? undefined : screen?.playback;
  const isPaused = playback?.playing === false;

  return (
    <main class={`drive level-${level}${slowSeconds || isPaused ? " stale" : ""}`} data-level={level}>
      {playback && <p class="replaying">{isPaused ? "Replay, paused" : "Replay"}</p>}
      <div class="verdict">
        <LevelShape level={level} />
        <div role="status">
          <p class="word">{wordFor(level)}</p>
          <p class="advice">{level === "no-data" ? reasonForNoData(screen) : advice}</p>
        </div>
      </div>
      <p class="hint">{slowSeconds && level !== "no-data" ? `Slow data: every ${slowSeconds} s` : hint}</p>
      <div class="facts">
        {screen && speed !== null && (
          <>
            <p class="mode">
              <span>{mode}</span>
              <small>{bendSource ? (unfamiliar ? "Unfamiliar driving" : "") : "Bends are not watched"}</small>
            </p>
            {speedLimit && (
              <p class="speed-limit" title="Speed limit">
                {Math.round(speedLimit / SPEED_UNITS[screen.settings.units])}
              </p>
            )}
            <p class="speed">
              {Math.round(speed / SPEED_UNITS[screen.settings.units])} <small>{screen.settings.units}</small>
            </p>
          </>
        )}
      </div>
      <div class="switches">
        <button type="button" onClick={toggleSound}>
          {SOUND_LABELS[soundState()]}
        </button>
        {children}
        {document.fullscreenEnabled && (
          <button type="button" onClick={toggleFullScreen}>
            Full screen
          </button>
        )}
      </div>
    </main>
  );
}

function reasonForNoData(screen: ScreenState | undefined): string {
  if (screen?.ended) return "The drive has ended";
  if (!screen?.isConnected) return "No connection";
  if (screen.status.reason) return screen.status.reason;
  if (screen.status.setAside === "all") return "The readings are frozen";
  if (screen.status.setAside === "speed") return "The speed is faulty";
  if (screen.status.slowSeconds) return "Readings are too slow";
  return screen.source ? "Waiting for the car" : "No drive is open";
}

function toggleFullScreen(): void {
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  change.catch(() => {});
}

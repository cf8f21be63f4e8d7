import { useEffect } from "preact/hooks";
import { SPEED_UNITS } from "../../../drive/units.js";
import { NO_DATA } from "../../../monitor/events.js";
import type { ScreenState } from "../../screen.js";
import { LevelShape, wordFor } from "../level.js";
import type { Alarm } from "./alarm.js";
import "./drive.css";
import type { PhoneSensor } from "./phone-sensor.js";

const SOUND_LABELS: Record<Alarm["state"], string> = { on: "Sound on", muted: "Muted", "needs a tap": "Tap for sound" };
const PHONE_LABELS: Record<PhoneSensor["state"], string> = {
  off: "Sense bends",
  settling: "Hold still…",
  on: "Sensing bends",
  unavailable: "No motion sensor",
};

interface Props {
  /** Undefined until the first one has come. */
  screen: ScreenState | undefined;
  alarm: Alarm;
  phone: PhoneSensor;
}

/** One glance. */
export function DriveView({ screen, alarm, phone }: Props) {
  const { level, advice, hint, mode, unfamiliar, bendSource, slowSeconds } = screen?.status ?? NO_DATA;
  const speed = level === "no-data" ? null : (screen?.now?.speed ?? null);
  const offersPhone =
    screen?.isLive && (phone.state !== "off" || (speed !== null && bendSource !== "steering" && bendSource !== "yaw"));
  useWakeLock();

  return (
    <main class={`drive level-${level}${slowSeconds ? " slow" : ""}`} data-level={level}>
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
              {mode}
              <small>{bendSource ? (unfamiliar ? "Unfamiliar driving" : "") : "Bends are not watched"}</small>
            </p>
            <p class="speed">
              {Math.round(speed / SPEED_UNITS[screen.settings.units])} <small>{screen.settings.units}</small>
            </p>
          </>
        )}
      </div>
      <div class="switches">
        <button type="button" onClick={alarm.toggle}>
          {SOUND_LABELS[alarm.state]}
        </button>
        {offersPhone && (
          <button type="button" onClick={phone.toggle}>
            {PHONE_LABELS[phone.state]}
          </button>
        )}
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
  if (screen.status.setAside === "all") return "The readings are frozen";
  if (screen.status.setAside === "speed") return "The speed is faulty";
  if (screen.status.slowSeconds) return "Readings are too slow";
  return screen.source ? "Waiting for the car" : "No drive is open";
}

function toggleFullScreen(): void {
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  change.catch(() => {});
}

/** The browser lets go of the lock whenever the page is hidden, so it is taken again each time. */
function useWakeLock(): void {
  useEffect(() => {
    let lock: Promise<WakeLockSentinel | undefined> | undefined;
    const take = () => {
      if (!document.hidden) lock = navigator.wakeLock?.request().catch(() => undefined);
    };
    take();
    document.addEventListener("visibilitychange", take);
    return () => {
      document.removeEventListener("visibilitychange", take);
      void lock?.then((held) => held?.release());
    };
  }, []);
}

import type { Observable } from "rxjs";
import type { DriverStatus } from "../../../monitor/events.js";
import { NO_DATA } from "../../../monitor/events.js";
import { remembered } from "../../../ui/remembered.js";
import type { ScreenState } from "../../screen.js";
import { beep, canSound, hush, say } from "./sound.js";

export const muted = remembered<"yes" | "no">("muted", "no");
export const speaks = remembered<"yes" | "no">("speaks", "yes");

/** Above this many km/h, a driver who does not look must be told that the warnings have stopped. */
const MOVING_SPEED = 20;
const NO_DATA_MILLISECONDS = 60_000;

/** Sounds once as driving turns unsafe, and speaks each alert's first advice. It is silent while the driver brakes hard. */
export function soundAlarms(screens: Observable<ScreenState>): void {
  let before = NO_DATA;
  let [hasBeeped, spoken] = [false, ""];
  let [speed, toldNoDataAt] = [0, -Infinity];
  screens.subscribe(({ status, playback, now, ended, isLive }) => {
    speed = now?.speed ?? speed;
    if (status === before) return;
    const hasLostData = status.level === "no-data" && before.level !== "no-data" && isLive && !ended;
    const isAudible = canSound.value && muted.value === "no" && playback?.playing !== false;
    const speak = (words: string) => isAudible && speaks.value === "yes" && say(words);
    if (status.brakingHard && !before.brakingHard) hush();
    before = status;

    if (hasLostData && speed > MOVING_SPEED && performance.now() - toldNoDataAt > NO_DATA_MILLISECONDS) {
      toldNoDataAt = performance.now();
      speak("No data");
    }
    hasBeeped &&= status.level === "unsafe";
    if (!status.kind && !status.advice) spoken = "";
    if (status.brakingHard) return;
    if (status.level === "unsafe" && status.kind !== "braking" && !hasBeeped) {
      hasBeeped = true;
      if (isAudible) beep();
    }
    if (status.advice && status.kind && spoken !== alertOf(status)) {
      spoken = alertOf(status);
      speak(status.advice);
    }
  });
}

const alertOf = ({ level, kind }: DriverStatus) => `${level} ${kind}`;

export function soundState(): "on" | "muted" | "needs a tap" {
  return muted.value === "yes" ? "muted" : canSound.value ? "on" : "needs a tap";
}

/** The tap that first allows sound does not mute it. */
export function toggleSound(): void {
  muted.value = soundState() === "on" ? "yes" : "no";
}

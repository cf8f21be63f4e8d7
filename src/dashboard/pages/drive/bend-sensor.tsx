import { signal } from "@preact/signals";
import { interval, merge, tap, withLatestFrom } from "rxjs";
import { LONGEST_STEP, Mount } from "../../../drive/phone/mount.js";
import { roundTo } from "../../../drive/units.js";
import { remembered } from "../../../ui/remembered.js";
import type { Client } from "../../client.js";
import type { ScreenState } from "../../screen.js";
import { askForMotion, phoneReadings } from "./device-motion.js";
import { taps } from "./taps.js";

const SENDING_MILLISECONDS = 50;
const PATIENCE_SECONDS = 1.5;
const LABELS = { settling: "Hold still…", on: "Sensing bends", silent: "No motion sensor", unasked: "Tap for bends" };

const isWanted = remembered<"yes" | "no">("senses-bends", "no");
const state = signal<keyof typeof LABELS>("settling");

/** Makes the mounted phone a served car's yaw sensor, for as long as the user wants that. */
export function senseBends(client: Client): void {
  let stop = () => {};
  isWanted.subscribe((wanted) => {
    stop();
    if (wanted === "no") return;
    const mount = new Mount();
    let [sensedAt, hasAsked] = [performance.now() / 1000, false];
    const sensing = phoneReadings.pipe(
      withLatestFrom(client.screens, (reading, { now }) => {
        mount.sense(reading, reading.time - sensedAt, now?.speed, now?.longitudinal);
        sensedAt = reading.time;
      }),
    );
    const sending = interval(SENDING_MILLISECONDS).pipe(
      tap(() => {
        const silence = performance.now() / 1000 - sensedAt;
        const rate = silence > LONGEST_STEP ? undefined : mount.rate;
        if (silence > PATIENCE_SECONDS) state.value = hasAsked ? "silent" : "unasked";
        else state.value = rate === undefined ? "settling" : "on";
        void client.send({ type: "yaw", rate: rate === undefined ? null : roundTo(rate, 2) });
      }),
    );
    // After a reload, an iPhone must be asked again.
    const asking = taps.pipe(
      tap(() => {
        if (!hasAsked) void askForMotion();
        hasAsked = true;
      }),
    );
    const running = merge(sensing, sending, asking).subscribe();
    stop = () => running.unsubscribe();
  });
}

export function BendSensorButton({ screen: { isLive, status } }: { screen: ScreenState }) {
  const isOn = isWanted.value === "yes";
  const isNeeded = status.level !== "no-data" && status.bendSource !== "steering" && status.bendSource !== "yaw";
  const toggle = () => {
    if (!isOn || state.value !== "unasked") isWanted.value = isOn ? "no" : "yes";
  };
  return isLive && (isOn || isNeeded) ? (
    <button type="button" onClick={toggle}>
      {isOn ? LABELS[state.value] : "Sense bends"}
    </button>
  ) : null;
}

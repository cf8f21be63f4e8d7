import { useEffect, useState } from "preact/hooks";
import { roundTo } from "../../../drive/units.js";
import type { Client } from "../../client.js";
import { Mount } from "./mount.js";

export interface PhoneSensor {
  state: "off" | "settling" | "on" | "unavailable";
  toggle(): void;
}

const SENDING_MILLISECONDS = 50;
const PATIENCE_MILLISECONDS = 1500;
/** Readings further apart than this many seconds may have missed a grab. */
const LONGEST_STEP = 0.3;

/** Makes the mounted phone the car's yaw sensor. */
export function usePhoneSensor(client: Client): PhoneSensor {
  const [isWanted, setWanted] = useState(false);
  const [state, setState] = useState<PhoneSensor["state"]>("off");

  useEffect(() => {
    if (!isWanted) return;
    const mount = new Mount();
    const stop = new AbortController();
    let heardAt = performance.now();
    const sense = ({ accelerationIncludingGravity: force, rotationRate: turn }: DeviceMotionEvent) => {
      if (typeof force?.x !== "number" || typeof turn?.alpha !== "number") return;
      const elapsed = (performance.now() - heardAt) / 1000;
      heardAt = performance.now();
      if (elapsed > LONGEST_STEP) mount.disturb();
      // Browsers give the rates about x, y and z as alpha, beta and gamma.
      else mount.sense([force.x, force.y ?? 0, force.z ?? 0], [turn.alpha, turn.beta ?? 0, turn.gamma ?? 0], elapsed);
    };
    addEventListener("devicemotion", sense, { signal: stop.signal });
    addEventListener("pointerdown", () => mount.disturb(), { signal: stop.signal });
    const sending = setInterval(() => {
      const silence = performance.now() - heardAt;
      const rate = silence > 1000 * LONGEST_STEP ? null : mount.rate;
      setState(silence > PATIENCE_MILLISECONDS ? "unavailable" : rate === null ? "settling" : "on");
      void client.send({ type: "yaw", rate: rate && roundTo(rate, 2) });
    }, SENDING_MILLISECONDS);
    return () => {
      stop.abort();
      clearInterval(sending);
      setState("off");
    };
  }, [isWanted]);

  return {
    state,
    async toggle() {
      // iOS asks the user first. A refusal shows as a sensor that says nothing.
      const motion = globalThis.DeviceMotionEvent as unknown as { requestPermission?(): Promise<string> } | undefined;
      if (!isWanted) await motion?.requestPermission?.().catch(() => {});
      setWanted(!isWanted);
    },
  };
}

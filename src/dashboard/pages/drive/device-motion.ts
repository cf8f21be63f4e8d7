import type { Observable } from "rxjs";
import { fromEvent, mergeMap } from "rxjs";
import type { PhoneReading } from "../../../drive/phone/mount.js";
import type { Vector } from "../../../drive/phone/vector.js";
import { plus, scaled } from "../../../drive/phone/vector.js";

/** iOS gives forces the other way round. An iPad says that it is a Mac. */
const SIGN = /iPhone|iPad|iPod|Macintosh/.test(navigator.userAgent) ? -1 : 1;

/** Must be called within a tap. Only iOS asks the user. */
export async function askForMotion(): Promise<boolean> {
  const motion = globalThis.DeviceMotionEvent as unknown as { requestPermission?(): Promise<string> } | undefined;
  return (await motion?.requestPermission?.().catch(() => "denied")) !== "denied";
}

/** `time` is in seconds since the page was opened. A phone with no gyroscope gives none. */
export const phoneReadings: Observable<PhoneReading & { time: number }> = fromEvent<DeviceMotionEvent>(
  window,
  "devicemotion",
).pipe(
  mergeMap(({ accelerationIncludingGravity, acceleration, rotationRate: turn, timeStamp }) => {
    const [force, push] = [accelerationIncludingGravity, acceleration].map(vectorOf);
    if (!force || typeof turn?.alpha !== "number") return [];
    // Browsers give the rates about x, y and z as alpha, beta and gamma.
    const rotation: Vector = [turn.alpha, turn.beta ?? 0, turn.gamma ?? 0];
    return [{ time: timeStamp / 1000, force, gravity: push && plus(force, push, -1), rotation }];
  }),
);

function vectorOf(axes: DeviceMotionEventAcceleration | null): Vector | undefined {
  return typeof axes?.x === "number" ? scaled([axes.x, axes.y ?? 0, axes.z ?? 0], SIGN) : undefined;
}

import { expect } from "vitest";
import { ramp } from "./drives.js";

export const near = (time, within) => expect.toSatisfy((own) => Math.abs(own - time) <= within, `${time} ± ${within}`);
/** Pulling away, an ordinary bend, a bend that passes the limit at 31.5 s, and an emergency stop from 45 s. */
export const TEST_DRIVE = {
  speed: ramp([3, 0], [15, 80], [45, 80], [47, 25]),
  lateral: ramp([18, 0], [20, 2], [24, 2], [25, 0], [30, 0], [32, 6], [34, 6], [35, 0]),
};
export const HAZARDS = [
  { kind: "cornering", raisedAt: near(31.3, 0.4) },
  { kind: "braking", raisedAt: near(45.2, 0.25) },
];

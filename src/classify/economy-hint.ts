import type { Motion } from "../drive/motion.js";

/** Each hint, with the seconds for which its reason must have lasted. The first that is due is given. */
const HINTS: readonly { words: string; seconds: number; holds(motion: Motion): boolean }[] = [
  { words: "Engine off saves fuel", seconds: 60, holds: ({ speed, rpm = 0 }) => speed === 0 && rpm > 0 },
  { words: "Gentler throttle saves fuel", seconds: 2, holds: ({ throttle = 0 }) => throttle > 75 },
  { words: "Shift up", seconds: 4, holds: ({ rpm = 0, speed = 0 }) => rpm > 3000 && speed < 90 },
  { words: "Slower saves fuel", seconds: 20, holds: ({ speed = 0 }) => speed > 130 },
];

/** For each hint, how long its reason has lasted. */
export function startHints(): number[] {
  return HINTS.map(() => 0);
}

export function economyHint(lasted: number[], motion: Motion): string | undefined {
  let due: string | undefined;
  for (let at = 0; at < HINTS.length; at++) {
    lasted[at] = HINTS[at].holds(motion) ? lasted[at] + motion.elapsed : 0;
    if (lasted[at] >= HINTS[at].seconds) due ??= HINTS[at].words;
  }
  return due;
}

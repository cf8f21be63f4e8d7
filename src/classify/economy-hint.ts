import type { Motion } from "../drive/motion.js";
import type { Fuel } from "../model/fuel.js";

interface Hint {
  words: string;
  /** What an electric car's driver is told in their place, if anything. */
  electric?: string;
  /** For how long its reason must have lasted. */
  seconds: number;
  holds(motion: Motion): boolean;
}

/** The first that is due is given. */
const HINTS: readonly Hint[] = [
  { words: "Engine off saves fuel", seconds: 60, holds: ({ speed, rpm = 0 }) => speed === 0 && rpm > 0 },
  {
    words: "Gentler throttle saves fuel",
    electric: "Gentler throttle adds range",
    seconds: 2,
    holds: ({ throttle = 0 }) => throttle > 75,
  },
  { words: "Shift up", seconds: 4, holds: ({ rpm = 0, speed = 0 }) => rpm > 3000 && speed < 90 },
  { words: "Slower saves fuel", electric: "Slower adds range", seconds: 20, holds: ({ speed = 0 }) => speed > 130 },
];

/** For each hint, how long its reason has lasted. */
export function startHints(): number[] {
  return HINTS.map(() => 0);
}

export function economyHint(lasted: number[], motion: Motion, fuel: Fuel): string | undefined {
  const isElectric = fuel === "electric" || (motion.power !== undefined && !motion.fuel && !motion.airflow);
  let due: string | undefined;
  for (let at = 0; at < HINTS.length; at++) {
    lasted[at] = HINTS[at].holds(motion) ? lasted[at] + motion.elapsed : 0;
    if (lasted[at] >= HINTS[at].seconds) due ??= isElectric ? HINTS[at].electric : HINTS[at].words;
  }
  return due;
}

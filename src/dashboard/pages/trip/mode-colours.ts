import type { Model } from "../../../model/model.js";
import { labelColour } from "../../../ui/colours.js";

/** The calm colours of the palette. Amber and red are kept for verdicts. */
const CALM = [-1, 6, 0, 1, 2, 5, 8, 7];

export function modeColours({ modes }: Model): string[] {
  let calm = modes[0].typical.speed < 2 ? 0 : 1;
  return modes.map(({ verdict }) =>
    verdict === "safe" ? labelColour(CALM[calm++ % CALM.length]) : `var(--${verdict})`,
  );
}

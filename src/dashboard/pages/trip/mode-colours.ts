import type { Verdict } from "../../../drive/limits.js";
import type { Model } from "../../../model/model.js";

/** Ranges of hue, in degrees. Safe modes go from green to violet, and red and amber are kept for the other verdicts. */
const HUES: Record<Verdict, [from: number, to: number]> = { safe: [115, 305], caution: [36, 58], unsafe: [-28, 22] };
/** Neighbours in hue differ in lightness too. */
const LIGHTNESSES = [36, 66, 50];

export function modeColours({ modes }: Model): string[] {
  return modes.map((mode) => {
    const alike = modes.filter(({ verdict }) => verdict === mode.verdict);
    const [from, to] = HUES[mode.verdict];
    const place = alike.indexOf(mode);
    const hue = from + ((to - from) * (place + 0.5)) / alike.length;
    return `hsl(${Math.round(hue)} ${mode.verdict === "safe" ? 60 : 85}% ${LIGHTNESSES[(place + 2) % LIGHTNESSES.length]}%)`;
  });
}

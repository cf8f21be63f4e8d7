import { nearestCentre } from "../../cluster/clustering.js";
import { countOf, fromRows } from "../../cluster/points.js";
import { selfOrganisingMap } from "../../cluster/som.js";
import type { Picture } from "./features.js";

const HUES = {
  Red: [255, 0, 0],
  Orange: [255, 128, 0],
  Yellow: [255, 255, 0],
  Green: [0, 255, 0],
  Cyan: [0, 255, 255],
  Blue: [0, 80, 255],
  Purple: [160, 0, 255],
  Magenta: [255, 0, 200],
};
const NEUTRALS = { Black: [0, 0, 0], Grey: [128, 128, 128], White: [255, 255, 255] };
export const COLOURS = { ...HUES, ...NEUTRALS };

const MAP_SIZE = 6;
/** Steps from each hue to the next. With the hues alone, the map would draw its borders anywhere between them. */
const BLENDS = 12;
/** A pixel whose channels lie closer together than this has no hue to speak of. */
const LEAST_CHROMA = 40;
/** The dominant colour is told from one pixel in this many. */
const PIXEL_STRIDE = 7;

/** For each picture, the place in `COLOURS` of the colour that most of its pixels have. */
export function dominantColours(pictures: readonly Picture[]): number[] {
  const colourOf = colourMatcher();
  return pictures.map(({ data }) => {
    const hits = Object.keys(COLOURS).map(() => 0);
    for (let at = 0; at < data.length; at += 4 * PIXEL_STRIDE) hits[colourOf(data.subarray(at, at + 3))]++;
    return hits.indexOf(Math.max(...hits));
  });
}

function colourWheel(): number[][] {
  return Object.values(HUES).flatMap((hue, at, hues) => {
    const next = hues[(at + 1) % hues.length];
    return Array.from({ length: BLENDS }, (_, step) =>
      hue.map((level, channel) => level + ((next[channel] - level) * step) / BLENDS),
    );
  });
}

/** A pixel takes the name of its best unit on a map trained with the hues, unless it is neutral. */
function colourMatcher(): (pixel: Uint8ClampedArray) => number {
  const [hues, neutrals] = [HUES, NEUTRALS].map((colours) => fromRows(Object.values(colours)));
  const { units } = selfOrganisingMap(fromRows(colourWheel()), { mapSize: MAP_SIZE, k: countOf(hues) });
  const hueOfUnit = Array.from({ length: countOf(units) }, (_, unit) =>
    nearestCentre(units.data, 3 * unit, hues.data, 3),
  );
  const levels = new Float64Array(3);
  return (pixel) => {
    levels.set(pixel);
    const darkest = Math.min(pixel[0], pixel[1], pixel[2]);
    const chroma = Math.max(pixel[0], pixel[1], pixel[2]) - darkest;
    if (chroma < LEAST_CHROMA) return countOf(hues) + nearestCentre(levels, 0, neutrals.data, 3);
    // At full strength, a dark or a pale green is as green as any.
    for (let channel = 0; channel < 3; channel++) levels[channel] = (255 * (pixel[channel] - darkest)) / chroma;
    return hueOfUnit[nearestCentre(levels, 0, units.data, 3)];
  };
}

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sortByColour } from "../../src/lab/images/album.js";
import {
  colourGrid,
  colourHistogram,
  describe,
  FEATURE_NAMES,
  greyOf,
  textureGrid,
  textureHistogram,
  textureOf,
} from "../../src/lab/images/features.js";
import { segment } from "../../src/lab/images/segment.js";

const [BLACK, WHITE, RED, GREEN, BLUE] = [
  [0, 0, 0],
  [255, 255, 255],
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
];
const grey = (level) => [level, level, level];
const pictureOf = (...rows) => ({
  width: rows[0].length,
  height: rows.length,
  data: Uint8ClampedArray.from(rows.flat().flatMap((colour) => [...colour, 255])),
});
const filledBins = (histogram) => Object.fromEntries([...histogram.entries()].filter(([, share]) => share > 0));

test("grey weighs green most", () => {
  expect([...greyOf(pictureOf([RED, GREEN, BLUE, WHITE]))]).toEqual([76, 150, 29, 255]);
});

test("the colour histogram has 16 bins for each channel", () => {
  const histogram = colourHistogram(pictureOf([RED, RED], [BLUE, [15, 16, 128]]));
  expect(histogram).toHaveLength(48);
  expect(filledBins(histogram)).toEqual({ 0: 0.5, 15: 0.5, 16: 0.75, 17: 0.25, 32: 0.5, 40: 0.25, 47: 0.25 });
});

test("texture is the range of grey around a pixel", () => {
  const picture = pictureOf([10, 10, 10, 50].map(grey), [10, 10, 10, 210].map(grey));
  expect([...textureOf(picture)]).toEqual([0, 0, 200, 200, 0, 0, 200, 200]);
  expect(filledBins(textureHistogram(picture))).toEqual({ 0: 0.5, 12: 0.5 });
  expect(textureGrid(picture, 2)).toEqual([0, 200 / 255, 0, 200 / 255]);
});

test("the colour grid holds each cell's mean, channel by channel", () => {
  const picture = pictureOf([RED, RED, BLACK, WHITE], [BLUE, BLUE, GREEN, BLACK]);
  expect(colourGrid(picture, 2)).toEqual([1, 0.5, 0, 0, 0, 0.5, 0, 0.5, 0, 0.5, 1, 0]);
  expect(describe(picture, { features: FEATURE_NAMES, cells: 2 })).toHaveLength(48 + 16 + 12 + 4);
});

test("segmenting sees only the chosen channels", () => {
  const picture = pictureOf([RED, [255, 0, 255], BLUE, BLUE]);
  expect(segment(picture, 2, "red").regions.map(({ share }) => share)).toEqual([0.5, 0.5]);
  expect(segment(picture, 2, "blue").regions[1]).toEqual({ colour: RED, share: 0.25 });
});

test("a picture with no more colours than regions is painted as it was", async () => {
  const row = fc.array(fc.constantFrom(BLACK, WHITE, RED, GREEN, BLUE), { minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.property(row, fc.constantFrom("RGB", "grey"), (pixels, channels) => {
      expect(segment(pictureOf(pixels), 5, channels).picture).toEqual(pictureOf(pixels));
    }),
    { numRuns: 20, seed: 1 },
  );
});

test("pictures of one dominant colour share a shelf", () => {
  const mostly = (colour) => pictureOf([...Array(30).fill(colour), ...Array(10).fill(WHITE)]);
  const shelves = sortByColour([RED, BLUE, [250, 4, 4], GREEN, BLUE].map(mostly));
  expect(shelves.map(({ pictures }) => pictures).sort()).toEqual([[0, 2], [1, 4], [3]]);
});

test.each([
  ["Grey", grey(128)],
  ["Grey", [154, 160, 168]],
  ["Black", grey(30)],
  ["White", grey(235)],
  ["Green", [35, 90, 43]],
  ["Green", [93, 156, 69]],
  ["Blue", [63, 143, 224]],
  ["Blue", [0, 0, 128]],
  ["Red", [140, 20, 20]],
  ["Orange", [255, 154, 61]],
  ["Yellow", [250, 240, 150]],
  ["Purple", [102, 51, 153]],
])("the shelf %s takes %j", (title, colour) => {
  expect(sortByColour([pictureOf([colour])])).toMatchObject([{ title }]);
});

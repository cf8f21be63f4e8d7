/** Pixels row after row, four bytes each: red, green, blue and an unused alpha. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

export const FEATURE_NAMES = ["colour histogram", "texture histogram", "colour grid", "texture grid"] as const;
export type FeatureName = (typeof FEATURE_NAMES)[number];

export interface Description {
  features: readonly FeatureName[];
  /** Cells along each side of the grids. */
  cells: number;
}

const BINS = 16;
const LEVELS = 256;

export function greyOf({ data }: Picture): Uint8ClampedArray {
  const grey = new Uint8ClampedArray(data.length / 4);
  for (let pixel = 0, at = 0; pixel < grey.length; pixel++, at += 4)
    grey[pixel] = 0.299 * data[at] + 0.587 * data[at + 1] + 0.114 * data[at + 2];
  return grey;
}

/** For each pixel, the brightest minus the darkest grey in the 3×3 square around it. */
export function textureOf(picture: Picture): Uint8ClampedArray {
  const { width, height } = picture;
  const grey = greyOf(picture);
  return grey.map((_, pixel) => {
    const x = pixel % width;
    const y = (pixel - x) / width;
    let darkest = LEVELS;
    let brightest = 0;
    for (let row = Math.max(0, y - 1); row <= Math.min(height - 1, y + 1); row++) {
      for (let column = Math.max(0, x - 1); column <= Math.min(width - 1, x + 1); column++) {
        darkest = Math.min(darkest, grey[row * width + column]);
        brightest = Math.max(brightest, grey[row * width + column]);
      }
    }
    return brightest - darkest;
  });
}

function channelsOf({ data }: Picture): Uint8ClampedArray[] {
  return [0, 1, 2].map((channel) =>
    new Uint8ClampedArray(data.length / 4).map((_, pixel) => data[4 * pixel + channel]),
  );
}

/** The share of the pixels in each of 16 bins. */
function histogramOf(plane: Uint8ClampedArray): number[] {
  const counts = new Array<number>(BINS).fill(0);
  for (let pixel = 0; pixel < plane.length; pixel++) counts[Math.floor((plane[pixel] * BINS) / LEVELS)]++;
  return counts.map((count) => count / plane.length);
}

/** Each cell's mean, from 0 to 1, row after row. */
function gridOf(plane: Uint8ClampedArray, { width, height }: Picture, cells: number): number[] {
  const sums = new Array<number>(cells * cells).fill(0);
  const counts = sums.slice();
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const cell = Math.floor((y * cells) / height) * cells + Math.floor((x * cells) / width);
      sums[cell] += plane[y * width + x];
      counts[cell]++;
    }
  }
  return sums.map((sum, cell) => sum / ((LEVELS - 1) * (counts[cell] || 1)));
}

export const colourHistogram = (picture: Picture) => channelsOf(picture).flatMap(histogramOf);
export const textureHistogram = (picture: Picture) => histogramOf(textureOf(picture));
export const colourGrid = (picture: Picture, cells: number) =>
  channelsOf(picture).flatMap((plane) => gridOf(plane, picture, cells));
export const textureGrid = (picture: Picture, cells: number) => gridOf(textureOf(picture), picture, cells);

/** The chosen features, end to end. A grid is scaled so that a finer one weighs no more in a distance. */
export function describe(picture: Picture, { features, cells }: Description): number[] {
  const scaled = (grid: number[]) => grid.map((mean) => mean / cells);
  const makers: Record<FeatureName, () => number[]> = {
    "colour histogram": () => colourHistogram(picture),
    "texture histogram": () => textureHistogram(picture),
    "colour grid": () => scaled(colourGrid(picture, cells)),
    "texture grid": () => scaled(textureGrid(picture, cells)),
  };
  return features.flatMap((name) => makers[name]());
}

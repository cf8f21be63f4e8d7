import { centroidsOf } from "../../cluster/clustering.js";
import { kmeans } from "../../cluster/kmeans/kmeans.js";
import { checkWhole, countOf, type Points } from "../../cluster/points.js";
import { greyOf, type Picture } from "./features.js";

/** The places of the chosen channels in a pixel. */
export const PIXEL_CHANNELS = {
  RGB: [0, 1, 2],
  grey: [],
  red: [0],
  green: [1],
  blue: [2],
  "red and green": [0, 1],
  "red and blue": [0, 2],
  "green and blue": [1, 2],
} as const;
export type PixelChannels = keyof typeof PIXEL_CHANNELS;

export interface Segmentation {
  /** Each pixel in its region's mean colour. */
  picture: Picture;
  regions: { colour: number[]; share: number }[];
}

const RESTARTS = 5;
const MOST_REGIONS = 64;
/** Pixels that agree in the upper bits of each channel are clustered as one weighted point, of which there are 2¹⁸ at most. */
const SHADE_BITS = 18;

/** k-means on the pixels. A picture with fewer than `k` shades gets a region for each. */
export function segment(picture: Picture, k: number, chosen: PixelChannels): Segmentation {
  checkWhole("the number of regions", k, 1, MOST_REGIONS);
  const shadeOfPixel = shadesOf(picture, PIXEL_CHANNELS[chosen]);
  const { shades, colours } = meanColours(picture, shadeOfPixel);
  const points = project(colours, shades, PIXEL_CHANNELS[chosen]);
  const { labels, centres } = kmeans(points, { k: Math.min(k, shades.length), restarts: RESTARTS });

  const means = centroidsOf(colours, labels, countOf(centres));
  const regions = Array.from(means.weights, (weight, region) => ({
    colour: Array.from(means.data.subarray(3 * region, 3 * region + 3), Math.round),
    share: weight / shadeOfPixel.length,
  }));
  const palette = new Uint32Array(Uint8Array.from(regions.flatMap(({ colour }) => [...colour, 255])).buffer);
  const paintOfShade = new Uint32Array(2 ** SHADE_BITS);
  shades.forEach((shade, row) => {
    paintOfShade[shade] = palette[labels[row]];
  });
  const painted = new Uint32Array(shadeOfPixel.length);
  for (let pixel = 0; pixel < painted.length; pixel++) painted[pixel] = paintOfShade[shadeOfPixel[pixel]];
  return {
    picture: { width: picture.width, height: picture.height, data: new Uint8ClampedArray(painted.buffer) },
    regions: regions.sort((a, b) => b.share - a.share),
  };
}

function shadesOf(picture: Picture, channels: readonly number[]): Int32Array {
  if (channels.length === 0) return new Int32Array(greyOf(picture));
  const { data } = picture;
  const bits = Math.min(8, SHADE_BITS / channels.length);
  const shades = new Int32Array(data.length / 4);
  for (const channel of channels) {
    for (let pixel = 0; pixel < shades.length; pixel++)
      shades[pixel] = (shades[pixel] << bits) | (data[4 * pixel + channel] >> (8 - bits));
  }
  return shades;
}

/** The shades that occur, and the mean colour of each, weighted by its pixels. */
function meanColours({ data }: Picture, shadeOfPixel: Int32Array): { shades: number[]; colours: Required<Points> } {
  const counts = new Float64Array(2 ** SHADE_BITS);
  const sums = new Float64Array(3 * counts.length);
  const shades: number[] = [];
  for (let pixel = 0; pixel < shadeOfPixel.length; pixel++) {
    const shade = shadeOfPixel[pixel];
    if (counts[shade]++ === 0) shades.push(shade);
    for (let channel = 0; channel < 3; channel++) sums[3 * shade + channel] += data[4 * pixel + channel];
  }
  const weights = Float64Array.from(shades, (shade) => counts[shade]);
  const means = new Float64Array(3 * shades.length).map((_, at) => {
    const shade = shades[Math.floor(at / 3)];
    return sums[3 * shade + (at % 3)] / counts[shade];
  });
  return { shades, colours: { data: means, dimension: 3, weights } };
}

function project({ data, weights }: Required<Points>, shades: number[], channels: readonly number[]): Points {
  const dimension = channels.length;
  // A shade of grey is its own level.
  if (dimension === 0) return { data: Float64Array.from(shades), dimension: 1, weights };
  const projected = new Float64Array(dimension * shades.length).map(
    (_, at) => data[3 * Math.floor(at / dimension) + channels[at % dimension]],
  );
  return { data: projected, dimension, weights };
}

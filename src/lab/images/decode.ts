import { InputError } from "../../drive/input-error.js";
import { checkFileSize } from "../file-size.js";
import type { Picture } from "./features.js";

type Size = readonly [width: number, height: number];

/** Pictures are compared at this one size. */
const SMALL: Size = [128, 96];
/** A larger photo is scaled down to this many pixels for segmenting. */
const MOST_PIXELS = 4e6;

async function decode(file: File, sizeFor: (bitmap: ImageBitmap) => Size): Promise<Picture> {
  checkFileSize(file);
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new InputError(`${file.name}: this browser cannot read it as a picture`);
  });
  const [width, height] = sizeFor(bitmap);
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("there is no memory for the picture");
  pen.imageSmoothingQuality = "high";
  // What is transparent counts as white.
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return { width, height, data: pen.getImageData(0, 0, width, height).data };
}

export const decodeSmall = (file: File) => decode(file, () => SMALL);

export const decodeWhole = (file: File) =>
  decode(file, ({ width, height }) => {
    const factor = Math.min(1, Math.sqrt(MOST_PIXELS / (width * height)));
    return [Math.ceil(width * factor), Math.ceil(height * factor)];
  });

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "../../images/features.js";

/** A picture that the user gave, and its small copy. */
export interface Photo {
  file: File;
  small: Picture;
}

export function PictureCanvas({ picture, label }: { picture: Picture; label?: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { width, height, data } = picture;
  useLayoutEffect(
    () => canvas.current?.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0),
    [picture],
  );
  return <canvas ref={canvas} class="picture" width={width} height={height} aria-label={label} />;
}

export function Swatch({ colour }: { colour: number[] }) {
  return <span class="swatch" style={{ background: `rgb(${colour.join()})`, outline: "1px solid var(--edge)" }} />;
}

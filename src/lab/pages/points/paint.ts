import { NOISE } from "../../../cluster/clustering.js";
import type { Gridclus } from "../../../cluster/density/gridclus.js";
import { countOf, type Points } from "../../../cluster/points.js";
import { labelColour, PALETTE_SIZE, themeColour } from "../../../ui/colours.js";
import { ticksOf } from "../../../ui/plots.js";
import type { Scene } from "../../points/experiment.js";
import type { View } from "./view.js";

/** More points than this are written as pixels, which is many times quicker than drawing circles. */
const MOST_CIRCLES = 3000;

/** Draws the points, and over them what explains the method. */
export class Painter {
  private readonly pen: CanvasRenderingContext2D;
  private readonly scale: number;
  /** Noise's colour, and then the clusters'. */
  private readonly colours = Array.from({ length: PALETTE_SIZE + 1 }, (_, at) => themeColour(labelColour(at - 1)));

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly view: View,
  ) {
    this.pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.scale = canvas.width / view.width;
  }

  paint(points: Points, scene: Scene | undefined, isMap: boolean): void {
    const { labels, result, trail = [] } = scene ?? {};
    const core = result && "core" in result ? result.core : undefined;
    // The last painting left it drawing underneath.
    this.pen.globalCompositeOperation = "source-over";
    this.pen.clearRect(0, 0, this.pen.canvas.width, this.pen.canvas.height);
    this.pen.lineWidth = devicePixelRatio;
    if (countOf(points) > MOST_CIRCLES) this.writePixels(points, labels, core);
    else this.drawCircles(points, labels, core);
    this.pen.strokeStyle = this.pen.fillStyle = themeColour("--text");
    if (isMap && trail.length > 0) this.drawMap(trail.at(-1) as Points);
    else this.drawTrail(trail);
    this.pen.globalCompositeOperation = "destination-over";
    if (result && "grid" in result) this.drawCells(result);
    this.drawAxes();
  }

  private x(value: number): number {
    return this.canvas.width / 2 + (value - this.view.x) * this.scale;
  }

  private y(value: number): number {
    return this.canvas.height / 2 - (value - this.view.y) * this.scale;
  }

  private drawCircles({ data }: Points, labels?: Int32Array, core?: Uint8Array): void {
    const { pen } = this;
    const radius = devicePixelRatio * (data.length < 200 ? 5 : 2.8);
    for (let point = 0; 2 * point < data.length; point++) {
      const label = labels?.[point] ?? NOISE;
      pen.fillStyle = pen.strokeStyle = this.colours[(label % PALETTE_SIZE) + 1];
      pen.beginPath();
      pen.arc(this.x(data[2 * point]), this.y(data[2 * point + 1]), radius, 0, 2 * Math.PI);
      if (core?.[point] === 0 && label !== NOISE) pen.stroke();
      else pen.fill();
    }
  }

  private writePixels({ data }: Points, labels?: Int32Array, core?: Uint8Array): void {
    const { width, height } = this.canvas;
    const image = this.pen.createImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const bytesOf = (hex: string) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
    const inks = (alpha: number) =>
      new Uint32Array(Uint8Array.from(this.colours.flatMap((colour) => [...bytesOf(colour), alpha])).buffer);
    const [solid, faint] = [inks(255), inks(110)];
    for (let point = 0; 2 * point < data.length; point++) {
      const x = Math.floor(this.x(data[2 * point]));
      const y = Math.floor(this.y(data[2 * point + 1]));
      if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
      const label = labels ? labels[point] : NOISE;
      const ink = (core?.[point] === 0 && label !== NOISE ? faint : solid)[(label % PALETTE_SIZE) + 1];
      const at = y * width + x;
      pixels[at] = pixels[at + 1] = pixels[at + width] = pixels[at + width + 1] = ink;
    }
    this.pen.putImageData(image, 0, 0);
  }

  private drawTrail(trail: readonly Points[]): void {
    const { pen } = this;
    const radius = 6 * devicePixelRatio;
    pen.lineWidth = 2 * devicePixelRatio;
    for (let at = 0; at < (trail[0]?.data.length ?? 0); at += 2) {
      const path = trail.map(({ data }) => [this.x(data[at]), this.y(data[at + 1])]);
      const [x, y] = path.at(-1) as number[];
      pen.stroke(new Path2D(`M${path.join("L")}`));
      pen.stroke(
        new Path2D(
          `M${x - radius} ${y - radius}L${x + radius} ${y + radius}M${x - radius} ${y + radius}L${x + radius} ${y - radius}`,
        ),
      );
    }
  }

  private drawMap({ data }: Points): void {
    const size = Math.sqrt(data.length / 2);
    const placeOf = (unit: number) => [this.x(data[2 * unit]), this.y(data[2 * unit + 1])];
    for (let line = 0; line < size; line++) {
      for (const [first, stride] of [
        [line * size, 1],
        [line, size],
      ]) {
        const path = Array.from({ length: size }, (_, step) => placeOf(first + step * stride));
        this.pen.stroke(new Path2D(`M${path.join("L")}`));
      }
    }
  }

  private drawCells({ grid: { cells, origin, sides }, densities }: Gridclus): void {
    const { pen, scale } = this;
    const densest = densities.reduce((most, density) => Math.max(most, density), Number.MIN_VALUE);
    pen.fillStyle = themeColour("--text");
    densities.forEach((density, cell) => {
      const left = origin[0] + sides[0] * cells.data[2 * cell];
      const top = origin[1] + sides[1] * (cells.data[2 * cell + 1] + 1);
      pen.globalAlpha = 0.04 + (0.5 * density) / densest;
      pen.fillRect(this.x(left), this.y(top), sides[0] * scale, sides[1] * scale);
    });
    pen.globalAlpha = 1;
  }

  private drawAxes(): void {
    const { pen, view } = this;
    const { width, height } = this.canvas;
    const gap = 4 * devicePixelRatio;
    const ticksAround = (centre: number, pixels: number) =>
      ticksOf({ range: [centre - pixels / this.scale / 2, centre + pixels / this.scale / 2] });
    const [across, up] = [ticksAround(view.x, width), ticksAround(view.y, height)];
    pen.font = `${11 * devicePixelRatio}px system-ui, sans-serif`;
    pen.fillStyle = themeColour("--quiet");
    for (const tick of across) pen.fillText(`${tick}`, this.x(tick) + gap, height - gap);
    for (const tick of up) pen.fillText(`${tick}`, gap, this.y(tick) - gap);
    pen.fillStyle = themeColour("--line");
    for (const tick of across) pen.fillRect(Math.round(this.x(tick)), 0, 1, height);
    for (const tick of up) pen.fillRect(0, Math.round(this.y(tick)), width, 1);
  }
}

import { between, type Random, seededRandom } from "../../cluster/random.js";

const [WIDTH, HEIGHT] = [640, 480];
const EACH = 4;
const WEATHERS = {
  day: { sky: ["#3f8fe0", "#bfe0fa"], land: "#5d9c45", road: "#62666d", trees: "#235a2b" },
  dusk: { sky: ["#7a3d78", "#ff9a3d"], land: "#5a4030", road: "#3c3438", trees: "#24181c" },
  night: { sky: ["#03050f", "#16203d"], land: "#0b130e", road: "#1d1f24", trees: "#030604" },
  snow: { sky: ["#aeb8c4", "#dde3ea"], land: "#f4f7fa", road: "#9aa0a8", trees: "#3e554c" },
};

/** Sample dashcam frames, in four kinds of light. */
export function drawScenes(): Promise<File[]> {
  const random = seededRandom();
  const takes = Array.from({ length: EACH }, (_, take) => take + 1);
  return Promise.all(
    takes.flatMap((take) =>
      Object.entries(WEATHERS).map(
        async ([name, weather]) => new File([await drawScene(weather, random).convertToBlob()], `${name}-${take}.png`),
      ),
    ),
  );
}

function drawScene({ sky, land, road, trees }: typeof WEATHERS.day, random: Random): OffscreenCanvas {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const pen = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  const fill = (style: string | CanvasGradient, path: string) => {
    pen.fillStyle = style;
    pen.fill(new Path2D(path));
  };
  const horizon = between(random, 0.42, 0.55) * HEIGHT;
  const far = between(random, 0.3, 0.7) * WIDTH;
  const glow = pen.createLinearGradient(0, 0, 0, horizon);
  for (const [stop, colour] of sky.entries()) glow.addColorStop(stop, colour);
  fill(glow, `M0 0H${WIDTH}V${HEIGHT}H0`);
  fill(land, `M0 ${horizon}H${WIDTH}V${HEIGHT}H0`);
  for (let tree = 0; tree < 14; tree++) {
    const size = between(random, 8, 26);
    fill(trees, `M${between(random, 0, WIDTH)} ${horizon + 2}l${size} ${-3 * size}l${size} ${3 * size}`);
  }
  fill(road, `M${far - 6} ${horizon}h12L${WIDTH - 60} ${HEIGHT}H60`);
  pen.setLineDash([26, 22]);
  pen.lineWidth = 5;
  pen.strokeStyle = "#eee9d0";
  pen.stroke(new Path2D(`M${WIDTH / 2} ${HEIGHT}L${far} ${horizon + 8}`));
  return canvas;
}

import { checkWhole } from "../../cluster/points.js";
import { between, normal, type Random, seededRandom } from "../../cluster/random.js";

export const MOST_POINTS = 1_000_000;
const BLOBS = 4;

/** Each makes the function that places a point, about a square from 0 to 100. */
const SHAPES = {
  blobs: (random: Random) => {
    const turn = random();
    return (point: number) => {
      const angle = 2 * Math.PI * (turn + (point % BLOBS) / BLOBS);
      const spread = 3 + (point % BLOBS);
      return [50 + 34 * Math.cos(angle) + spread * normal(random), 50 + 28 * Math.sin(angle) + spread * normal(random)];
    };
  },
  rings: (random: Random) => (point: number) => {
    const angle = 2 * Math.PI * random();
    const radius = (point % 3 === 0 ? 17 : 42) + 1.5 * normal(random);
    return [50 + radius * Math.cos(angle), 50 + radius * Math.sin(angle)];
  },
  noise: (random: Random) => () => [between(random, 0, 100), between(random, 0, 100)],
};
export type Shape = keyof typeof SHAPES;

/** Gives x and y by turns. */
export function generate(shape: Shape, count: number, seed: number): Float64Array {
  checkWhole("the number of points", count, 1, MOST_POINTS);
  const place = SHAPES[shape](seededRandom(seed));
  const data = new Float64Array(2 * count);
  for (let point = 0; point < count; point++) data.set(place(point), 2 * point);
  return data;
}

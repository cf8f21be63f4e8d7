import { countOf, type Points, pick, squaredDistance } from "../points.js";
import { type Random, weightedIndex } from "../random.js";

/** Greedy k-means++: each centre is the best of a few points drawn by their squared distance from the centres so far. */
export function plusPlusStart(points: Points, k: number, random: Random): Float64Array {
  const count = countOf(points);
  const draws = 2 + Math.floor(Math.log(k));
  const chosen = [weightedIndex(random, points.weights ?? new Float64Array(count).fill(1))];
  let errors = new Float64Array(count).fill(Infinity);
  let best = new Float64Array(count);
  let trial = new Float64Array(count);
  errorsWith(points, chosen[0], errors, errors);

  while (chosen.length < k) {
    let least = Infinity;
    let winner = 0;
    for (let draw = 0; draw < draws; draw++) {
      const candidate = weightedIndex(random, errors);
      const total = errorsWith(points, candidate, errors, trial);
      if (total < least) [least, winner, best, trial] = [total, candidate, trial, best];
    }
    chosen.push(winner);
    [errors, best] = [best, errors];
  }
  return pick(points, chosen).data;
}

/** Writes each point's weighted squared error once `centre` joins the centres, and gives their sum. */
function errorsWith(points: Points, centre: number, before: Float64Array, after: Float64Array): number {
  const { data, dimension, weights } = points;
  let total = 0;
  for (let point = 0; point < before.length; point++) {
    const distance = squaredDistance(data, point * dimension, data, centre * dimension, dimension);
    after[point] = Math.min(before[point], weights ? weights[point] * distance : distance);
    total += after[point];
  }
  return total;
}

import { centroidsOf } from "../clustering.js";
import { collapseDuplicates } from "../duplicates.js";
import { cutByCount } from "../hierarchy/dendrogram.js";
import { buildDendrogram } from "../hierarchy/linkage.js";
import type { StartName } from "../parameters.js";
import { countOf, type Points, pick, squaredDistance } from "../points.js";
import { type Random, sampleIndices, weightedIndex } from "../random.js";

/** The ways to choose k starting centres among points. */
export const STARTS = {
  "kmeans++": plusPlusStart,
  random: randomStart,
  farthest: farthestFirstStart,
  hierarchy: hierarchyStart,
} satisfies Record<StartName, (points: Points, k: number, random: Random) => Float64Array>;

const HIERARCHY_SAMPLE = 500;

function randomStart(points: Points, k: number, random: Random): Float64Array {
  const distinct = collapseDuplicates(points).points;
  return pick(distinct, sampleIndices(random, countOf(distinct), k)).data;
}

function farthestFirstStart({ data, dimension }: Points, k: number, random: Random): Float64Array {
  const unweighted = { data, dimension };
  const errors = new Float64Array(countOf(unweighted)).fill(Infinity);
  const chosen = [Math.floor(random() * errors.length)];
  while (chosen.length < k) {
    errorsWith(unweighted, chosen[chosen.length - 1], errors, errors);
    chosen.push(errors.reduce((farthest, error, point) => (error > errors[farthest] ? point : farthest), 0));
  }
  return pick(unweighted, chosen).data;
}

/** The centres of Ward's clusters of a sample. */
function hierarchyStart(points: Points, k: number, random: Random): Float64Array {
  const distinct = collapseDuplicates(points).points;
  const sample = pick(distinct, sampleIndices(random, countOf(distinct), Math.max(HIERARCHY_SAMPLE, 4 * k)));
  return centroidsOf(sample, cutByCount(buildDendrogram(sample, "ward"), k), k).data;
}

/** Greedy k-means++: each centre is the best of a few points drawn by their squared distance from the centres so far. */
function plusPlusStart(points: Points, k: number, random: Random): Float64Array {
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

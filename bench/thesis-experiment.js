// Five Gaussian clusters at three noise levels: the adjusted Rand index of each method, as the mean of ten draws.
import { ALGORITHMS, adjustedRandIndex, cluster, fromRows, LINKAGES } from "../dist/cluster.js";
import { seeded } from "./seeded.js";

const CENTRES = [
  [0, 0],
  [10, 0],
  [0, 10],
  [10, 10],
  [5, 5],
];
const SPREADS = [0.5, 1.25, 2];
const DRAWS = 10;

function score(options, spread, seed) {
  const { normal, uniform } = seeded(seed);
  const labels = Array.from({ length: 1000 }, () => Math.floor(uniform() * CENTRES.length));
  const points = fromRows(labels.map((label) => CENTRES[label].map((value) => value + spread * normal())));
  return adjustedRandIndex(cluster(points, { ...options, k: CENTRES.length }).labels, labels);
}

console.log(`| method | ${SPREADS.map((spread) => `σ = ${spread}`).join(" | ")} |\n|---|---|---|---|`);
for (const algorithm of ALGORITHMS) {
  for (const linkage of algorithm === "agglomerative" ? LINKAGES : [undefined]) {
    const means = SPREADS.map((spread) => {
      const scores = Array.from({ length: DRAWS }, (_, draw) => score({ algorithm, linkage }, spread, 1000 + draw));
      return (scores.reduce((sum, value) => sum + value) / DRAWS).toFixed(2);
    });
    console.log(`| ${linkage ? `${linkage} linkage` : algorithm} | ${means.join(" | ")} |`);
  }
}

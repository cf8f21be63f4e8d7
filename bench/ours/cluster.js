// Times one method from parsed points to labels, cold: cluster.js POINTS DIMENSION OPTIONS
import { readFileSync } from "node:fs";
import { clusterInThreads } from "../../dist/index.js";

const [path, dimensionText, optionsText] = process.argv.slice(2);
const dimension = Number(dimensionText);
const data = new Float64Array(new Uint8Array(readFileSync(path)).buffer);
const options = JSON.parse(optionsText);
if (options.init === "first") options.init = { data: data.slice(0, options.k * dimension), dimension };

const start = performance.now();
const result = await clusterInThreads({ data, dimension }, options);
const seconds = (performance.now() - start) / 1000;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const toUnit = (point) =>
  sum(
    data
      .slice(point * dimension, (point + 1) * dimension)
      .map((value, axis) => (value - result.units.data[result.bestUnits[point] * dimension + axis]) ** 2),
  );
const ANSWERS = {
  kmeans: () => result.sse,
  bisecting: () => result.sse,
  gmm: () => Math.exp(-result.logLikelihood / dimension),
  agglomerative: () => sum(result.dendrogram.heights),
  dbscan: () => sum(Array.from(result.core)),
  optics: () => sum(result.reachability.filter(Number.isFinite)),
  som: () => sum(Array.from(result.bestUnits, (_, point) => toUnit(point))),
};
console.log(JSON.stringify({ seconds, answer: ANSWERS[options.algorithm]() }));

import type { Clustering } from "../cluster/clustering.js";
import { kDistances, suggestEps } from "../cluster/density/k-distance.js";
import { optics } from "../cluster/density/optics.js";
import type { Dendrogram } from "../cluster/hierarchy/dendrogram.js";
import { buildDendrogram } from "../cluster/hierarchy/linkage.js";
import { ALGORITHMS, LINKAGES, takes } from "../cluster/parameters.js";
import { countOf, indicesUpTo, type Points, pick } from "../cluster/points.js";
import { sampleIndices, seededRandom } from "../cluster/random.js";
import { silhouette } from "../cluster/validation/internal.js";
import { type Measures, stability, sweepK } from "../cluster/validation/relative.js";
import { present } from "../drive/channels.js";
import type { Log } from "../drive/log.js";
import type { Feature } from "../model/features.js";
import { clusterCommon } from "./common.js";
import { type Driving, gatherDriving } from "./gather.js";
import type { Method } from "./method.js";
import { noiseShare } from "./method.js";
import type { OnProgress } from "./progress.js";
import { pointsOf, spaceOfDriving } from "./space.js";
import { ROW_SECONDS } from "./table.js";

export interface Trial {
  name: string;
  /** The flags that make `learn` use it. */
  flags: string;
  /** Of common driving. The rest is `noise` here, of which `learn` makes the modes of rare driving. */
  modes: number;
  noise: number;
  /** Undefined with fewer than two modes. */
  silhouette: number | undefined;
  stability: number | undefined;
  seconds: number;
  /** Of the plotted rows. */
  labels: number[];
}

export interface Comparison {
  features: Feature[];
  hours: number;
  trials: Trial[];
  recommended: Trial | undefined;
  /** A sample of rows, in their own units, with a column for each feature. */
  plotted: (number | undefined)[][];
  dendrogram: Dendrogram;
  kDistances: Float64Array;
  eps: number;
  reachability: number[];
  sweep: Measures[];
}

export interface CompareOptions {
  features?: readonly Feature[];
  /** For the methods that take one. */
  k?: number;
  seed?: number;
  onProgress?: OnProgress;
}

const METHODS = ALGORITHMS.flatMap((algorithm): Method[] =>
  algorithm === "agglomerative" ? LINKAGES.map((linkage) => ({ algorithm, linkage })) : [{ algorithm }],
);
/** Every method gets the same rows, thinned evenly to at most this many. */
const MOST_ROWS = 12_000;
const PLOTTED_ROWS = 1200;
/** Rows close in time are alike, so each half for stability takes whole stretches of this many rows. */
const STRETCH_ROWS = 120;
/** Methods this close to the best merit count as equal, and the one listed first wins. */
const NEAR_ENOUGH = 0.97;

/** Runs every method on the same drives, as `learn` would. */
export async function compareMethods(logs: readonly Log[], options: CompareOptions = {}): Promise<Comparison> {
  const { k, seed, onProgress } = options;
  const driving = await gatherDriving(logs, options.features, onProgress);
  const rows = indicesUpTo(driving.series.length).filter(
    (row, _, { length }) => row % Math.ceil(length / MOST_ROWS) === 0,
  );
  const points = pointsOf(driving.series, rows, spaceOfDriving(driving));
  const plotted = sampleIndices(seededRandom(seed), rows.length, PLOTTED_ROWS);

  const trials = METHODS.map((method) => {
    const name = method.linkage ? `${method.linkage} linkage` : method.algorithm;
    onProgress?.({ stage: "comparing", method: name });
    return tryMethod(name, { ...method, seed, k: takes(method.algorithm, "k") ? k : undefined }, points, plotted);
  });
  return {
    features: driving.features,
    hours: (driving.series.length * ROW_SECONDS) / 3600,
    trials,
    recommended: recommend(trials),
    plotted: valuesOf(
      driving,
      plotted.map((at) => rows[at]),
    ),
    ...curvesOf(pick(points, plotted), seed),
  };
}

function tryMethod(name: string, method: Method, points: Points, plotted: Int32Array): Trial {
  const run = (some: Points): Clustering => clusterCommon(some, method);
  const start = performance.now();
  const { labels, centres } = run(points);
  const seconds = (performance.now() - start) / 1000;
  const stretch = Math.max(1, Math.min(STRETCH_ROWS, Math.floor(labels.length / 10)));
  const hasModes = countOf(centres) > 1;
  return {
    name,
    flags: `--algorithm ${method.algorithm}${method.linkage ? ` --linkage ${method.linkage}` : ""}`,
    modes: countOf(centres),
    noise: noiseShare(points, labels),
    silhouette: present(silhouette(points, labels, { sampleSize: 1500, seed: method.seed })),
    stability: hasModes ? stability(points, run, { run: stretch, seed: method.seed }) : undefined,
    seconds,
    labels: Array.from(plotted, (point) => labels[point]),
  };
}

/** Clear modes that come out alike from either half of the drives, and that leave little as noise. */
function recommend(trials: readonly Trial[]): Trial | undefined {
  const meritOf = ({ silhouette = 0, stability = 0, noise }: Trial) =>
    Math.max(0, silhouette) * stability * (1 - noise);
  const best = Math.max(...trials.map(meritOf));
  return best > 0 ? trials.find((trial) => meritOf(trial) >= NEAR_ENOUGH * best) : undefined;
}

function valuesOf({ series, features }: Driving, rows: Int32Array): (number | undefined)[][] {
  return Array.from(rows, (row) => series.slotsOf(features).map((slot) => present(series.at(row, slot))));
}

function curvesOf(sample: Points, seed: number | undefined) {
  const { ordering, reachability } = optics(sample, { seed });
  return {
    dendrogram: buildDendrogram(sample, "ward"),
    kDistances: kDistances(sample, { seed }),
    eps: suggestEps(sample, { seed }),
    reachability: Array.from(ordering, (point) => reachability[point]),
    sweep: sweepK(sample, { seed }),
  };
}

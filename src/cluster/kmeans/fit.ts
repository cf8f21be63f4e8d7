import { ClusterError } from "../cluster-error.js";
import { type Clustering, runToEnd, type Steps, sumOfSquaredErrors } from "../clustering.js";
import { checkClusterCount, countDistinct } from "../duplicates.js";
import type { StartName } from "../parameters.js";
import { checkMemory, checkPoints, checkWhole, countOf, type Points } from "../points.js";
import { seededRandom } from "../random.js";
import { shareRuns, type TeamOptions } from "../team.js";
import type { Assigner } from "./assigner.js";
import { FilteringAssigner } from "./filtering.js";
import { HamerlyAssigner } from "./hamerly.js";
import { explainedSpread, type Fit, lloyd } from "./lloyd.js";
import { STARTS } from "./starts.js";

export interface FitOptions extends TeamOptions {
  k?: number;
  /** The starting centres, or how to choose them: by k-means++ unless said otherwise. */
  init?: Points | StartName;
  /** How many runs to make, of which the one with the least SSE is kept. 10 by default. */
  restarts?: number;
  /** 300 by default. */
  maxRounds?: number;
  seed?: number;
}

/** Boxes in more dimensions than this are too roomy to rule centres out. */
export const MOST_TREE_DIMENSIONS = 6;
/** However few the runs, at least this many starts are tried on the sketch. */
const REHEARSALS = 3;

export function assignerFor(points: Points): Assigner {
  return points.dimension <= MOST_TREE_DIMENSIONS ? new FilteringAssigner(points) : new HamerlyAssigner(points);
}

export function* bestFit(assigner: Assigner, options: FitOptions): Steps<Fit> {
  const { points } = assigner;
  const { init = "kmeans++", restarts = 10, maxRounds = 300, seed, team } = options;
  const k = options.k ?? (typeof init === "string" ? Number.NaN : countOf(init));
  checkClusterCount(points, k);
  checkWhole("restarts", restarts, 1);
  checkWhole("maxRounds", maxRounds, 1);
  if (points.dimension > MOST_TREE_DIMENSIONS) checkMemory("the distances between centres", k * k);
  if (typeof init !== "string") return yield* lloyd(assigner, givenCentres(points, init, k), maxRounds);
  if (!Object.hasOwn(STARTS, init))
    throw new ClusterError(`init must be centres, or one of ${Object.keys(STARTS).join(", ")}`);

  const random = seededRandom(seed);
  const sketch = assigner.sketch();
  const rehearsal = sketch !== points && countDistinct(sketch, 16 * k) === 16 * k ? assignerFor(sketch) : undefined;
  // Most of the way to a solution can be gone on the sketch, at a tiny share of the cost.
  const rehearse = (on: Assigner) => runToEnd(lloyd(on, STARTS[init](sketch, k, random), maxRounds));
  const starts = Array.from({ length: restarts }, () =>
    rehearsal
      ? Array.from({ length: Math.ceil(REHEARSALS / restarts) }, () => rehearse(rehearsal)).reduce(better).centres
      : STARTS[init](points, k, random),
  );
  // The runs compete on the miniature, if there is one, and only the winner goes on to all the points.
  const miniature = rehearsal && assigner.miniature?.();
  const arena = miniature ? assignerFor(miniature) : assigner;
  const fits = yield* shareRuns(team, restarts, (run) => lloyd(arena, starts[run], maxRounds, run), true);
  const best = fits.reduce(better);
  return miniature ? yield* lloyd(assigner, best.centres, maxRounds, restarts) : best;
}

const better = (first: Fit, second: Fit) => (explainedSpread(second) > explainedSpread(first) ? second : first);

export function givenCentres(points: Points, init: Points, k: number): Float64Array {
  checkPoints(init);
  if (init.dimension === points.dimension && countOf(init) === k) return init.data.slice();
  const shapes = `${countOf(init)} of dimension ${init.dimension}, not ${k} of dimension ${points.dimension}`;
  throw new ClusterError(`the starting centres are ${shapes}`);
}

export function labelPoints(assigner: Assigner, centres: Float64Array): Clustering {
  const { points } = assigner;
  const labels = assigner.labels(centres);
  const sse = sumOfSquaredErrors(points, labels, centres);
  return { labels, centres: { data: centres, dimension: points.dimension }, sse };
}

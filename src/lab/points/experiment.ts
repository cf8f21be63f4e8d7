import {
  type Clustering,
  fromLabels,
  NOISE,
  nearestCentre,
  runToEnd,
  type Step,
  type Steps,
} from "../../cluster/clustering.js";
import { kDistances } from "../../cluster/density/k-distance.js";
import { extractDbscan } from "../../cluster/density/optics.js";
import { cutByHeight } from "../../cluster/hierarchy/dendrogram.js";
import { settleK } from "../../cluster/kmeans/choose-k.js";
import { clusterSteps, type MethodOptions, type ResultOf } from "../../cluster/methods.js";
import type { Algorithm, StartName } from "../../cluster/parameters.js";
import { countOf, type Points, pick, rowOf } from "../../cluster/points.js";
import { type Measures, measure } from "../../cluster/validation/relative.js";

export type Choice = Omit<MethodOptions, "init"> & { algorithm: Algorithm; init?: StartName | "first points" };
type Result = { [Name in Algorithm]: ResultOf<Name> }[Algorithm];

/** What there is to see of a method, after a round or at its end. */
export interface Scene {
  labels?: Int32Array;
  /** The centres in each round of the present attempt. For a map, its units. */
  trail: Points[];
  step?: Step;
  result?: Result;
  measures?: Measures;
  noise?: number;
  kDistances?: Float64Array;
  /** The height of the cut, or eps. */
  level?: number;
}

/** Forgy's start. A repeated point is passed over, as two centres in one place would be one cluster. */
function firstPoints(points: Points, k: number): Points {
  const places = new Map<string, number>();
  for (let point = 0; places.size < k && point < countOf(points); point++)
    places.set(rowOf(points, point).join(), point);
  return pick(points, [...places.values()]);
}

/** One method on one set of points, taken round by round or to its end. */
export class Experiment {
  private readonly steps: Steps<Result>;
  private trail: Points[] = [];
  private result: Result | undefined;

  constructor(
    private readonly points: Points,
    private readonly choice: Choice,
  ) {
    const init = choice.init === "first points" ? firstPoints(points, settleK(points, choice)) : choice.init;
    const k = typeof init === "object" ? countOf(init) : choice.k;
    this.steps = clusterSteps(points, { ...choice, init, k });
  }

  step(): Scene {
    const next = this.steps.next();
    if (next.done) return this.conclude(next.value);
    const step = next.value;
    this.follow(step);
    const nearest = (_: number, point: number) => nearestCentre(this.points.data, 2 * point, step.centres.data, 2);
    const labels = this.choice.algorithm === "som" ? undefined : new Int32Array(countOf(this.points)).map(nearest);
    return { labels, trail: this.trail, step };
  }

  finish(): Scene {
    return this.conclude(runToEnd(this.steps, (step) => this.follow(step)));
  }

  /** Reads a finished hierarchy or ordering at another level, with no new run. */
  cut(level: number): Scene {
    const { result, points } = this;
    if (result && "ordering" in result) return { ...this.sceneOf(extractDbscan(points, result, level)), level };
    if (!(result && "dendrogram" in result)) throw new Error("there is nothing to cut");
    return { ...this.sceneOf(fromLabels(points, cutByHeight(result.dendrogram, level))), level };
  }

  private follow({ round, centres }: Step): void {
    if (round === 0 || centres.data.length !== this.trail[0]?.data.length) this.trail = [];
    this.trail.push({ ...centres, data: centres.data.slice() });
  }

  private conclude(result: Result): Scene {
    this.result = result;
    const scene = this.sceneOf(result);
    if ("units" in result) return { ...scene, trail: [result.units] };
    if ("core" in result) return { ...scene, level: result.eps, kDistances: kDistances(this.points, this.choice) };
    if ("ordering" in result) return { ...scene, level: result.eps };
    if ("grid" in result) return scene;
    if ("dendrogram" in result) {
      const { heights } = result.dendrogram;
      const kept = heights.length + 1 - countOf(result.centres);
      return { ...scene, level: ((heights[kept - 1] ?? 0) + (heights[kept] ?? heights[kept - 1] ?? 0)) / 2 };
    }
    // Of several attempts, the last need not be the one that was kept.
    const leadsThere = this.trail.at(-1)?.data.every((value, at) => value === result.centres.data[at]);
    return { ...scene, trail: leadsThere ? this.trail : [result.centres] };
  }

  private sceneOf(clustering: Clustering): Scene {
    const { labels, centres } = clustering;
    return {
      labels,
      trail: [],
      result: this.result && { ...this.result, labels, centres },
      measures: measure(this.points, clustering),
      noise: labels.filter((label) => label === NOISE).length / labels.length,
    };
  }
}

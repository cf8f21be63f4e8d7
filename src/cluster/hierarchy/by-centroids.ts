import { countOf, indicesUpTo, type Points } from "../points.js";
import { type CentroidRule, CentroidTree } from "./centroid-tree.js";
import type { Mergeable, OnMerge } from "./merging.js";

export const CENTROID_RULE: CentroidRule = { factor: () => 1, cost: (_a, _b, least) => least };
export const WARD_RULE: CentroidRule = { ...CENTROID_RULE, factor: (a, b) => (2 * a * b) / (a + b) };

/** Clusters that find their nearest through their centroids, with no table of distances. */
export class CentroidClusters implements Mergeable {
  cost = 0;
  readonly centroids: Required<Points>;
  private readonly places: Int32Array;
  private tree: CentroidTree;

  /** `onMerge` gets the kept cluster first. */
  constructor(
    points: Required<Points>,
    private readonly rule: CentroidRule,
    private readonly onMerge: OnMerge,
  ) {
    this.centroids = { data: points.data.slice(), dimension: points.dimension, weights: points.weights.slice() };
    this.places = new Int32Array(countOf(points));
    this.tree = new CentroidTree(this.centroids, indicesUpTo(countOf(points)), this.places, rule);
  }

  /** The clusters, in an order in which neighbours follow each other. */
  sweep(): Int32Array {
    return this.tree.liveClusters();
  }

  nearest(cluster: number): number {
    const nearest = this.tree.nearest(cluster);
    this.cost = this.tree.cost;
    return nearest;
  }

  merge(kept: number, gone: number, cost: number): void {
    const { centroids } = this;
    const { data, dimension, weights } = centroids;
    weights[kept] += weights[gone];
    const share = weights[gone] / weights[kept];
    for (let axis = 0; axis < dimension; axis++) {
      data[kept * dimension + axis] += share * (data[gone * dimension + axis] - data[kept * dimension + axis]);
    }
    this.tree.merge(kept, gone, centroids);
    if (this.tree.isSparse) this.tree = new CentroidTree(centroids, this.tree.liveClusters(), this.places, this.rule);
    this.onMerge(kept, gone, Math.sqrt(cost));
  }
}

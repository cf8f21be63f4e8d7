import { buildKdTree } from "../kd-tree.js";
import { type Points, pick, squaredDistance } from "../points.js";
import { gapToPoint, TreeSearch } from "../tree-search.js";

const LEAF_SIZE = 12;

/** What a linkage makes of the distance between two clusters' centroids. All figures are squared. */
export interface CentroidRule {
  /** The least that the cost can be, as a multiple of that distance, for clusters of at least these weights. */
  factor(weight: number, otherWeight: number): number;
  /** The cost itself, given that least. It may stop at anything from `enough` up. */
  cost(a: number, b: number, least: number, enough: number): number;
}

/** The live clusters' centroids in a kd-tree, whose boxes grow as merges move them. */
export class CentroidTree extends TreeSearch {
  /** The cluster at each place of the tree. A leaf keeps its live ones at the front. */
  private readonly clusters: Int32Array;
  private readonly weights: Float64Array;
  /** The least weight in each node when the tree was built. Merges only add weight, so it stays a bound. */
  private readonly lightest: Float64Array;
  private readonly populations: Int32Array;
  private query = 0;
  private found = -1;

  /** `places` gets each live cluster's place. */
  constructor(
    centroids: Required<Points>,
    live: Int32Array,
    private readonly places: Int32Array,
    private readonly rule: CentroidRule,
  ) {
    super(buildKdTree(pick(centroids, live), LEAF_SIZE));
    const { order, starts, ends, rights, points } = this.tree;
    this.clusters = order.map((row) => live[row]);
    this.weights = points.weights as Float64Array;
    this.lightest = new Float64Array(rights.length).fill(Infinity);
    this.populations = ends.map((end, node) => end - starts[node]);
    for (let place = 0; place < order.length; place++) {
      places[this.clusters[place]] = place;
      this.lightest[this.leaves[place]] = Math.min(this.lightest[this.leaves[place]], this.weights[place]);
    }
    for (let node = rights.length - 1; node > 0; node--) {
      this.lightest[this.parents[node]] = Math.min(this.lightest[this.parents[node]], this.lightest[node]);
    }
  }

  get cost(): number {
    return this.best;
  }

  /** Whether so many clusters have gone that a new tree would be quicker. */
  get isSparse(): boolean {
    return 2 * this.populations[0] < this.clusters.length;
  }

  liveClusters(): Int32Array {
    return this.clusters.filter((cluster) => cluster >= 0);
  }

  nearest(cluster: number): number {
    this.query = this.places[cluster];
    this.best = Infinity;
    this.searchFrom(this.leaves[this.query]);
    return this.found;
  }

  /** Takes on a cluster's new centroid and weight. */
  move(cluster: number, centroids: Required<Points>): void {
    const { boxes, points } = this.tree;
    const { data, dimension } = points;
    const place = this.places[cluster];
    this.weights[place] = centroids.weights[cluster];
    for (let axis = 0; axis < dimension; axis++) {
      const value = centroids.data[cluster * dimension + axis];
      data[place * dimension + axis] = value;
      for (let node = this.leaves[place]; ; node = this.parents[node]) {
        const low = node * 2 * dimension + axis;
        if (value < boxes[low]) boxes[low] = value;
        else if (value > boxes[low + dimension]) boxes[low + dimension] = value;
        else break;
      }
    }
  }

  remove(cluster: number): void {
    const { clusters, populations, places } = this;
    const { data, dimension } = this.tree.points;
    const place = places[cluster];
    const leaf = this.leaves[place];
    for (let node = leaf; node !== 0; node = this.parents[node]) populations[node]--;
    populations[0]--;
    const last = --this.tree.ends[leaf];
    for (let axis = 0; axis < dimension; axis++) data[place * dimension + axis] = data[last * dimension + axis];
    this.weights[place] = this.weights[last];
    clusters[place] = clusters[last];
    places[clusters[place]] = place;
    clusters[last] = -1;
  }

  protected bound(node: number): number {
    if (this.populations[node] === 0) return Infinity;
    const { data, dimension } = this.tree.points;
    const gap = gapToPoint(this.tree.boxes, node, data, this.query * dimension, dimension);
    return gap * this.rule.factor(this.weights[this.query], this.lightest[node]);
  }

  protected scan(start: number, end: number): void {
    const { clusters, weights, query, rule } = this;
    const { data, dimension } = this.tree.points;
    for (let place = start; place < end; place++) {
      const distance = squaredDistance(data, query * dimension, data, place * dimension, dimension);
      const least = distance * rule.factor(weights[query], weights[place]);
      if (least >= this.best || place === query) continue;
      const cost = rule.cost(clusters[query], clusters[place], least, this.best);
      if (cost >= this.best) continue;
      this.best = cost;
      this.found = clusters[place];
    }
  }
}

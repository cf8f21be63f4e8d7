import { buildKdTree, leafSizeFor } from "../kd-tree.js";
import { copyRow, type Points, pick } from "../points.js";
import { TreeSearch } from "../tree-search.js";

const LEAF_SIZE = 48;

/** What a linkage makes of the distance between two clusters' centroids. All figures are squared. */
export interface CentroidRule {
  /** The least that the cost can be, as a multiple of that distance, for clusters of at least these weights. */
  factor(weight: number, otherWeight: number): number;
  /** The cost itself, given that least. */
  cost(a: number, b: number, least: number): number;
}

/** The live clusters' centroids in a kd-tree, whose boxes grow as merges move them. */
export class CentroidTree extends TreeSearch {
  /** The cluster at each place of the tree. A leaf keeps its live ones at the front. */
  private readonly clusters: Int32Array;
  private readonly weights: Float64Array;
  /** The least weight when the tree was built. Merges only add weight, so it stays a bound. */
  private readonly lightest: number;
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
    super(buildKdTree(pick(centroids, live), leafSizeFor(centroids, LEAF_SIZE)));
    const { order, starts, ends, points } = this.tree;
    this.clusters = order.map((row) => live[row]);
    this.weights = points.weights as Float64Array;
    this.lightest = this.weights.reduce((least, weight) => Math.min(least, weight));
    this.populations = ends.map((end, node) => end - starts[node]);
    for (let place = 0; place < order.length; place++) places[this.clusters[place]] = place;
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
    this.found = -1;
    this.leastFactor = this.rule.factor(this.weights[this.query], this.lightest);
    this.searchFrom(this.query);
    return this.found;
  }

  /** Takes on the kept cluster's new centroid and weight. It gets the heavier one's place, which is the nearer. */
  merge(kept: number, gone: number, centroids: Required<Points>): void {
    const { places, weights, clusters } = this;
    const [stay, leave] =
      weights[places[kept]] >= weights[places[gone]] ? [places[kept], places[gone]] : [places[gone], places[kept]];
    clusters[stay] = kept;
    places[kept] = stay;
    clusters[leave] = gone;
    this.move(kept, centroids);
    this.remove(leave);
  }

  private move(cluster: number, centroids: Required<Points>): void {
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

  private remove(place: number): void {
    const { clusters, populations, places } = this;
    const { data, dimension } = this.tree.points;
    const leaf = this.leaves[place];
    for (let node = leaf; node !== 0; node = this.parents[node]) populations[node]--;
    populations[0]--;
    const last = --this.tree.ends[leaf];
    copyRow(data, last * dimension, data, place * dimension, dimension);
    this.weights[place] = this.weights[last];
    clusters[place] = clusters[last];
    places[clusters[place]] = place;
    clusters[last] = -1;
  }

  protected bound(node: number): number {
    return this.populations[node] === 0 ? Infinity : this.leastFactor * this.probe.gapTo(this.tree.boxes, node);
  }

  protected scan(start: number, end: number): void {
    const { probe, leastFactor } = this;
    const distances = probe.measure(this.tree.points.data, start, end);
    for (let place = start; place < end; place++) {
      const distance = distances[place - start];
      if (leastFactor * distance < this.best && place !== this.query) this.consider(place, distance);
    }
  }

  private consider(place: number, distance: number): void {
    const { clusters, weights, query, rule } = this;
    const least = distance * rule.factor(weights[query], weights[place]);
    const cost = least < this.best ? rule.cost(clusters[query], clusters[place], least) : Infinity;
    if (cost >= this.best) return;
    this.best = cost;
    this.found = clusters[place];
  }
}

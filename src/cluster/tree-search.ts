import type { KdTree } from "./kd-tree.js";
import { type Points, squaredDistance, weightOf } from "./points.js";

/** The squared distance from the point at offset `at` to a node's box. */
export function gapToPoint(boxes: Float64Array, node: number, data: Float64Array, at: number, dimension: number) {
  const low = node * 2 * dimension;
  let sum = 0;
  for (let axis = 0; axis < dimension; axis++) {
    const below = boxes[low + axis] - data[at + axis];
    const above = data[at + axis] - boxes[low + dimension + axis];
    // x + |x| is twice the positive part, with no branch to mispredict.
    const gap = below + Math.abs(below) + (above + Math.abs(above));
    sum += gap * gap;
  }
  return sum / 4;
}

/** The squared distance between two nodes' boxes. */
export function gapBetween(boxes: Float64Array, a: number, b: number, dimension: number): number {
  const first = a * 2 * dimension;
  const second = b * 2 * dimension;
  let sum = 0;
  for (let axis = 0; axis < dimension; axis++) {
    const below = boxes[first + axis] - boxes[second + dimension + axis];
    const above = boxes[second + axis] - boxes[first + dimension + axis];
    const gap = below + Math.abs(below) + (above + Math.abs(above));
    sum += gap * gap;
  }
  return sum / 4;
}

/** Branch and bound on a kd-tree. A search says what a node can offer at best, and what to do in a leaf. */
export abstract class TreeSearch {
  /** Nodes that cannot do better than this are passed over. */
  protected best = Infinity;
  protected readonly tree: KdTree;
  protected readonly parents: Int32Array;
  /** The leaf of each point, by its place in the tree. */
  protected readonly leaves: Int32Array;

  constructor(tree: KdTree) {
    const { starts, ends, rights } = tree;
    this.tree = tree;
    this.parents = new Int32Array(rights.length);
    this.leaves = new Int32Array(tree.order.length);
    for (let node = 0; node < rights.length; node++) {
      if (rights[node] === 0) this.leaves.fill(node, starts[node], ends[node]);
      else this.parents[node + 1] = this.parents[rights[node]] = node;
    }
  }

  protected abstract bound(node: number): number;
  protected abstract scan(start: number, end: number): void;

  /** Searches outwards from a leaf. The answer is usually in it, which leaves little else to look at. */
  protected searchFrom(leaf: number): void {
    const { parents } = this;
    const { starts, ends, rights } = this.tree;
    this.scan(starts[leaf], ends[leaf]);
    for (let node = leaf; node !== 0; node = parents[node]) {
      const parent = parents[node];
      const sibling = node === parent + 1 ? rights[parent] : parent + 1;
      if (this.bound(sibling) < this.best) this.descend(sibling);
    }
  }

  protected descend(node: number): void {
    const { starts, ends, rights } = this.tree;
    const right = rights[node];
    if (right === 0) {
      this.scan(starts[node], ends[node]);
      return;
    }
    const leftBound = this.bound(node + 1);
    const rightBound = this.bound(right);
    if (leftBound <= rightBound) {
      if (leftBound < this.best) this.descend(node + 1);
      if (rightBound < this.best) this.descend(right);
    } else {
      if (rightBound < this.best) this.descend(right);
      if (leftBound < this.best) this.descend(node + 1);
    }
  }
}

/** Finds a point's nearest neighbours, as many as it takes for their weights to reach `wanted`. */
export class NeighbourSearch extends TreeSearch {
  private query: Float64Array;
  private at = 0;
  /** The neighbours so far, nearest first. */
  private readonly distances: number[] = [];
  private readonly places: number[] = [];
  private count = 0;
  private weight = 0;

  constructor(
    tree: KdTree,
    private readonly wanted: number,
  ) {
    super(tree);
    this.query = tree.points.data;
  }

  /** The squared distance within which a point of the tree has the wanted weight, itself included. */
  reachOf(place: number): number {
    this.reset(this.tree.points, place);
    this.searchFrom(this.leaves[place]);
    return this.best;
  }

  /** The input index of the tree's point that is nearest to any other point. */
  nearestTo(points: Points, index: number): number {
    this.reset(points, index);
    this.descend(0);
    return this.tree.order[this.places[0]];
  }

  protected bound(node: number): number {
    return gapToPoint(this.tree.boxes, node, this.query, this.at, this.tree.points.dimension);
  }

  protected scan(start: number, end: number): void {
    const { data, dimension } = this.tree.points;
    for (let place = start; place < end; place++) {
      const distance = squaredDistance(this.query, this.at, data, place * dimension, dimension);
      if (distance < this.best) this.insert(place, distance);
    }
  }

  private reset({ data, dimension }: Points, index: number): void {
    this.query = data;
    this.at = index * dimension;
    this.count = this.weight = 0;
    this.best = Infinity;
  }

  private insert(place: number, distance: number): void {
    const { distances, places, wanted } = this;
    const { points } = this.tree;
    let slot = this.count++;
    for (; slot > 0 && distances[slot - 1] > distance; slot--) {
      distances[slot] = distances[slot - 1];
      places[slot] = places[slot - 1];
    }
    distances[slot] = distance;
    places[slot] = place;
    this.weight += weightOf(points, place);
    while (this.weight - weightOf(points, places[this.count - 1]) >= wanted) {
      this.weight -= weightOf(points, places[--this.count]);
    }
    if (this.weight >= wanted) this.best = distances[this.count - 1];
  }
}

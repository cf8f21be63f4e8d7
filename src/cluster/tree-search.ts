import type { KdTree } from "./kd-tree.js";
import { type Points, weightOf } from "./points.js";
import { doubleGap, Probe } from "./probe.js";

/** The squared distance between two nodes' boxes. */
export function gapBetween(boxes: Float64Array, a: number, b: number, dimension: number): number {
  const first = a * 2 * dimension;
  const second = b * 2 * dimension;
  let sum = 0;
  for (let axis = 0; axis < dimension; axis++) {
    const high = dimension + axis;
    const gap = doubleGap(boxes[first + axis], boxes[first + high], boxes[second + axis], boxes[second + high]);
    sum += gap * gap;
  }
  return sum / 4;
}

/** Branch and bound on a kd-tree. A search says what a node can offer at best, and what to do in a leaf. */
export abstract class TreeSearch {
  /** Nodes that cannot do better than this are passed over. */
  protected best = Infinity;
  /** No node's bound is less than this many times its squared distance from the query. */
  protected leastFactor = 1;
  protected readonly tree: KdTree;
  /** The point that is searched for. */
  protected readonly probe: Probe;
  protected readonly parents: Int32Array;
  /** The leaf of each point, by its place in the tree. */
  protected readonly leaves: Int32Array;
  /** The axis on which each node's left child lies below its right one. */
  private readonly axes: Int32Array;
  private readonly pending: Int32Array;

  constructor(tree: KdTree) {
    const { starts, ends, rights } = tree;
    this.tree = tree;
    this.probe = new Probe(tree.points);
    this.parents = new Int32Array(rights.length);
    this.leaves = new Int32Array(tree.order.length);
    this.axes = new Int32Array(rights.length);
    this.pending = new Int32Array(2 * tree.depth + 2);
    for (let node = 0; node < rights.length; node++) {
      if (rights[node] === 0) {
        for (let place = starts[node]; place < ends[node]; place++) this.leaves[place] = node;
        continue;
      }
      this.parents[node + 1] = this.parents[rights[node]] = node;
      this.axes[node] = partingAxis(tree, node);
    }
  }

  protected abstract bound(node: number): number;
  protected abstract scan(start: number, end: number): void;

  /** Searches outwards from a point of the tree. The answer is usually in its leaf, which leaves little else to look at. */
  protected searchFrom(place: number): void {
    const { parents, axes } = this;
    const { starts, ends, rights, boxes } = this.tree;
    const { data, dimension } = this.tree.points;
    const leaf = this.leaves[place];
    this.probe.aim(data, place);
    this.scan(starts[leaf], ends[leaf]);
    for (let node = leaf; node !== 0; node = parents[node]) {
      const parent = parents[node];
      const sibling = parent + 1 + rights[parent] - node;
      // One axis is enough to rule out nearly every sibling.
      const value = data[place * dimension + axes[parent]];
      const low = sibling * 2 * dimension + axes[parent];
      const gap = doubleGap(value, value, boxes[low], boxes[low + dimension]) / 2;
      if (gap * gap * this.leastFactor < this.best) this.descend(sibling);
    }
  }

  /** Searches a node, nearer side first. */
  protected descend(top: number): void {
    const { pending, axes } = this;
    const { starts, ends, rights, boxes } = this.tree;
    const { dimension } = this.tree.points;
    pending[0] = top;
    for (let count = 1; count > 0;) {
      const node = pending[--count];
      if (this.bound(node) >= this.best) continue;
      const right = rights[node];
      if (right === 0) {
        this.scan(starts[node], ends[node]);
        continue;
      }
      const leftIsNearer = Number(this.probe.coordinate(axes[node]) < boxes[right * 2 * dimension + axes[node]]);
      pending[count + leftIsNearer] = node + 1;
      pending[count + 1 - leftIsNearer] = right;
      count += 2;
    }
  }
}

function partingAxis({ boxes, rights, points: { dimension } }: KdTree, node: number): number {
  const leftHighs = (2 * node + 3) * dimension;
  const rightLows = 2 * rights[node] * dimension;
  let axis = 0;
  while (axis < dimension - 1 && boxes[rightLows + axis] < boxes[leftHighs + axis]) axis++;
  return axis;
}

/** Finds a point's nearest neighbours, as many as it takes for their weights to reach `wanted`. */
export class NeighbourSearch extends TreeSearch {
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
  }

  /** The squared distance within which a point of the tree has the wanted weight, itself included. */
  reachOf(place: number): number {
    this.reset();
    this.searchFrom(place);
    return this.best;
  }

  /** The input index of the tree's point that is nearest to any other point. */
  nearestTo(points: Points, index: number): number {
    this.reset();
    this.probe.aim(points.data, index);
    this.descend(0);
    return this.tree.order[this.places[0]];
  }

  protected bound(node: number): number {
    return this.probe.gapTo(this.tree.boxes, node);
  }

  protected scan(start: number, end: number): void {
    const distances = this.probe.measure(this.tree.points.data, start, end);
    for (let place = start; place < end; place++) {
      const distance = distances[place - start];
      if (distance < this.best) this.insert(place, distance);
    }
  }

  private reset(): void {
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

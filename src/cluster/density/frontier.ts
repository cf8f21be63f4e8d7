import { buildKdTree, type KdTree, leafSizeFor } from "../kd-tree.js";
import type { Points } from "../points.js";
import { Probe } from "../probe.js";
import { NeighbourSearch } from "../tree-search.js";

export interface Ordering {
  /** The points' indices, in the order of the reachability plot. */
  ordering: Int32Array;
  /** Both by point, and Infinity where undefined. */
  reachability: Float64Array;
  coreDistances: Float64Array;
}

const LEAF_SIZE = 24;
const NONE = -1;

/**
 * The points that OPTICS has yet to visit, in a kd-tree. Each node knows its next point, which makes the tree a priority
 * queue, and its worst reachability, which lets an update pass it over. Distances are squared, and points are places.
 */
export class Frontier {
  private readonly tree: KdTree;
  private readonly reach: Float64Array;
  private readonly visited: Uint8Array;
  private readonly nexts: Int32Array;
  private readonly worsts: Float64Array;
  private readonly limit: number;
  /** The point in hand, and its core distance. */
  private readonly probe: Probe;
  private from = 0;
  private core = 0;

  constructor(
    points: Points,
    private readonly minPoints: number,
    maxEps: number,
  ) {
    this.tree = buildKdTree(points, leafSizeFor(points, LEAF_SIZE));
    const { order, rights } = this.tree;
    this.reach = new Float64Array(order.length).fill(Infinity);
    this.visited = new Uint8Array(order.length);
    this.nexts = new Int32Array(rights.length);
    this.worsts = new Float64Array(rights.length);
    this.limit = maxEps ** 2;
    this.probe = new Probe(points);
    for (let node = rights.length - 1; node >= 0; node--) this.summarise(node);
  }

  walk(): Ordering {
    const { order } = this.tree;
    const search = new NeighbourSearch(this.tree, this.minPoints);
    const ordering = new Int32Array(order.length);
    const [reachability, coreDistances] = [new Float64Array(order.length), new Float64Array(order.length)];
    for (let step = 0; step < order.length; step++) {
      this.from = this.nexts[0];
      const core = search.reachOf(this.from);
      this.core = core <= this.limit ? core : Infinity;
      this.visited[this.from] = 1;
      this.probe.aim(this.tree.points.data, this.from);
      this.spread(0);
      ordering[step] = order[this.from];
      reachability[ordering[step]] = Math.sqrt(this.reach[this.from]);
      coreDistances[ordering[step]] = Math.sqrt(this.core);
    }
    return { ordering, reachability, coreDistances };
  }

  /** Lowers the reachabilities in a node from the point in hand, and tells whether anything in it changed. */
  private spread(node: number): boolean {
    const { starts, ends, rights, boxes } = this.tree;
    const holdsPoint = this.from >= starts[node] && this.from < ends[node];
    if (!holdsPoint) {
      if (this.core >= this.worsts[node]) return false;
      const gap = this.probe.gapTo(boxes, node);
      if (gap >= this.worsts[node] || gap > this.limit) return false;
    }
    let changed = rights[node] === 0 ? this.spreadInLeaf(node) : this.spread(node + 1);
    if (rights[node] !== 0 && this.spread(rights[node])) changed = true;
    if (changed || holdsPoint) this.summarise(node);
    return changed || holdsPoint;
  }

  private spreadInLeaf(leaf: number): boolean {
    const { reach, visited, core, limit, probe } = this;
    const start = this.tree.starts[leaf];
    const end = this.tree.ends[leaf];
    const distances = probe.measure(this.tree.points.data, start, end);
    let changed = false;
    for (let place = start; place < end; place++) {
      const distance = distances[place - start];
      if (distance >= reach[place] || core >= reach[place] || distance > limit || visited[place]) continue;
      reach[place] = Math.max(distance, core);
      changed = true;
    }
    return changed;
  }

  private summarise(node: number): void {
    const { nexts, worsts, reach, visited } = this;
    const { starts, ends, rights } = this.tree;
    if (rights[node] !== 0) {
      nexts[node] = this.sooner(nexts[node + 1], nexts[rights[node]]);
      worsts[node] = Math.max(worsts[node + 1], worsts[rights[node]]);
      return;
    }
    let next = NONE;
    let worst = 0;
    for (let place = starts[node]; place < ends[node]; place++) {
      if (visited[place]) continue;
      next = this.sooner(next, place);
      if (reach[place] > worst) worst = reach[place];
    }
    nexts[node] = next;
    worsts[node] = worst;
  }

  /** As in scikit-learn, a tie goes to the point that came first in the input. */
  private sooner(a: number, b: number): number {
    if (a === NONE || b === NONE) return a === NONE ? b : a;
    const { reach } = this;
    return reach[a] < reach[b] || (reach[a] === reach[b] && this.tree.order[a] < this.tree.order[b]) ? a : b;
  }
}

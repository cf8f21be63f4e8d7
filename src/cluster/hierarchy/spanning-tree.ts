import { buildKdTree, leafSizeFor } from "../kd-tree.js";
import { indicesUpTo, type Points } from "../points.js";
import { shareRanges, type Team } from "../team.js";
import { gapBetween, TreeSearch } from "../tree-search.js";
import { UnionFind } from "../union-find.js";
import type { OnMerge } from "./merging.js";

const LEAF_SIZE = 32;
const MIXED = -1;

/** Single linkage merges along the minimum spanning tree. Its edges come in no order. */
export function mergeBySpanningTree(points: Points, onMerge: OnMerge, team?: Team): void {
  new Boruvka(points).span(onMerge, team);
}

/** In each round, every component takes its shortest edge to another. Points are known by their place in the tree. */
class Boruvka extends TreeSearch {
  private readonly components: Int32Array;
  /** The component of all of a node's points, or `MIXED`. A search passes over nodes of its own. */
  private readonly nodeComponents: Int32Array;
  /** Each point's nearest stranger, while that is still one, and the least that any stranger can be away. */
  private readonly strangers: Int32Array;
  private readonly distances: Float64Array;
  /** For each component, its point with the shortest edge so far, and that edge's length. */
  private readonly leaders: Int32Array;
  private readonly shortest: Float64Array;
  /** The same lengths as one range of points knows them, which keeps its search apart from the others. */
  private readonly bounds: Float64Array;
  private component = 0;
  private found = -1;

  constructor(points: Points) {
    super(buildKdTree({ data: points.data, dimension: points.dimension }, leafSizeFor(points, LEAF_SIZE)));
    const count = this.tree.order.length;
    this.components = indicesUpTo(count);
    this.nodeComponents = new Int32Array(this.tree.rights.length);
    this.strangers = new Int32Array(count).fill(-1);
    this.distances = new Float64Array(count);
    this.leaders = new Int32Array(count);
    this.shortest = new Float64Array(count);
    this.bounds = new Float64Array(count);
  }

  span(onMerge: OnMerge, team?: Team): void {
    const { components, strangers, leaders, shortest } = this;
    const { order } = this.tree;
    const sets = new UnionFind(order.length);
    for (let left = order.length; left > 1;) {
      this.markNodes();
      this.reuseStrangers();
      for (const { result } of shareRanges(team, order.length, (start, end) => this.findStrangers(start, end)))
        this.learn(result);
      for (let component = 0; component < order.length; component++) {
        const leader = leaders[component];
        if (components[component] === component && sets.join(leader, strangers[leader])) {
          onMerge(order[leader], order[strangers[leader]], Math.sqrt(shortest[component]));
          left--;
        }
      }
      for (let place = 0; place < order.length; place++) components[place] = sets.find(place);
    }
  }

  private markNodes(): void {
    const { components, nodeComponents } = this;
    const { starts, ends, rights } = this.tree;
    for (let node = rights.length - 1; node >= 0; node--) {
      let own = components[starts[node]];
      if (rights[node] !== 0) {
        if (nodeComponents[node + 1] !== own || nodeComponents[rights[node]] !== own) own = MIXED;
      } else {
        for (let place = starts[node] + 1; place < ends[node]; place++) if (components[place] !== own) own = MIXED;
      }
      nodeComponents[node] = own;
    }
  }

  private reuseStrangers(): void {
    const { components, strangers } = this;
    this.shortest.fill(Infinity);
    for (let place = 0; place < strangers.length; place++) {
      if (strangers[place] < 0) continue;
      if (components[strangers[place]] === components[place]) strangers[place] = -1;
      else this.offer(place);
    }
  }

  /** Lists each point that had to search: its place, the stranger or -1, and the distance that it got to. */
  private findStrangers(start: number, end: number): Float64Array {
    const { components, nodeComponents, strangers, distances, shortest, bounds, leaves } = this;
    for (let place = start; place < end; place++) bounds[components[place]] = shortest[components[place]];
    const findings = new Float64Array(3 * (end - start));
    let count = 0;
    for (let place = start, coastal = -1; place < end; place++) {
      this.component = components[place];
      this.best = bounds[this.component];
      if (strangers[place] >= 0 || distances[place] >= this.best) continue;
      const leaf = leaves[place];
      if (leaf !== coastal && nodeComponents[leaf] !== MIXED && !this.hasStrangerNear(leaf, 0)) {
        place = this.tree.ends[leaf] - 1;
        continue;
      }
      coastal = leaf;
      this.found = -1;
      this.searchFrom(place);
      bounds[this.component] = this.best;
      findings[count++] = place;
      findings[count++] = this.found;
      findings[count++] = this.best;
    }
    return findings.slice(0, count);
  }

  private learn(findings: Float64Array): void {
    for (let at = 0; at < findings.length; at += 3) {
      const place = findings[at] | 0;
      this.strangers[place] = findings[at + 1];
      this.distances[place] = findings[at + 2];
      if (this.strangers[place] >= 0) this.offer(place);
    }
  }

  /** One look for a whole leaf, as most lie deep inside their component. */
  private hasStrangerNear(leaf: number, node: number): boolean {
    const { boxes, rights, points } = this.tree;
    if (this.nodeComponents[node] === this.component) return false;
    if (gapBetween(boxes, leaf, node, points.dimension) >= this.best) return false;
    return rights[node] === 0 || this.hasStrangerNear(leaf, node + 1) || this.hasStrangerNear(leaf, rights[node]);
  }

  private offer(place: number): void {
    const component = this.components[place];
    if (this.distances[place] >= this.shortest[component]) return;
    this.shortest[component] = this.distances[place];
    this.leaders[component] = place;
  }

  protected bound(node: number): number {
    if (this.nodeComponents[node] === this.component) return Infinity;
    return this.probe.gapTo(this.tree.boxes, node);
  }

  protected scan(start: number, end: number): void {
    const { components, component, probe } = this;
    const distances = probe.measure(this.tree.points.data, start, end);
    for (let place = start; place < end; place++) {
      const distance = distances[place - start];
      if (distance < this.best && components[place] !== component) {
        this.best = distance;
        this.found = place;
      }
    }
  }
}

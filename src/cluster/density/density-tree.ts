import { NOISE, renumber } from "../clustering.js";
import { buildKdTree, type KdTree, leafSizeFor } from "../kd-tree.js";
import { type Points, squaredDistance, weightOf } from "../points.js";
import { Probe } from "../probe.js";
import { share, type Team } from "../team.js";
import { gapBetween } from "../tree-search.js";
import { UnionFind } from "../union-find.js";

const LEAF_SIZE = 32;
/** A leaf within eps may hold any number of points, and a scan often ends early, so this many are measured at a time. */
const RUN = 32;
/** Core points are sought in branches with at most this share of the points, which threads can divide. */
const BRANCH_SHARE = 1 / 32;
/** What is known of a node's core points, in place of one that they are all linked to. */
const NO_CORES = -1;
const SCATTERED = -2;

/**
 * DBSCAN on a kd-tree. A node no wider than eps is a clique, and nodes already in one cluster are never compared, so
 * dense regions cost next to nothing. Points are known by their place in the tree.
 */
export class DensityTree {
  private readonly tree: KdTree;
  private readonly reach: number;
  private readonly core: Uint8Array;
  private readonly sets: UnionFind;
  private readonly anchors: Int32Array;
  /** The point in hand. */
  private readonly probe: Probe;
  private distances: Float64Array = new Float64Array(0);
  /** The leaves within eps of the one in hand. */
  private readonly nearby: Int32Array;
  private nearbyCount = 0;

  constructor(
    points: Points,
    eps: number,
    private readonly minPoints: number,
  ) {
    this.tree = buildKdTree(points, leafSizeFor(points, LEAF_SIZE), eps);
    this.reach = eps * eps;
    this.probe = new Probe(points);
    this.core = new Uint8Array(this.tree.order.length);
    this.sets = new UnionFind(this.tree.order.length);
    this.anchors = new Int32Array(this.tree.rights.length).fill(SCATTERED);
    this.nearby = new Int32Array(this.tree.rights.length);
  }

  label(team?: Team): { labels: Int32Array; core: Uint8Array; count: number } {
    const { order, rights } = this.tree;
    this.shareCores(team);
    this.link(0);
    const labels = new Int32Array(order.length);
    const core = new Uint8Array(order.length);
    this.writeCores(labels, core);
    const count = renumber(labels, order.length);
    for (let node = 0; node < rights.length; node++) if (rights[node] === 0) this.labelBorders(node, labels);
    return { labels, core, count };
  }

  private writeCores(labels: Int32Array, core: Uint8Array): void {
    const { order } = this.tree;
    for (let place = 0; place < order.length; place++) {
      labels[order[place]] = this.core[place] ? this.sets.find(place) : NOISE;
      if (this.core[place]) core[order[place]] = 1;
    }
  }

  private isClique(node: number): boolean {
    const { boxes, points } = this.tree;
    const low = node * 2 * points.dimension;
    return squaredDistance(boxes, low, boxes, low + points.dimension, points.dimension) <= this.reach;
  }

  private shareCores(team: Team | undefined): void {
    const { starts, ends, rights, order } = this.tree;
    const branchesOf = (node: number): number[] =>
      rights[node] === 0 || ends[node] - starts[node] <= BRANCH_SHARE * order.length || this.isClique(node)
        ? [node]
        : [...branchesOf(node + 1), ...branchesOf(rights[node])];
    const branches = branchesOf(0);
    const coresOf = (part: number) => {
      this.findCores(branches[part]);
      return this.core.slice(starts[branches[part]], ends[branches[part]]);
    };
    share(team, branches.length, coresOf, true).forEach((cores, part) => {
      this.core.set(cores, starts[branches[part]]);
    });
  }

  private findCores(node: number): void {
    const { starts, ends, rights, points } = this.tree;
    const [start, end] = [starts[node], ends[node]];
    let weight = 0;
    if (this.isClique(node)) {
      for (let place = start; place < end && weight < this.minPoints; place++) weight += weightOf(points, place);
    }
    if (weight >= this.minPoints) {
      this.core.fill(1, start, end);
    } else if (rights[node] !== 0) {
      this.findCores(node + 1);
      this.findCores(rights[node]);
    } else {
      this.findCoresInLeaf(node);
    }
  }

  private findCoresInLeaf(leaf: number): void {
    const { starts, ends } = this.tree;
    const { nearby, minPoints } = this;
    let listed = false;
    for (let place = starts[leaf]; place < ends[leaf]; place++) {
      this.probe.aim(this.tree.points.data, place);
      let wanted = this.stillWanted(leaf, minPoints);
      if (wanted > 0 && !listed) {
        this.listNearby(leaf);
        listed = true;
      }
      for (let at = 0; wanted > 0 && at < this.nearbyCount; at++) {
        if (nearby[at] !== leaf && this.reaches(nearby[at])) wanted = this.stillWanted(nearby[at], wanted);
      }
      this.core[place] = Number(wanted <= 0);
    }
  }

  /** Takes the weight of a point's neighbours in a leaf off what is `wanted`. */
  private stillWanted(leaf: number, wanted: number): number {
    const { starts, ends, points } = this.tree;
    const start = starts[leaf];
    let rest = wanted;
    for (let other = start, end = ends[leaf]; other < end && rest > 0; other++) {
      rest -= Number(this.isNear(other, start, end)) * weightOf(points, other);
    }
    return rest;
  }

  /** Whether a point is within eps of the one in hand. It is asked for each in turn, from `start` up to `end`. */
  private isNear(other: number, start: number, end: number): boolean {
    const at = (other - start) % RUN;
    if (at === 0) this.distances = this.probe.measure(this.tree.points.data, other, Math.min(end, other + RUN));
    return this.distances[at] <= this.reach;
  }

  private reaches(node: number): boolean {
    return this.probe.gapTo(this.tree.boxes, node) <= this.reach;
  }

  private listNearby(leaf: number, node = 0): void {
    const { boxes, rights, points } = this.tree;
    if (node === 0) this.nearbyCount = 0;
    if (this.anchors[node] === NO_CORES || gapBetween(boxes, leaf, node, points.dimension) > this.reach) return;
    if (rights[node] === 0) {
      this.nearby[this.nearbyCount++] = node;
      return;
    }
    // The side that holds the leaf comes first, as its points are likelier to be neighbours.
    const isRight = leaf >= rights[node];
    this.listNearby(leaf, isRight ? rights[node] : node + 1);
    this.listNearby(leaf, isRight ? node + 1 : rights[node]);
  }

  /** Links all core points within a node. */
  private link(node: number): void {
    const right = this.tree.rights[node];
    if (right === 0) {
      this.linkLeaf(node);
      return;
    }
    this.link(node + 1);
    this.link(right);
    this.linkAcross(node + 1, right);
    this.reviewAnchor(node);
  }

  private linkLeaf(leaf: number): void {
    const { core, sets } = this;
    const { starts, ends, points } = this.tree;
    const { data } = points;
    const clique = this.isClique(leaf);
    let first = NO_CORES;
    let groups = 0;
    for (let place = starts[leaf]; place < ends[leaf]; place++) {
      if (!core[place]) continue;
      if (first === NO_CORES) first = place;
      else if (clique) {
        sets.attach(place, first);
        continue;
      }
      groups++;
      this.probe.aim(data, place);
      for (let other = first; other < place && groups > 1; other++) {
        const near = this.isNear(other, first, place);
        if (near && core[other] && sets.join(place, other)) groups--;
      }
    }
    this.anchors[leaf] = groups > 1 ? SCATTERED : first;
  }

  private linkAcross(a: number, b: number): void {
    const { anchors } = this;
    const { starts, ends, rights, boxes, points } = this.tree;
    if (anchors[a] === NO_CORES || anchors[b] === NO_CORES || this.areLinked(anchors[a], anchors[b])) return;
    if (gapBetween(boxes, a, b, points.dimension) > this.reach) return;
    if (rights[a] === 0 && rights[b] === 0) {
      this.linkLeaves(a, b);
      return;
    }
    const splitsA = rights[b] === 0 || (rights[a] !== 0 && ends[a] - starts[a] >= ends[b] - starts[b]);
    const split = splitsA ? a : b;
    const other = splitsA ? b : a;
    this.linkAcross(split + 1, other);
    this.linkAcross(rights[split], other);
    if (anchors[split] === SCATTERED) this.reviewAnchor(split);
  }

  private linkLeaves(a: number, b: number): void {
    const { core, sets, anchors } = this;
    const { starts, ends, points } = this.tree;
    const { data } = points;
    for (let place = starts[a]; place < ends[a]; place++) {
      this.probe.aim(data, place);
      if (!core[place] || !this.reaches(b) || this.areLinked(place, anchors[b])) continue;
      for (let other = starts[b], end = ends[b]; other < end; other++) {
        if (!this.isNear(other, starts[b], end) || !core[other]) continue;
        sets.join(place, other);
        if (anchors[b] === SCATTERED) continue;
        if (anchors[a] !== SCATTERED) return;
        break;
      }
    }
    if (anchors[a] === SCATTERED) this.reviewLeafAnchor(a);
    if (anchors[b] === SCATTERED) this.reviewLeafAnchor(b);
  }

  private areLinked(anchor: number, other: number): boolean {
    return anchor >= 0 && other >= 0 && this.sets.find(anchor) === this.sets.find(other);
  }

  private reviewAnchor(node: number): void {
    const { anchors } = this;
    const left = anchors[node + 1];
    const right = anchors[this.tree.rights[node]];
    if (left === NO_CORES) anchors[node] = right;
    else anchors[node] = right === NO_CORES || this.areLinked(left, right) ? left : SCATTERED;
  }

  private reviewLeafAnchor(leaf: number): void {
    const { starts, ends } = this.tree;
    const first = this.core.indexOf(1, starts[leaf]);
    for (let place = first; place < ends[leaf]; place++) if (this.core[place] && !this.areLinked(first, place)) return;
    this.anchors[leaf] = first;
  }

  private labelBorders(leaf: number, labels: Int32Array): void {
    const { starts, ends, order } = this.tree;
    let listed = false;
    for (let place = starts[leaf]; place < ends[leaf]; place++) {
      if (this.core[place]) continue;
      if (!listed) this.listNearby(leaf);
      listed = true;
      this.probe.aim(this.tree.points.data, place);
      let lowest = Infinity;
      for (let at = 0; at < this.nearbyCount; at++) lowest = this.lowestLabelNear(this.nearby[at], labels, lowest);
      if (lowest < Infinity) labels[order[place]] = lowest;
    }
  }

  private lowestLabelNear(leaf: number, labels: Int32Array, soFar: number): number {
    const { starts, ends, order } = this.tree;
    const anchor = this.anchors[leaf];
    if ((anchor >= 0 && labels[order[anchor]] >= soFar) || !this.reaches(leaf)) return soFar;
    let lowest = soFar;
    for (let start = starts[leaf], other = start, end = ends[leaf]; other < end; other++) {
      if (!this.isNear(other, start, end) || !this.core[other]) continue;
      lowest = Math.min(lowest, labels[order[other]]);
      if (anchor >= 0) break;
    }
    return lowest;
  }
}

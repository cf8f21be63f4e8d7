import { buildKdTree, type KdTree } from "../kd-tree.js";
import { addRow, countOf, type Points, rowOf, squaredDistance, weightOf } from "../points.js";
import type { Assigner, Totals } from "./assigner.js";

const LEAF_SIZE = 48;
const SKETCH_CELLS = 1024;
const LEAST_FOR_MINIATURE = 100_000;
/** A leaf is wide if its weight times its squared diagonal is more than this share of the sum over all leaves. */
const WIDE_LEAF_SHARE = 0.005;

/**
 * Kanungo's filtering: on the way down a kd-tree, centres that cannot be nearest to any point of a box are dropped,
 * and a box left with one centre is added whole. One tree serves every restart and every k.
 */
export class FilteringAssigner implements Assigner {
  private readonly tree: KdTree;
  private readonly dimension: number;
  private readonly nodeTotals: Totals;
  private centres: Float64Array = new Float64Array(0);
  /** The candidates of every node on the present path, each list after its parent's. */
  private candidates = new Int32Array(0);
  private found: Totals = { sums: new Float64Array(0), weights: new Float64Array(0) };
  private owners: Int32Array | undefined;

  constructor(readonly points: Points) {
    this.tree = buildKdTree(points, LEAF_SIZE);
    this.dimension = points.dimension;
    this.nodeTotals = addUpNodes(this.tree);
  }

  /** Unlike a random sample, the centroids of small boxes never miss a small cluster far away. */
  sketch(): Points {
    const largest = countOf(this.points) / SKETCH_CELLS;
    return largest <= 4 ? this.points : this.centroidsOfBoxes(largest);
  }

  /** Outliers share wide leaves and can decide which fit is best, so they are kept as they are. */
  miniature(): Points | undefined {
    if (countOf(this.points) < LEAST_FOR_MINIATURE) return undefined;
    const { dimension, nodeTotals } = this;
    const { rights, boxes } = this.tree;
    const blurs = nodeTotals.weights.map((weight, node) => {
      const low = node * 2 * dimension;
      return rights[node] === 0 ? weight * squaredDistance(boxes, low, boxes, low + dimension, dimension) : 0;
    });
    const mostBlur = WIDE_LEAF_SHARE * blurs.reduce((sum, blur) => sum + blur);
    return this.centroidsOfBoxes(LEAF_SIZE, (node) => blurs[node] > mostBlur);
  }

  /** Of the boxes that hold up to `largest` points. A wide box gives its points instead. */
  private centroidsOfBoxes(largest: number, isWide?: (node: number) => boolean): Points {
    const { starts, ends, rights, points } = this.tree;
    const { dimension, nodeTotals } = this;
    const data: number[] = [];
    const weights: number[] = [];
    for (const pending = [0]; pending.length > 0;) {
      const node = pending.pop() as number;
      if (rights[node] !== 0 && ends[node] - starts[node] > largest) {
        pending.push(rights[node], node + 1);
      } else if (isWide?.(node)) {
        for (let point = starts[node]; point < ends[node]; point++) {
          weights.push(weightOf(points, point));
          data.push(...rowOf(points, point));
        }
      } else {
        const weight = nodeTotals.weights[node];
        weights.push(weight);
        for (let axis = 0; axis < dimension; axis++) data.push(nodeTotals.sums[node * dimension + axis] / weight);
      }
    }
    return { data: Float64Array.from(data), dimension, weights: Float64Array.from(weights) };
  }

  totals(centres: Float64Array): Totals {
    this.assign(centres, undefined);
    return this.found;
  }

  labels(centres: Float64Array): Int32Array {
    const owners = new Int32Array(this.tree.order.length);
    this.assign(centres, owners);
    return owners;
  }

  private assign(centres: Float64Array, owners: Int32Array | undefined): void {
    const k = centres.length / this.dimension;
    this.centres = centres;
    this.owners = owners;
    this.found = { sums: new Float64Array(centres.length), weights: new Float64Array(k) };
    this.candidates = new Int32Array(k * (this.tree.depth + 1));
    for (let centre = 0; centre < k; centre++) this.candidates[centre] = centre;
    this.visit(0, 0, k);
  }

  /** The node's candidates lie from `from` up to `to`. */
  private visit(node: number, from: number, to: number): void {
    const end = this.keepContenders(node, from, to);
    const right = this.tree.rights[node];
    if (end - to === 1) {
      this.giveNode(node, this.candidates[to]);
    } else if (right === 0) {
      this.shareLeaf(node, to, end);
    } else {
      this.visit(node + 1, to, end);
      this.visit(right, to, end);
    }
  }

  /** Lists, from `to` onwards, the candidates that may be nearest somewhere in the box. Gives the list's end. */
  private keepContenders(node: number, from: number, to: number): number {
    const { candidates, centres, dimension } = this;
    const { boxes } = this.tree;
    const low = node * 2 * dimension;
    const high = low + dimension;

    let favourite = 0;
    let least = Infinity;
    for (let slot = from; slot < to; slot++) {
      const at = candidates[slot] * dimension;
      let distance = 0;
      for (let axis = 0; axis < dimension; axis++) {
        const gap = centres[at + axis] - 0.5 * (boxes[low + axis] + boxes[high + axis]);
        distance += gap * gap;
      }
      if (distance < least) {
        least = distance;
        favourite = at;
      }
    }

    let end = to;
    for (let slot = from; slot < to; slot++) {
      const rival = candidates[slot] * dimension;
      // A rival that loses even in the corner that suits it best loses in the whole box.
      let handicap = 0;
      for (let axis = 0; axis < dimension; axis++) {
        const ours = centres[favourite + axis];
        const theirs = centres[rival + axis];
        const corner = boxes[(theirs > ours ? high : low) + axis];
        handicap += (theirs - ours) * (theirs - corner + (ours - corner));
      }
      if (handicap <= 0) candidates[end++] = candidates[slot];
    }
    return end;
  }

  private giveNode(node: number, centre: number): void {
    const { found, nodeTotals, dimension, owners, tree } = this;
    if (owners) {
      const { order } = tree;
      for (let point = tree.starts[node], end = tree.ends[node]; point < end; point++) owners[order[point]] = centre;
      return;
    }
    found.weights[centre] += nodeTotals.weights[node];
    addRow(nodeTotals.sums, node * dimension, found.sums, centre * dimension, dimension, 1);
  }

  private shareLeaf(node: number, from: number, to: number): void {
    const { candidates, centres, dimension, owners, tree } = this;
    const { data, weights } = tree.points;
    const { sums, weights: found } = this.found;
    for (let point = tree.starts[node], end = tree.ends[node]; point < end; point++) {
      const at = point * dimension;
      let nearest = 0;
      let least = Infinity;
      for (let slot = from; slot < to; slot++) {
        const distance = squaredDistance(data, at, centres, candidates[slot] * dimension, dimension);
        if (distance < least) {
          least = distance;
          nearest = candidates[slot];
        }
      }
      if (owners) owners[tree.order[point]] = nearest;
      const weight = weights ? weights[point] : 1;
      found[nearest] += weight;
      addRow(data, at, sums, nearest * dimension, dimension, weight);
    }
  }
}

function addUpNodes({ points, starts, ends, rights }: KdTree): Totals {
  const { data, dimension } = points;
  const sums = new Float64Array(starts.length * dimension);
  const weights = new Float64Array(starts.length);
  for (let node = starts.length - 1; node >= 0; node--) {
    const at = node * dimension;
    const right = rights[node];
    if (right !== 0) {
      weights[node] = weights[node + 1] + weights[right];
      for (let axis = 0; axis < dimension; axis++) {
        sums[at + axis] = sums[at + dimension + axis] + sums[right * dimension + axis];
      }
      continue;
    }
    for (let point = starts[node]; point < ends[node]; point++) {
      const weight = points.weights ? points.weights[point] : 1;
      weights[node] += weight;
      addRow(data, point * dimension, sums, at, dimension, weight);
    }
  }
  return { sums, weights };
}

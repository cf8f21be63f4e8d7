import { copyRow, countOf, type Points, pickRows, squaredDistance } from "./points.js";

/** One pass sorts by at most this many bits, so that its counters and write heads stay in cache. */
const MOST_BITS = 16;

/**
 * A kd-tree for any dimension. Node 0 is the root, and a node's left child follows it directly.
 * It is built by radix passes, each of which makes many levels at once and compares no two points.
 */
export interface KdTree {
  /** The points, in an order in which each node's lie together. */
  points: Points;
  /** For each of those points, its index in the input. */
  order: Int32Array;
  starts: Int32Array;
  ends: Int32Array;
  /** Each node's right child, or 0 for a leaf. A leaf is oversized only if its points lie within the grain. */
  rights: Int32Array;
  /** Each node's tight bounding box: its lowest corner, then its highest. */
  boxes: Float64Array;
  depth: number;
}

/** Points that fit a box with a diagonal of `grain` are not split any further. */
export function buildKdTree(points: Points, leafSize: number, grain = 0): KdTree {
  return new TreeBuilder(points, leafSize, grain).build();
}

/** In many dimensions boxes rule little out, and measuring a long run of points is cheaper than asking them. */
export function leafSizeFor({ dimension }: Points, usual: number): number {
  return usual * Math.min(6, Math.max(1, Math.floor(dimension / 3)));
}

/** For each input point, its place in the tree. */
export function placesOf({ order }: KdTree): Int32Array {
  const places = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

/** Writes the bounding box of the points from `start` up to `end` into `boxes` at offset `at`. */
function measureBox({ data, dimension }: Points, start: number, end: number, boxes: Float64Array, at: number) {
  for (let axis = 0; axis < dimension; axis++) {
    let low = data[start * dimension + axis];
    let high = low;
    for (let offset = start * dimension + axis; offset < end * dimension; offset += dimension) {
      const value = data[offset];
      if (value < low) low = value;
      if (value > high) high = value;
    }
    boxes[at + axis] = low;
    boxes[at + dimension + axis] = high;
  }
}

/** How one axis is cut in a pass, and what each slice adds to a point's key. */
interface Cut {
  axis: number;
  low: number;
  width: number;
  keyOfSlice: Uint16Array;
}

/** Halves the widest side again and again. The first halving becomes the key's top bit, so keys sort as a tree. */
function planCuts(box: Float64Array, dimension: number, bits: number): Cut[] {
  const widths = Array.from({ length: dimension }, (_, axis) => box[dimension + axis] - box[axis]);
  const sides = widths.slice();
  const keyBits: number[][] = widths.map(() => []);
  for (let bit = bits - 1; bit >= 0; bit--) {
    const widest = sides.indexOf(Math.max(...sides));
    if (sides[widest] === 0) break;
    sides[widest] /= 2;
    keyBits[widest].unshift(1 << bit);
  }
  return keyBits.flatMap((values, axis) => {
    if (values.length === 0) return [];
    const slices = 1 << values.length;
    const keyOfSlice = new Uint16Array(slices + 1);
    values.forEach((value, place) => {
      for (let slice = 0; slice < 1 << place; slice++) keyOfSlice[(1 << place) + slice] = keyOfSlice[slice] + value;
    });
    // The box's upper face belongs to the last slice.
    keyOfSlice[slices] = keyOfSlice[slices - 1];
    return [{ axis, low: box[axis], width: widths[axis], keyOfSlice }];
  });
}

class TreeBuilder {
  private readonly sorted: Points;
  private readonly order: Int32Array;
  private readonly keys: Uint16Array;
  private readonly starts: number[] = [];
  private readonly ends: number[] = [];
  private readonly rights: number[] = [];
  private readonly box: Float64Array;
  private spareData = new Float64Array(0);
  private spareOrder = new Int32Array(0);
  private depth = 0;

  constructor(
    private readonly input: Points,
    private readonly leafSize: number,
    private readonly grain: number,
  ) {
    this.sorted = { data: new Float64Array(input.data.length), dimension: input.dimension, weights: undefined };
    this.order = new Int32Array(countOf(input));
    this.keys = new Uint16Array(countOf(input));
    this.box = new Float64Array(2 * input.dimension);
  }

  build(): KdTree {
    const { input, sorted, order } = this;
    measureBox(input, 0, order.length, this.box, 0);
    const bounds = this.sortIntoCells(input.data, undefined, 0, order.length);
    this.addNode(bounds, 0, bounds.length - 1, 1);

    const { weights } = input;
    if (weights) sorted.weights = pickRows(weights, 1, order);
    const [starts, ends, rights] = [this.starts, this.ends, this.rights].map((list) => Int32Array.from(list));
    const boxes = new Float64Array(starts.length * 2 * input.dimension);
    const tree = { points: sorted, order, starts, ends, rights, boxes, depth: this.depth };
    fitBoxes(tree);
    return tree;
  }

  /** Adds the node that holds the cells from `first` up to `last`, whose points begin at `bounds`. */
  private addNode(bounds: Int32Array, first: number, last: number, depth: number): void {
    const start = bounds[first];
    const end = bounds[last];
    const middle = (first + last) >> 1;
    const crowded = end - start > this.leafSize;
    if (crowded && last - first === 1 && this.hasExtent(start, end)) {
      const finer = this.sortAgain(start, end);
      this.addNode(finer, 0, finer.length - 1, depth);
    } else if (!crowded || last - first === 1) {
      this.pushNode(start, end, depth);
    } else if (bounds[middle] === start) {
      this.addNode(bounds, middle, last, depth);
    } else if (bounds[middle] === end) {
      this.addNode(bounds, first, middle, depth);
    } else {
      const node = this.pushNode(start, end, depth);
      this.addNode(bounds, first, middle, depth + 1);
      this.rights[node] = this.starts.length;
      this.addNode(bounds, middle, last, depth + 1);
    }
  }

  private pushNode(start: number, end: number, depth: number): number {
    this.depth = Math.max(this.depth, depth);
    this.ends.push(end);
    this.rights.push(0);
    return this.starts.push(start) - 1;
  }

  /** Leaves the points' bounding box in `this.box`. */
  private hasExtent(start: number, end: number): boolean {
    const { box, sorted } = this;
    measureBox(sorted, start, end, box, 0);
    return squaredDistance(box, 0, box, sorted.dimension, sorted.dimension) > this.grain ** 2;
  }

  private sortAgain(start: number, end: number): Int32Array {
    const { data, dimension } = this.sorted;
    if (this.spareOrder.length < end - start) {
      this.spareOrder = new Int32Array(2 * (end - start));
      this.spareData = new Float64Array(this.spareOrder.length * dimension);
    }
    this.spareData.set(data.subarray(start * dimension, end * dimension));
    this.spareOrder.set(this.order.subarray(start, end));
    return this.sortIntoCells(this.spareData, this.spareOrder, start, end - start);
  }

  /** A counting sort of `count` points within `this.box` into their places from `start`. Gives each cell's start. */
  private sortIntoCells(source: Float64Array, indices: Int32Array | undefined, start: number, count: number) {
    const { keys, sorted, order } = this;
    const { dimension } = sorted;
    const bits = Math.min(MOST_BITS, Math.max(1, Math.ceil(Math.log2(count / this.leafSize)) + 2));
    keys.fill(0, 0, count);
    for (const cut of planCuts(this.box, dimension, bits)) addToKeys(keys, count, source, dimension, cut);

    // Shifted by one, so that the write heads end up as the cells' bounds.
    const heads = new Int32Array((1 << bits) + 2);
    heads[0] = start;
    countKeys(keys, count, heads);
    accumulate(heads);
    deal(keys, count, heads, order);
    gather(source, sorted, order, start, start + count);
    if (indices) for (let place = start; place < start + count; place++) order[place] = indices[order[place]];
    return heads.subarray(0, -1);
  }
}

// Each loop of the sort is a function of its own: the engine compiles a loop while it runs, and would start over at the next.

function addToKeys(keys: Uint16Array, count: number, data: Float64Array, dimension: number, cut: Cut): void {
  const { axis, low, width, keyOfSlice } = cut;
  const slicesPerUnit = (keyOfSlice.length - 1) / width;
  for (let point = 0; point < count; point++) {
    keys[point] += keyOfSlice[((data[point * dimension + axis] - low) * slicesPerUnit) | 0];
  }
}

function countKeys(keys: Uint16Array, count: number, heads: Int32Array): void {
  for (let point = 0; point < count; point++) heads[keys[point] + 2]++;
}

function accumulate(counts: Int32Array): void {
  for (let at = 1; at < counts.length; at++) counts[at] += counts[at - 1];
}

function deal(keys: Uint16Array, count: number, heads: Int32Array, order: Int32Array): void {
  for (let point = 0; point < count; point++) order[heads[keys[point] + 1]++] = point;
}

/** Reading out of order and writing in order is kinder to the cache than the reverse. */
function gather(
  source: Float64Array,
  { data, dimension }: Points,
  order: Int32Array,
  start: number,
  end: number,
): void {
  for (let place = start; place < end; place++)
    copyRow(source, order[place] * dimension, data, place * dimension, dimension);
}

function fitBoxes(tree: KdTree): void {
  const { points, starts, ends, rights, boxes } = tree;
  for (let node = starts.length - 1; node >= 0; node--) {
    if (rights[node] === 0) measureBox(points, starts[node], ends[node], boxes, node * 2 * points.dimension);
    else encloseChildren(tree, node);
  }
}

function encloseChildren({ points: { dimension }, rights, boxes }: KdTree, node: number): void {
  const at = node * 2 * dimension;
  const left = at + 2 * dimension;
  const right = rights[node] * 2 * dimension;
  for (let axis = 0; axis < dimension; axis++) {
    boxes[at + axis] = Math.min(boxes[left + axis], boxes[right + axis]);
    boxes[at + dimension + axis] = Math.max(boxes[left + dimension + axis], boxes[right + dimension + axis]);
  }
}

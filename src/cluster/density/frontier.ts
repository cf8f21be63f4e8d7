import TinyQueue from "tinyqueue";
import { buildKdTree, leafSizeFor, placesOf } from "../kd-tree.js";
import type { Points } from "../points.js";
import { NeighbourSearch, TreeSearch } from "../tree-search.js";

export interface Ordering {
  /** The points' indices, in the order of the reachability plot. */
  ordering: Int32Array;
  /** Both by point, and Infinity where undefined. */
  reachability: Float64Array;
  coreDistances: Float64Array;
}

const LEAF_SIZE = 24;
const NONE = -1;

/** A visited core point, and the unvisited one that it reaches best. */
interface Lead {
  from: number;
  core: number;
  to: number;
  /** The index of `to` in the input. As in scikit-learn, a tie goes to the point that came first. */
  index: number;
  reach: number;
}

/**
 * The order in which OPTICS visits points. Each visited point waits in a queue under its best lead, and looks again
 * only when that lead has been taken and comes up, as a stale lead is still a floor. Distances are squared, and points
 * are known by their place in the tree.
 */
export class Frontier extends TreeSearch {
  private readonly visited: Uint8Array;
  /** How many points of each node are still to visit. */
  private readonly waiting: Int32Array;
  /** For each point, the least reach of any lead to it. A lead that is no better would be of no use. */
  private readonly claims: Float64Array;
  private readonly limit: number;
  private readonly leads = new TinyQueue<Lead>([], (a, b) => a.reach - b.reach || a.index - b.index);
  private lead: Lead = { from: NONE, core: 0.5, to: NONE, index: NONE, reach: 0.5 };

  constructor(
    points: Points,
    private readonly minPoints: number,
    maxEps: number,
  ) {
    super(buildKdTree(points, leafSizeFor(points, LEAF_SIZE)));
    const { order, starts, ends } = this.tree;
    this.visited = new Uint8Array(order.length);
    this.waiting = ends.map((end, node) => end - starts[node]);
    this.claims = new Float64Array(order.length).fill(Infinity);
    this.limit = maxEps ** 2;
  }

  walk(): Ordering {
    const { order } = this.tree;
    const search = new NeighbourSearch(this.tree, this.minPoints);
    const places = placesOf(this.tree);
    const ordering = new Int32Array(order.length);
    const [reachability, coreDistances] = [new Float64Array(order.length), new Float64Array(order.length)];
    for (let step = 0, firstWaiting = 0; step < order.length; step++) {
      while (this.visited[places[firstWaiting]]) firstWaiting++;
      const lead = this.bestLead();
      const place = lead ? lead.to : places[firstWaiting];
      const core = search.reachOf(place);
      const isCore = core <= this.limit && core < Infinity;
      ordering[step] = order[place];
      reachability[order[place]] = lead ? Math.sqrt(lead.reach) : Infinity;
      coreDistances[order[place]] = isCore ? Math.sqrt(core) : Infinity;
      this.visit(place);
      if (isCore) this.follow({ from: place, core, to: NONE, index: NONE, reach: core });
    }
    return { ordering, reachability, coreDistances };
  }

  private visit(place: number): void {
    this.visited[place] = 1;
    for (let node = this.leaves[place]; node !== 0; node = this.parents[node]) this.waiting[node]--;
  }

  private bestLead(): Lead | undefined {
    const { leads, visited } = this;
    for (let lead = leads.peek(); lead; lead = leads.peek()) {
      if (!visited[lead.to]) return lead;
      leads.pop();
      this.follow(lead);
    }
    return undefined;
  }

  /** Queues a point under its next lead, if it has one. */
  private follow(lead: Lead): void {
    lead.to = NONE;
    lead.reach = this.limit;
    lead.index = this.visited.length;
    this.lead = lead;
    this.best = justAbove(this.limit);
    this.searchFrom(lead.from);
    if (lead.to === NONE) return;
    this.claims[lead.to] = lead.reach;
    this.leads.push(lead);
  }

  protected bound(node: number): number {
    return this.waiting[node] === 0 ? Infinity : this.probe.gapTo(this.tree.boxes, node);
  }

  protected scan(start: number, end: number): void {
    const { lead, visited, claims } = this;
    const { order, points } = this.tree;
    const distances = this.probe.measure(points.data, start, end);
    for (let place = start; place < end; place++) {
      if (distances[place - start] > lead.reach || visited[place]) continue;
      const reach = Math.max(distances[place - start], lead.core);
      if (reach >= claims[place] || (reach === lead.reach && order[place] > lead.index)) continue;
      lead.to = place;
      lead.index = order[place];
      lead.reach = reach;
      this.best = justAbove(reach);
    }
  }
}

/** A node that ties with the best so far must still be searched. */
function justAbove(value: number): number {
  return value * (1 + 8 * Number.EPSILON) + Number.MIN_VALUE;
}

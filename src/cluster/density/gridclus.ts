import { type Clustering, fromLabels, NOISE, renumber } from "../clustering.js";
import { checkPoints, checkWhole, countOf, indicesUpTo, type Points, pick } from "../points.js";
import { sampleIndices, seededRandom } from "../random.js";
import { UnionFind } from "../union-find.js";
import { calinskiHarabasz } from "../validation/internal.js";
import { densitiesOf, faceNeighbours, type Grid, layGrid } from "./grid.js";

export interface GridclusOptions {
  /** Cells along each axis. By default, the grid that gives the clearest clusters with little noise. */
  cells?: number;
  /** Give the one layer of the hierarchy in which the cells of at least this density are active. */
  minDensity?: number;
  seed?: number;
}

export interface Gridclus extends Clustering {
  grid: Grid;
  /** For each cell. Each different value is one layer. */
  densities: Float64Array;
}

const CELL_CHOICES = [2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40];
const JUDGED_POINTS = 5000;
/** Noise makes the clusters that are left look tighter, so a grid loses about this many percent of merit for each of noise. */
const NOISE_AVERSION = 20;
/** Two clusters stay apart if each has this share of the points, and the cell between is this thin beside both peaks. */
const LEAST_SHARE = 0.02;
const VALLEY = 0.3;

/**
 * Activates cells by falling density, and joins those that share a face. Without `minDensity`, each cluster is taken
 * from the layer where it stands best: it takes in its outskirts, but not another cluster across a deep valley.
 */
export function gridclus(points: Points, options: GridclusOptions = {}): Gridclus {
  checkPoints(points);
  const { cells = suggestCells(points, options.seed), minDensity } = options;
  checkWhole("cells", cells, 1, 1e6);
  const grid = layGrid(points, cells);
  const densities = densitiesOf(points, grid);
  const clusterOfCell = joinCells(grid, densities, minDensity);
  const labels = grid.cellOfPoint.map((cell) => clusterOfCell[cell]);
  return { ...fromLabels(points, labels, renumber(labels, densities.length)), grid, densities };
}

function suggestCells(points: Points, seed: number | undefined): number {
  const sample = pick(points, sampleIndices(seededRandom(seed), countOf(points), JUDGED_POINTS));
  let best = { cells: 1, merit: 0 };
  for (const cells of CELL_CHOICES) {
    const { labels } = gridclus(sample, { cells });
    const kept = labels.filter((label) => label !== NOISE).length / labels.length;
    const merit = calinskiHarabasz(sample, labels) * kept ** NOISE_AVERSION;
    if (merit > best.merit) best = { cells, merit };
    if (kept < 0.5) break;
  }
  return best.cells;
}

function joinCells(grid: Grid, densities: Float64Array, minDensity: number | undefined): Int32Array {
  const { weights } = grid.cells;
  const neighbours = faceNeighbours(grid);
  const sets = new UnionFind(weights.length);
  const [masses, peaks] = [weights.slice(), weights.slice()];
  const leastMass = LEAST_SHARE * weights.reduce((sum, weight) => sum + weight);
  const active = new Uint8Array(weights.length);

  for (const cell of indicesUpTo(weights.length).sort((a, b) => densities[b] - densities[a])) {
    if (densities[cell] === 0 || densities[cell] < (minDensity ?? 0)) break;
    active[cell] = 1;
    for (const other of neighbours[cell].filter((next) => active[next]).sort((a, b) => weights[b] - weights[a])) {
      const [a, b] = [sets.find(cell), sets.find(other)];
      const pass = Math.min(weights[cell], weights[other]);
      const standsAlone = (set: number) => masses[set] >= leastMass && pass < VALLEY * peaks[set];
      if (a === b || (minDensity === undefined && standsAlone(a) && standsAlone(b))) continue;
      sets.join(a, b);
      [masses[sets.find(a)], peaks[sets.find(a)]] = [masses[a] + masses[b], Math.max(peaks[a], peaks[b])];
    }
  }
  return Int32Array.from(active, (isActive, cell) => (isActive ? sets.find(cell) : NOISE));
}

import { collapseDuplicates } from "../duplicates.js";
import { countOf, type Points, rowOf } from "../points.js";
import { rangesOf } from "../scaling.js";

/** The side of the box that a cell's points span counts as at least this share of the cell's. */
const LEAST_SIDE = 0.5;

/** The cells of an even grid over the points' bounding box that hold any. */
export interface Grid {
  /** Each cell's whole-number position, weighted by its points. */
  cells: Required<Points>;
  cellOfPoint: Int32Array;
  /** The box's lowest corner, and the size of a cell. */
  origin: Float64Array;
  sides: Float64Array;
}

export function layGrid(points: Points, cellsPerAxis: number): Grid {
  const { data, dimension } = points;
  const [origin, widths] = rangesOf(points);
  const sides = widths.map((width) => (width || 1) / cellsPerAxis);
  const positions = new Float64Array(data.length);
  for (let at = 0; at < data.length; at += dimension) {
    for (let axis = 0; axis < dimension; axis++) {
      positions[at + axis] = Math.min(cellsPerAxis - 1, Math.floor((data[at + axis] - origin[axis]) / sides[axis]));
    }
  }
  const { points: cells, rows } = collapseDuplicates({ ...points, data: positions });
  return { cells, cellOfPoint: rows, origin, sides };
}

/** Each cell's weight over the volume that its points span, in cell volumes; 0 for a lone point. */
export function densitiesOf({ data, dimension }: Points, { cells, cellOfPoint, sides }: Grid): Float64Array {
  const lows = new Float64Array(cells.data.length).fill(Infinity);
  const highs = new Float64Array(cells.data.length).fill(-Infinity);
  for (let point = 0; point < cellOfPoint.length; point++) {
    for (let axis = 0, at = cellOfPoint[point] * dimension; axis < dimension; axis++, at++) {
      lows[at] = Math.min(lows[at], data[point * dimension + axis]);
      highs[at] = Math.max(highs[at], data[point * dimension + axis]);
    }
  }
  return cells.weights.map((weight, cell) => {
    const spanOf = (axis: number) => highs[cell * dimension + axis] - lows[cell * dimension + axis];
    const volume = sides.reduce((product, side, axis) => product * Math.max(LEAST_SIDE, spanOf(axis) / side), 1);
    return weight > 1 ? weight / volume : 0;
  });
}

/** For each cell, those that share a face with it. */
export function faceNeighbours({ cells }: Grid): number[][] {
  const positions = Array.from({ length: countOf(cells) }, (_, cell) => rowOf(cells, cell));
  const cellAt = new Map(positions.map((position, cell) => [position.join(), cell]));
  const neighbours = positions.map((): number[] => []);
  positions.forEach((position, cell) => {
    position.forEach((value, axis) => {
      const next = cellAt.get(position.with(axis, value + 1).join());
      if (next === undefined) return;
      neighbours[cell].push(next);
      neighbours[next].push(cell);
    });
  });
  return neighbours;
}

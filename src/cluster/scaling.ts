import { ClusterError } from "./cluster-error.js";
import { whiteningMatrix } from "./mixture/cholesky.js";
import type { Scaling } from "./parameters.js";
import { checkMemory, checkPoints, countOf, type Points, weightOf } from "./points.js";

export interface Columns {
  means: Float64Array;
  variances: Float64Array;
}

export function describeColumns(points: Points): Columns {
  const { data, dimension } = points;
  const means = new Float64Array(dimension);
  const variances = new Float64Array(dimension);
  for (let axis = 0; axis < dimension; axis++) {
    // Measured from the first point, so that a large offset does not swallow the spread.
    let [total, sum, squares] = [0, 0, 0];
    for (let point = 0, count = countOf(points); point < count; point++) {
      const offset = data[point * dimension + axis] - data[axis];
      const weight = weightOf(points, point);
      total += weight;
      sum += weight * offset;
      squares += weight * offset * offset;
    }
    means[axis] = data[axis] + sum / total;
    variances[axis] = Math.max(0, squares / total - (sum / total) ** 2);
  }
  return { means, variances };
}

/**
 * Puts the columns on one footing; a constant one becomes 0. After `mahalanobis`, Euclidean distance is the
 * Mahalanobis distance of the original points, which brings that distance to every method.
 */
export function scale(points: Points, scaling: Scaling): Points {
  checkPoints(points);
  return scalerFor(points, scaling).apply(points);
}

export interface Scaler {
  apply(points: Points): Points;
  /** Takes scaled points, such as centres, back to the columns' own units. */
  undo(points: Points): Points;
}

/** The scaling of some points, to be applied to them or to others, such as starting centres. */
export function scalerFor(points: Points, scaling: Scaling): Scaler {
  if (scaling === "none") return { apply: (others) => others, undo: (others) => others };
  const { dimension } = points;
  const [origins, units] = scaling === "range" ? rangesOf(points) : spreadsOf(points);
  const byColumn = (others: Points) => ({
    ...others,
    data: others.data.map((value, at) => (value - origins[at % dimension]) / (units[at % dimension] || 1)),
  });
  const backByColumn = (others: Points) => ({
    ...others,
    data: others.data.map((value, at) => origins[at % dimension] + value * (units[at % dimension] || 1)),
  });
  if (scaling !== "mahalanobis") return { apply: byColumn, undo: backByColumn };
  const whitening = whiteningOf(byColumn(points));
  return {
    apply: (others) => whiten(byColumn(others), whitening),
    undo: (others) => backByColumn(unwhiten(others, whitening)),
  };
}

function spreadsOf(points: Points): [Float64Array, Float64Array] {
  const { means, variances } = describeColumns(points);
  return [means, variances.map(Math.sqrt)];
}

/** Each column's least value, and its width. */
export function rangesOf({ data, dimension }: Points): [Float64Array, Float64Array] {
  const lows = data.slice(0, dimension);
  const highs = data.slice(0, dimension);
  for (let at = 0; at < data.length; at += dimension) {
    for (let axis = 0; axis < dimension; axis++) {
      if (data[at + axis] < lows[axis]) lows[axis] = data[at + axis];
      if (data[at + axis] > highs[axis]) highs[axis] = data[at + axis];
    }
  }
  return [lows, highs.map((high, axis) => high - lows[axis])];
}

/** The covariance of points whose mean is zero, row after row. */
function covarianceOf(centred: Points): Float64Array {
  const { data, dimension } = centred;
  checkMemory("the covariance", dimension ** 2);
  const covariance = new Float64Array(dimension ** 2);
  let total = 0;
  for (let point = 0; point < countOf(centred); point++) {
    const weight = weightOf(centred, point);
    total += weight;
    for (let i = 0; i < dimension; i++) {
      const scaled = weight * data[point * dimension + i];
      for (let j = 0; j < dimension; j++) covariance[i * dimension + j] += scaled * data[point * dimension + j];
    }
  }
  return covariance.map((sum) => sum / total);
}

/** Keeps columns that are constant, or copies of each other, from making the covariance singular. */
const RIDGE = 1e-12;

function whiteningOf(centred: Points): Float64Array {
  const { dimension } = centred;
  const covariance = covarianceOf(centred).map((value, at) => (at % (dimension + 1) === 0 ? value + RIDGE : value));
  const whitening = whiteningMatrix(covariance, dimension);
  if (!whitening) throw new ClusterError("the columns depend on each other, so they have no Mahalanobis distance");
  return whitening;
}

function whiten(centred: Points, whitening: Float64Array): Points {
  const { data, dimension } = centred;
  const whitened = data.map((_, at) => {
    const row = at % dimension;
    let sum = 0;
    for (let column = 0; column <= row; column++) sum += whitening[row * dimension + column] * data[at - row + column];
    return sum;
  });
  return { ...centred, data: whitened };
}

/** The whitening matrix is lower triangular, so each coordinate follows from those before it. */
function unwhiten(whitened: Points, whitening: Float64Array): Points {
  const { dimension } = whitened;
  const data = whitened.data.slice();
  for (let at = 0; at < data.length; at++) {
    const row = at % dimension;
    for (let column = 0; column < row; column++)
      data[at] -= whitening[row * dimension + column] * data[at - row + column];
    data[at] /= whitening[row * dimension + row];
  }
  return { ...whitened, data };
}

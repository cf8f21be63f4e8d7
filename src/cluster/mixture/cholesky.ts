/**
 * The inverse of a symmetric matrix's Cholesky factor: lower triangular, row after row. It whitens, so the squared
 * length of its product with a vector is that vector's squared Mahalanobis length. Undefined unless positive definite.
 */
export function whiteningMatrix(matrix: ArrayLike<number>, size: number): Float64Array | undefined {
  const factor = new Float64Array(size * size);
  const inverse = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column <= row; column++) {
      let rest = matrix[row * size + column];
      for (let k = 0; k < column; k++) rest -= factor[row * size + k] * factor[column * size + k];
      if (column === row && !(rest > 0)) return undefined;
      factor[row * size + column] = column === row ? Math.sqrt(rest) : rest / factor[column * size + column];
    }
    for (let column = 0; column <= row; column++) {
      let rest = column === row ? 1 : 0;
      for (let k = column; k < row; k++) rest -= factor[row * size + k] * inverse[k * size + column];
      inverse[row * size + column] = rest / factor[row * size + row];
    }
  }
  return inverse;
}

/** The log of a Gaussian's density at its mean, from its whitening matrix. */
export function logPeakDensity(whitening: Float64Array, size: number): number {
  let sum = -0.5 * size * Math.log(2 * Math.PI);
  for (let axis = 0; axis < size; axis++) sum += Math.log(whitening[axis * size + axis]);
  return sum;
}

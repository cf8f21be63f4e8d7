/** In a phone's own axes. */
export type Vector = readonly [x: number, y: number, z: number];

export const ZERO: Vector = [0, 0, 0];

export const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const size = (a: Vector) => Math.sqrt(dot(a, a));
export const scaled = (a: Vector, factor: number): Vector => [factor * a[0], factor * a[1], factor * a[2]];
export const direction = (a: Vector) => scaled(a, 1 / (size(a) || 1));

export function plus(a: Vector, b: Vector, factor = 1): Vector {
  return [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]];
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** A share of the way from one to the other. */
export function towards(from: Vector, to: Vector, share: number): Vector {
  return plus(scaled(from, 1 - share), to, share);
}

/** The part of a vector that is at right angles to a direction. */
export function across(a: Vector, axis: Vector): Vector {
  return plus(a, axis, -dot(a, axis));
}

export const KMH_PER_MPS = 3.6;
export const RADIANS_PER_DEGREE = Math.PI / 180;
/** In m/s². */
export const GRAVITY = 9.80665;

/** The units in which a user may read and give speeds, each in km/h. */
export const SPEED_UNITS = { "km/h": 1, mph: 1.609344 } as const;
export type SpeedUnit = keyof typeof SPEED_UNITS;

/** The ways to tell how much fuel a car uses: in litres for each 100 km, or in miles for each gallon of so many litres. */
export const FUEL_UNITS = { "L/100 km": undefined, "US mpg": 3.785411784, "UK mpg": 4.54609 } as const;
export type FuelUnit = keyof typeof FUEL_UNITS;

/** What a user reads figures in. Without a `fuelUnit`, it goes with the speed's. */
export interface Units {
  units: SpeedUnit;
  fuelUnit?: FuelUnit;
}

export const fuelUnitOf = ({ units, fuelUnit }: Units): FuelUnit =>
  fuelUnit ?? (units === "mph" ? "US mpg" : "L/100 km");

export function clamp(value: number, low: number, high: number): number {
  return value > high ? high : value < low ? Math.min(low, high) : value;
}

/** Exact, and many times quicker than raising to a power. */
export const POWERS_OF_TEN = Float64Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

export function roundTo(value: number, decimals: number): number {
  const scale = POWERS_OF_TEN[decimals];
  // Adding zero turns -0 into 0, which is all that JSON can hold.
  return Math.round(value * scale) / scale + 0;
}

/** The share of the way that a first-order lag of `timeConstant` seconds moves in `elapsed` seconds. */
export function lagShare(elapsed: number, timeConstant: number): number {
  return elapsed / (elapsed + timeConstant);
}

/** As "55 mph", from km/h. */
export const speedIn = (kmh: number, unit: SpeedUnit) => `${Math.round(kmh / SPEED_UNITS[unit])} ${unit}`;

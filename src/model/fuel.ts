/** For each fuel, the kilograms of CO₂ that a litre gives at the tailpipe. */
export const FUELS = { petrol: { co2: 2.35 }, diesel: { co2: 2.65 }, electric: { co2: 0 } } as const;
export type Fuel = keyof typeof FUELS;

/** Litres an hour for each gram of air a second: petrol burns with 14.7 times its weight of air, and weighs 740 g a litre. */
const LITRES_PER_AIRFLOW = 3600 / 14.7 / 740;

/** How a car's fuel rate, in litres an hour, follows from its speed. */
export interface Consumption {
  /** While standing. */
  idle: number;
  /** While moving, before any work is done. */
  base: number;
  /** For each kW/t of effort. */
  perEffort: number;
}

/** A mid-sized petrol car. */
export const TYPICAL_CONSUMPTION: Consumption = { idle: 0.7, base: 1.4, perEffort: 0.38 };

/** Below this many m/s the engine idles, and its fuel is never cut. */
export const IDLING_SPEED = 1;
const CUT_OFF_SPEED = 4;
/** Fuel is cut fully at this many kW/t of overrun. */
const FULL_OVERRUN = -2;
/** Each kW/t makes every one cost this much more, up to `STRAIN_POWER`. */
const STRAIN = 0.02;
const STRAIN_POWER = 25;

/** The wheels and the engine have to be spun up too. */
export const ROTATING_MASS = 1.1;

/** Vehicle specific power on a level road, in kW/t, from m/s and m/s². */
export function specificPower(speed: number, acceleration: number): number {
  return speed * (ROTATING_MASS * acceleration + 0.132) + 0.000302 * speed * speed * speed;
}

export function effortOf(power: number): number {
  return power > 0 ? power * (1 + STRAIN * Math.min(power, STRAIN_POWER)) : 0;
}

/** The share of the base rate that is burned: none on overrun. */
export function firingOf(speed: number, power: number): number {
  return speed < CUT_OFF_SPEED || power >= 0 ? 1 : Math.max(0, 1 - power / FULL_OVERRUN);
}

/** Litres an hour, from m/s and m/s². */
export function fuelRate({ idle, base, perEffort }: Consumption, speed: number, acceleration: number): number {
  if (speed < IDLING_SPEED) return idle;
  const power = specificPower(speed, acceleration);
  return base * firingOf(speed, power) + perEffort * effortOf(power);
}

/** Litres an hour as logged, directly or as air flow. A diesel draws much the same air whatever it burns. */
export function measuredRate(fuel: Fuel, rate: number | undefined, airflow: number | undefined): number | undefined {
  return rate ?? (airflow === undefined || fuel === "diesel" ? undefined : airflow * LITRES_PER_AIRFLOW);
}

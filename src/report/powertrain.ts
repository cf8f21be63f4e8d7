import { drawRate, fittedRate, isDrivenByBattery, TYPICAL_DRAW } from "../model/electric.js";
import { type Fuel, fuelRate, IDLING_SPEED, specificPower, TYPICAL_CONSUMPTION } from "../model/fuel.js";
import type { Model } from "../model/model.js";
import type { TripSeries } from "../trip/trip.js";
import { total } from "./habits.js";

/** What drove a trip. Each rate is in litres an hour, or for an electric car in kW, from m/s and m/s². */
export interface Powertrain {
  fuel: Fuel;
  /** In each second; NaN where it was not logged. */
  logged: Float64Array;
  standing: number;
  rate(speed: number, acceleration: number): number;
  /** Without what it takes merely to run. */
  workRate(speed: number, acceleration: number): number;
}

/** What the trip itself shows outranks the `expected` fuel, so that any model will do for any car. */
export function powertrainOf(
  series: TripSeries,
  accelerations: Float64Array,
  model: Model,
  expected: Fuel,
): Powertrain {
  const [speeds, rates, powers] = [series.column("speed"), series.column("fuel"), series.column("power")];
  const wheels = speeds.map((speed, at) => specificPower(speed, accelerations[at]));
  const hasBurned = rates.some((rate) => rate > 0);
  if (!hasBurned && (expected === "electric" || isDrivenByBattery(wheels, powers))) {
    const draw = model.draw ?? TYPICAL_DRAW;
    const fitted = model.draw;
    // What the fit expects beyond the physics is spread over the distance.
    const excess =
      fitted && speeds.map((speed, at) => fittedRate(fitted, speed, accelerations[at]) - drawRate(draw, wheels[at]));
    const perSpeed = total(excess ?? []) / (total(speeds) || 1);
    const rate = (speed: number, acceleration: number) =>
      drawRate(draw, specificPower(speed, acceleration)) + perSpeed * speed;
    return {
      fuel: "electric",
      // What a standing car's battery takes comes from a charger.
      logged: powers.map((power, at) => (speeds[at] < IDLING_SPEED ? Math.max(0, power) : power)),
      standing: draw.base,
      rate,
      workRate: (speed, acceleration) => rate(speed, acceleration) - draw.base,
    };
  }
  const consumption = model.consumption ?? TYPICAL_CONSUMPTION;
  const workOnly = { ...consumption, idle: 0, base: 0 };
  return {
    fuel: expected === "electric" ? "petrol" : expected,
    logged: rates,
    standing: consumption.idle,
    rate: (speed, acceleration) => fuelRate(consumption, speed, acceleration),
    workRate: (speed, acceleration) => fuelRate(workOnly, speed, acceleration),
  };
}

import { compare, fitLine, type LineFit, startAgreement } from "../drive/agreement.js";
import { type Car, lateralDemand, lateralFromSteering, TYPICAL_CAR } from "../drive/car.js";
import { clamp, roundTo } from "../drive/units.js";
import type { LearningSeries } from "./table.js";
import { ROW_SECONDS, SLOT } from "./table.js";

/** Above this many m/s² tyres saturate, and the single-track model no longer holds. */
const LINEAR_RANGE = 4;
const SLOWEST_SPEED = 15;
/** In (m/s²)²·s: a few ordinary bends. */
const ENOUGH_EVIDENCE = 10;
const LEAST_CORRELATION = 0.8;
/** A fit outside these steering ratios is a sensor in another unit, not a car. */
const QUICKEST_RATIO = 9;
const SLOWEST_RATIO = 26;
const UNDERSTEERS = Array.from({ length: 25 }, (_, step) => step * 0.00025);
/** Bends at one speed say little of understeer, so leaving the typical value by 0.001 must win this much correlation. */
const UNDERSTEER_PRICE = 0.002;
/** The floor is taken to be this quantile of the pedal's positions, or this many percent if it was never neared. */
const FLOOR_QUANTILE = 0.999;
const LEAST_PEDAL_TRAVEL = 60;

/** Fits the car to a series that was made with `TYPICAL_CAR`. What the drives do not show stays typical. */
export function fitCar(series: LearningSeries): Car {
  return { ...TYPICAL_CAR, ...fitSteering(series), pedalTravel: fitPedalTravel(series) };
}

/** Makes a series from `TYPICAL_CAR` what it would have been with `car`, which saves reading the drives twice. */
export function applyCar(series: LearningSeries, car: Car): void {
  const [throttle, lateral, rise] = ["throttle", "lateral", "rise"].map((name) => series.column(name));
  for (let row = 0; row < series.length; row++) {
    throttle[row] = (throttle[row] * TYPICAL_CAR.pedalTravel) / car.pedalTravel;
    if (!series.at(row, SLOT.isSteered)) continue;
    const speed = series.at(row, SLOT.speed);
    lateral[row] = Math.abs(lateralFromSteering(car, speed, series.at(row, SLOT.signedSteering)));
    if (rise[row] > 0) rise[row] *= Math.abs(lateralDemand(car, speed, 1) / lateralDemand(TYPICAL_CAR, speed, 1));
  }
}

function fitSteering(series: LearningSeries): Partial<Car> {
  // Each log has to agree with itself first, which leaves out a loose phone.
  const logs = series
    .logs()
    .map(([start, end]) => bendRows(series, start, end))
    .map((rows) => ({ rows, ...lineThrough(series, rows, TYPICAL_CAR) }))
    .filter(({ correlation, gain }) => correlation >= LEAST_CORRELATION && isRealGain(gain));
  const vote = logs.reduce((sum, { gain, evidence }) => sum + Math.sign(gain) * evidence, 0);
  const steeringSign = vote < 0 ? -1 : 1;
  const rows = logs.flatMap((log) => (Math.sign(log.gain) === steeringSign ? log.rows : []));

  const fits = UNDERSTEERS.map((understeer) => {
    const line = lineThrough(series, rows, { ...TYPICAL_CAR, steeringSign, understeer });
    const price = (UNDERSTEER_PRICE * Math.abs(understeer - TYPICAL_CAR.understeer)) / 0.001;
    return { ...line, understeer, merit: line.correlation - price };
  });
  const best = fits.reduce((leader, fit) => (fit.merit > leader.merit ? fit : leader));
  if (best.evidence < ENOUGH_EVIDENCE || !isRealGain(best.gain)) return {};
  const steeringRatio = roundTo(TYPICAL_CAR.steeringRatio / best.gain, 2);
  return { steeringRatio, steeringSign, understeer: roundTo(best.understeer, 5) };
}

function isRealGain(gain: number): boolean {
  const ratio = TYPICAL_CAR.steeringRatio / Math.abs(gain);
  return ratio >= QUICKEST_RATIO && ratio <= SLOWEST_RATIO;
}

function bendRows(series: LearningSeries, start: number, end: number): number[] {
  const rows: number[] = [];
  for (let row = start; row < end; row++) {
    const linear =
      Math.abs(series.at(row, SLOT.measuredLateral)) < LINEAR_RANGE &&
      series.at(row, SLOT.lateral) < 1.5 * LINEAR_RANGE;
    if (linear && series.at(row, SLOT.speed) >= SLOWEST_SPEED && !Number.isNaN(series.at(row, SLOT.signedSteering))) {
      rows.push(row);
    }
  }
  return rows;
}

function lineThrough(series: LearningSeries, rows: number[], car: Car): LineFit {
  const sums = startAgreement();
  for (const row of rows) {
    const demand = lateralDemand(car, series.at(row, SLOT.speed), series.at(row, SLOT.signedSteering));
    compare(sums, demand, series.at(row, SLOT.measuredLateral), ROW_SECONDS);
  }
  return fitLine(sums);
}

function fitPedalTravel(series: LearningSeries): number {
  const rowsAtPercent = new Array<number>(101).fill(0);
  let rows = 0;
  for (let row = 0; row < series.length; row++) {
    const pressed = (series.at(row, SLOT.throttle) * TYPICAL_CAR.pedalTravel) / 100;
    if (Number.isNaN(pressed)) continue;
    rowsAtPercent[clamp(Math.round(pressed), 0, 100)]++;
    rows++;
  }
  if (rows === 0) return TYPICAL_CAR.pedalTravel;
  let travel = 0;
  for (let below = rowsAtPercent[0]; below < FLOOR_QUANTILE * rows; below += rowsAtPercent[travel]) travel++;
  return Math.max(travel, LEAST_PEDAL_TRAVEL);
}

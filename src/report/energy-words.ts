// How fuel and charge are told.

import type { Units } from "../drive/units.js";
import { FUEL_UNITS, fuelUnitOf, SPEED_UNITS } from "../drive/units.js";
import { amountOf, type Energy, electricKmOf, isElectric, type Used } from "../trip/energy.js";

export const describeAmount = (used: Used) => `${amountOf(used).toFixed(2)} ${isElectric(used) ? "kWh" : "L"}`;

const figure = (value = Number.NaN) => (Number.isFinite(value) ? value.toFixed(1) : "-");

/** Litres and kWh each have a name for the amount, and a unit of use in which an amount over a distance is told. */
function kindsIn(units: Units) {
  const gallon = FUEL_UNITS[fuelUnitOf(units)];
  const use = (amount = Number.NaN, km = 0, size = 1) =>
    gallon ? km / SPEED_UNITS.mph / (amount / size) : (100 * amount) / km;
  return [
    {
      key: "litres",
      title: "Litres",
      unit: fuelUnitOf(units),
      useOf: (energy: Energy) => use(energy.litres, energy.km - electricKmOf(energy), gallon || 1),
    },
    {
      key: "kWh",
      title: "kWh",
      unit: gallon ? "mi/kWh" : "kWh/100 km",
      useOf: (energy: Energy) => use(energy.kWh, electricKmOf(energy)),
    },
  ] as const;
}

/** Of one trip, as "6.1 L/100 km". */
export function describeUse(energy: Energy, units: Units): string {
  const { unit, useOf } = kindsIn(units)[Number(isElectric(energy))];
  return `${figure(useOf(energy))} ${unit}`;
}

/** A table's columns for litres and for kWh, each only if one of its `rows` has any. */
export function energyColumns(rows: readonly Energy[], units: Units, hasAmounts: boolean) {
  const kinds = kindsIn(units).filter(({ key }) => rows.some((row) => row[key] !== undefined));
  return {
    titles: kinds.flatMap(({ title, unit }) => (hasAmounts ? [title, unit] : [unit])),
    cellsOf: (row: Energy) =>
      kinds.flatMap(({ key, useOf }) => [...(hasAmounts ? [figure(row[key])] : []), figure(useOf(row))]),
  };
}

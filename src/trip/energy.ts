import { roundTo } from "../drive/units.js";

/** Fuel, or an electric car's charge. One trip has only one of them, and they are never added up. */
export interface Used {
  litres?: number;
  kWh?: number;
}

/** Of one trip or of many. `electricKm` is the part of the distance that the kWh drove, where it is not all or none. */
export interface Energy extends Used {
  km: number;
  electricKm?: number;
}

export const isElectric = ({ kWh }: Used) => kWh !== undefined;
export const amountOf = ({ litres, kWh }: Used) => kWh ?? litres ?? 0;
export const electricKmOf = (energy: Energy) => energy.electricKm ?? (isElectric(energy) ? energy.km : 0);

export function energyOf(trips: readonly Energy[]): Energy {
  const sum = (figure: (trip: Energy) => number | undefined) =>
    roundTo(
      trips.reduce((total, trip) => total + (figure(trip) ?? 0), 0),
      3,
    );
  const hasCharge = trips.some(isElectric);
  const hasFuel = !hasCharge || trips.some(({ litres }) => litres !== undefined);
  return {
    km: sum(({ km }) => km),
    ...(hasFuel && { litres: sum(({ litres }) => litres) }),
    ...(hasCharge && { kWh: sum(({ kWh }) => kWh) }),
    ...(hasFuel && hasCharge && { electricKm: sum(electricKmOf) }),
  };
}

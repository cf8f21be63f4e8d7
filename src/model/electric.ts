/** What an electric car draws from its battery, in kW: so much all the time, for each m/s, and for each kW/t of speeding up. */
export interface Draw {
  base: number;
  perSpeed: number;
  perGain: number;
}

/** A mid-sized car of 1.8 t, in mild weather. */
export const TYPICAL_DRAW = { base: 1, perGain: 2 };

/** The kW for each kW/t at the wheels while they pull, and won back while they slow, as shares of `perGain`. */
const [PULLING, SLOWING] = [0.9, 0.7];
/** Beyond this many kW/t of slowing, the brakes take over from the motor. */
const STRONGEST_REGENERATION = 25;
/** A hybrid's battery gives well under this many kW for each kW/t at the wheels, and a small electric car's well over it. */
const LEAST_PER_PULLING = 0.8;
/** In kW/t times seconds: about that of pulling away to town speed. */
const LEAST_WORK = 50;

/** In kW, from kW/t. It has the air's drag and the motor's losses, and so shows where in a trip the energy goes. */
export function drawRate({ base, perGain }: Omit<Draw, "perSpeed">, power: number): number {
  return base + perGain * (power > 0 ? PULLING * power : SLOWING * Math.max(power, -STRONGEST_REGENERATION));
}

/** In kW, from m/s and m/s². Only its sum over a trip means anything, but that is nearer the truth than `drawRate`'s. */
export function fittedRate({ base, perSpeed, perGain }: Draw, speed: number, acceleration: number): number {
  return base + speed * (perSpeed + perGain * acceleration);
}

/** Whether the battery did the wheels' work. Each moment has the kW/t at the wheels, and the battery's kW or NaN. */
export function isDrivenByBattery(wheels: ArrayLike<number>, battery: ArrayLike<number>): boolean {
  let [work, given] = [0, 0];
  for (let at = 0; at < wheels.length; at++) {
    if (!(wheels[at] > 0) || Number.isNaN(battery[at])) continue;
    work += wheels[at];
    given += battery[at];
  }
  return work >= LEAST_WORK && given >= LEAST_PER_PULLING * work;
}

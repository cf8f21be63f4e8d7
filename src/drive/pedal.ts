import type { Car } from "./car.js";
import { CHANNELS } from "./channels.js";
import { readInRange, type Sensor, startSensor } from "./sensor.js";

// All in logged percent.
/** No pedal rests higher, so a trip that starts under load does not mistake that for rest. */
const HIGHEST_REST = 20;
/** Apps log an unsupported pedal as a constant, so it counts as missing until it has moved this far. */
const SIGN_OF_LIFE = 2;
/** A new lowest reading becomes the rest once it has stood this many seconds: a lost reply reads 0. */
const SETTLING_SECONDS = 1.5;

export interface Pedal {
  sensor: Sensor;
  rest: number;
  first: number | undefined;
  alive: boolean;
  /** The highest reading since the pedal went below its known rest, and for how long it has been there. */
  dip: number;
  dipSeconds: number;
}

export function startPedal(): Pedal {
  return { sensor: startSensor(), rest: HIGHEST_REST, first: undefined, alive: false, dip: 0, dipSeconds: 0 };
}

/** The driver's demand: 0 at rest, and 100 at the end of the car's pedal travel. */
export function readPedal(pedal: Pedal, time: number, reading: number | undefined, car: Car): number | undefined {
  const position = readInRange(pedal.sensor, time, reading, CHANNELS.throttle.range);
  if (position === undefined) return undefined;
  if (reading !== undefined && pedal.sensor.heardAt === time) findRest(pedal, position, pedal.sensor.elapsed);
  pedal.first ??= position;
  pedal.alive ||= position > HIGHEST_REST || Math.abs(position - pedal.first) >= SIGN_OF_LIFE;
  return pedal.alive ? (100 * Math.max(0, position - pedal.rest)) / car.pedalTravel : undefined;
}

function findRest(pedal: Pedal, position: number, elapsed: number): void {
  if (position < pedal.rest) {
    pedal.dip = pedal.dipSeconds === 0 ? position : Math.max(pedal.dip, position);
    pedal.dipSeconds += elapsed;
    if (pedal.dipSeconds < SETTLING_SECONDS) return;
    pedal.rest = pedal.dip;
  }
  pedal.dipSeconds = 0;
}

import type { SensorChannel } from "../../../drive/channels.js";

/** A mode 01 parameter of SAE J1979. */
export interface Pid {
  id: number;
  channel: SensorChannel;
  bytes: number;
  /** The channel's units for one count. */
  scale: number;
}

export const SPEED: Pid = { id: 0x0d, channel: "speed", bytes: 1, scale: 1 };

/** What is asked for beside the speed. For each channel, the first that the car supports. */
export const EXTRAS: readonly Pid[] = [
  { id: 0x49, channel: "throttle", bytes: 1, scale: 100 / 255 },
  { id: 0x4a, channel: "throttle", bytes: 1, scale: 100 / 255 },
  { id: 0x11, channel: "throttle", bytes: 1, scale: 100 / 255 },
  { id: 0x0c, channel: "rpm", bytes: 2, scale: 1 / 4 },
  { id: 0x5e, channel: "fuel", bytes: 2, scale: 1 / 20 },
  { id: 0x10, channel: "airflow", bytes: 2, scale: 1 / 100 },
];

/** Each of these PIDs lists, in four bytes, which of the next 32 the car supports. */
export const SUPPORT_LISTS = [0x00, 0x20, 0x40];

export const FUEL_TYPE = 0x51;
export const ELECTRIC = 8;

export function lengthOf(id: number): number | undefined {
  if (id === FUEL_TYPE) return 1;
  return SUPPORT_LISTS.includes(id) ? 4 : [SPEED, ...EXTRAS].find((pid) => pid.id === id)?.bytes;
}

/** The only request that is ever put to a car: mode 01, which reads present values. */
export function requestFor(ids: readonly number[]): string {
  return [0x01, ...ids].map((byte) => byte.toString(16).padStart(2, "0").toUpperCase()).join("");
}

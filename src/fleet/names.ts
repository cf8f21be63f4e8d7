// Where everything lies in NATS. Stored streams depend on these names, and on the number of partitions.
import { InputError } from "../drive/input-error.js";

export const PARTITIONS = Array.from({ length: 16 }, (_, partition) => partition);

export const samplesStream = (partition: number) => `MODEWATCH_SAMPLES_${partition}`;
export const samplesSubject = (vehicle: string, partition = partitionOf(vehicle)) =>
  `modewatch.samples.${partition}.${vehicle}`;

export const EVENTS_STREAM = "MODEWATCH_EVENTS";
export type EventKind = "alerts" | "ended" | "ratings" | "rejected";
export const eventSubject = (kind: EventKind | "*", vehicle: string) => `modewatch.events.${kind}.${vehicle}`;

/** These are broadcast, and not stored. */
export const BROADCASTS = {
  workers: "modewatch.workers",
  sightings: "modewatch.sightings",
  deleted: "modewatch.deleted",
};

export const BUCKETS = { models: "modewatch-models", states: "modewatch-states", leases: "modewatch-leases" };
export const vehicleKey = (vehicle: string) => `vehicle.${vehicle}`;
export const partitionKey = (partition: number) => `partition.${partition}`;

/** The vehicle in a subject or a key. */
export const vehicleIn = (name: string) => name.slice(name.lastIndexOf(".") + 1);

/** An id is one token of a subject, and safe as a file's name. */
export const ID = /^\w[\w-]{0,63}$/;

export function checkVehicle(vehicle: string): string {
  if (ID.test(vehicle)) return vehicle;
  throw new InputError("a fleet vehicle's id is 1 to 64 letters, digits, _ or -, and does not begin with -");
}

/** By the FNV-1a hash, whose upper bits are the well-mixed ones. */
export function partitionOf(vehicle: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < vehicle.length; at++) hash = Math.imul(hash ^ vehicle.charCodeAt(at), 0x01000193);
  return (hash >>> 16) % PARTITIONS.length;
}

// Where everything lies in NATS. Stored streams depend on these names.
import { createHash } from "node:crypto";
import { InputError } from "../drive/input-error.js";

export const USUAL_PARTITIONS = 16;

export const samplesStream = (partition: number) => `MODEWATCH_SAMPLES_${partition}`;

/** A fleet of another size has other subjects, so that a vehicle with the wrong number is refused, and keeps its rows. */
export function partitionSubject(partition: number, partitions: number, vehicle = "*"): string {
  return `modewatch.samples.${partition}${partitions === USUAL_PARTITIONS ? "" : `of${partitions}`}.${vehicle}`;
}

export const samplesSubject = (vehicle: string, partitions = USUAL_PARTITIONS) =>
  partitionSubject(partitionOf(vehicle, partitions), partitions, vehicle);

export const EVENTS_STREAM = "MODEWATCH_EVENTS";
export type EventKind = "alerts" | "withdrawn" | "ended" | "ratings" | "notes" | "rejected";
export const eventSubject = (kind: EventKind | "*", vehicle: string) => `modewatch.events.${kind}.${vehicle}`;
export const kindIn = (subject: string) => subject.split(".")[2] as EventKind;

/** These are broadcast, and not stored. */
export const BROADCASTS = {
  workers: "modewatch.workers",
  sightings: "modewatch.sightings",
  deleted: "modewatch.deleted",
};

/** `models` also holds what else a vehicle may ask for: the fleet's shape, and when it was deleted. */
export const BUCKETS = {
  models: "modewatch-models",
  pastModels: "modewatch-past-models",
  tokens: "modewatch-tokens",
  states: "modewatch-states",
  leases: "modewatch-leases",
};
export const bucketStream = (bucket: string) => `KV_${bucket}`;
export const keySubject = (bucket: string, key: string) => `$KV.${bucket}.${key}`;

export const FLEET_KEY = "fleet";
export const SHAPE_KEY = "shape";
export const vehicleKey = (vehicle: string) => `vehicle.${vehicle}`;
export const partitionKey = (partition: number) => `partition.${partition}`;
/** It outlasts the vehicle, and so does not spell out its id. */
export const deletedKey = (vehicle: string) => `deleted.${digestOf(vehicle)}`;

export const digestOf = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 32);

/** The vehicle in a subject or a key. */
export const vehicleIn = (name: string) => name.slice(name.lastIndexOf(".") + 1);

/** An id is one token of a subject, and safe as a file's name. */
export const ID = /^\w[\w-]{0,63}$/;

export function checkVehicle(vehicle: string): string {
  if (ID.test(vehicle)) return vehicle;
  throw new InputError("a fleet vehicle's id is 1 to 64 letters, digits, _ or -, and does not begin with -");
}

/** By the FNV-1a hash, whose upper bits are the well-mixed ones. */
export function partitionOf(vehicle: string, partitions = USUAL_PARTITIONS): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < vehicle.length; at++) hash = Math.imul(hash ^ vehicle.charCodeAt(at), 0x01000193);
  return (hash >>> 16) % partitions;
}

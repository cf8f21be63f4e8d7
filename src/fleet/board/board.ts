import { silenceLimit } from "../../drive/clock.js";
import { folded } from "../../logbook/overview.js";
import type { Sighting } from "../events.js";

/** In the order in which they need a look. */
const STATUSES = ["unsafe", "silent", "no-data", "caution", "catching up", "safe", "parked"] as const;
export type VehicleStatus = (typeof STATUSES)[number];

export interface BoardView {
  counts: Record<VehicleStatus, number>;
  matches: number;
  vehicles: (Omit<Sighting, "status"> & { status: VehicleStatus })[];
  /** Without a worker, every vehicle looks silent. */
  hasWorker: boolean;
}

const SILENT_MILLISECONDS = 10_000;

/** For how many milliseconds a vehicle that is not parked has been quiet, once that is longer than is usual for it. */
export function silenceOf({ status, heardAt, interval = 0 }: Sighting, now: number): number {
  const isSilent = status !== "parked" && now - heardAt > Math.max(SILENT_MILLISECONDS, 1000 * silenceLimit(interval));
  return isSilent ? now - heardAt : 0;
}

/** The fleet as it is now. */
export class Board {
  readonly sightings = new Map<string, Sighting>();
  private workerHeardAt = Date.now();

  see(sighting: Sighting): void {
    if (sighting.heardAt >= (this.sightings.get(sighting.vehicle)?.heardAt ?? 0))
      this.sightings.set(sighting.vehicle, sighting);
  }

  hearWorker(now: number): void {
    this.workerHeardAt = now;
  }

  hasWorker(now: number): boolean {
    return now - this.workerHeardAt < SILENT_MILLISECONDS / 2;
  }

  /** One vehicle or any, if it was last heard by a time. */
  forget(heardBy: number, only?: string): void {
    for (const { vehicle, heardAt } of this.sightings.values())
      if (heardAt <= heardBy && (only ?? vehicle) === vehicle) this.sightings.delete(vehicle);
  }

  view(search: string, most: number, now: number): BoardView {
    const sought = folded(search);
    const byStatus = new Map(STATUSES.map((status) => [status, { count: 0, shown: [] as BoardView["vehicles"] }]));
    let matches = 0;
    for (const sighting of this.sightings.values()) {
      const status = silenceOf(sighting, now) > 0 ? "silent" : sighting.status;
      const group = byStatus.get(status);
      if (!group) continue;
      group.count++;
      if (!folded(sighting.vehicle).includes(sought) && !folded(sighting.driver).includes(sought)) continue;
      matches++;
      if (group.shown.length < most) group.shown.push({ ...sighting, status });
    }
    return {
      counts: Object.fromEntries([...byStatus].map(([status, { count }]) => [status, count])) as BoardView["counts"],
      matches,
      vehicles: [...byStatus.values()].flatMap(({ shown }) => shown).slice(0, most),
      hasWorker: this.hasWorker(now),
    };
  }
}

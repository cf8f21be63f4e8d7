import type { SpeedUnit } from "../../drive/units.js";
import type { Standing } from "../../report/ranking.js";
import { rankDrivers } from "../../report/ranking.js";
import type { TripTotals } from "../../trip/summary.js";
import { alertId, type FleetAlert, type RatedRecording, type Sighting } from "../events.js";

/** In the order in which they need a look. */
const STATUSES = ["unsafe", "silent", "no-data", "caution", "catching up", "safe", "parked"] as const;
export type VehicleStatus = (typeof STATUSES)[number];

/** All that the page shows. Its size does not grow with the fleet's. */
export interface Overview {
  units: SpeedUnit;
  counts: Record<VehicleStatus, number>;
  matches: number;
  vehicles: (Omit<Sighting, "status"> & { status: VehicleStatus })[];
  alerts: (FleetAlert & { heardAt: number })[];
  standings: (Standing & { place: number })[];
  /** Without a worker, every vehicle looks silent. */
  hasWorker: boolean;
}

const SILENT_MILLISECONDS = 10_000;
const MOST_ROWS = 50;
/** A vehicle is ranked by its latest trips. */
const RANKED_TRIPS = 30;
const RANKING_MILLISECONDS = 3000;

/** The fleet as it is now. */
export class Board {
  private readonly sightings = new Map<string, Sighting>();
  private readonly feed = new Map<string, Overview["alerts"][number]>();
  private readonly ratings = new Map<string, Map<string, TripTotals[]>>();
  private ranking: Standing[] | undefined;
  private workerHeardAt = Date.now();
  private rankedAt = -Infinity;
  private isRankingStale = false;

  constructor(private readonly units: SpeedUnit) {}

  see(sighting: Sighting): void {
    if (sighting.heardAt >= (this.sightings.get(sighting.vehicle)?.heardAt ?? 0))
      this.sightings.set(sighting.vehicle, sighting);
  }

  hearWorker(now: number): void {
    this.workerHeardAt = now;
  }

  hear(alert: FleetAlert, heardAt: number): void {
    const id = alertId(alert);
    this.feed.set(id, { ...alert, heardAt: this.feed.get(id)?.heardAt ?? heardAt });
    keepLatest(this.feed, MOST_ROWS);
  }

  rate(vehicle: string, { trip, legs }: RatedRecording): void {
    const trips = this.ratings.get(vehicle) ?? new Map<string, TripTotals[]>();
    const ranked = legs.map((totals) => ({ ...totals, driver: vehicle }));
    trips.set(trip, ranked);
    keepLatest(trips, RANKED_TRIPS);
    this.ratings.set(vehicle, trips);
    this.isRankingStale = true;
  }

  forget(vehicle: string): void {
    this.sightings.delete(vehicle);
    this.ratings.delete(vehicle);
    for (const [id, alert] of this.feed) if (alert.vehicle === vehicle) this.feed.delete(id);
    this.isRankingStale = true;
    this.rankedAt = -Infinity;
  }

  overview(search: string, now: number): Overview {
    const isSought = (name = "") => name.toLowerCase().includes(search.toLowerCase());
    const byStatus = new Map(STATUSES.map((status) => [status, { count: 0, shown: [] as Overview["vehicles"] }]));
    let matches = 0;
    for (const sighting of this.sightings.values()) {
      const isSilent = sighting.status !== "parked" && now - sighting.heardAt > SILENT_MILLISECONDS;
      const status = isSilent ? "silent" : sighting.status;
      const group = byStatus.get(status);
      if (!group) continue;
      group.count++;
      if (!isSought(sighting.vehicle) && !isSought(sighting.driver)) continue;
      matches++;
      if (group.shown.length < MOST_ROWS) group.shown.push({ ...sighting, status });
    }
    const placed = (this.rank(now) ?? [])
      .map((standing, at) => ({ ...standing, place: at + 1 }))
      .filter(({ driver }) => isSought(driver));
    return {
      units: this.units,
      counts: Object.fromEntries([...byStatus].map(([status, { count }]) => [status, count])) as Overview["counts"],
      matches,
      vehicles: [...byStatus.values()].flatMap(({ shown }) => shown).slice(0, 2 * MOST_ROWS),
      alerts: [...this.feed.values()].filter(({ vehicle }) => isSought(vehicle)).reverse(),
      standings: placed.filter((_, at) => at < MOST_ROWS / 2 || at >= placed.length - MOST_ROWS / 2),
      hasWorker: now - this.workerHeardAt < SILENT_MILLISECONDS / 2,
    };
  }

  rank(now: number): Standing[] | undefined {
    if (this.isRankingStale && now - this.rankedAt > RANKING_MILLISECONDS) {
      this.ranking = rankDrivers([...this.ratings.values()].flatMap((trips) => [...trips.values()].flat()));
      this.rankedAt = now;
      this.isRankingStale = false;
    }
    return this.ranking;
  }
}

function keepLatest(map: Map<string, unknown>, count: number): void {
  for (const key of map.keys()) {
    if (map.size <= count) return;
    map.delete(key);
  }
}

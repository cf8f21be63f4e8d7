import { group } from "d3-array";
import { NOISE } from "../cluster/clustering.js";
import { dbscan } from "../cluster/density/dbscan.js";
import { pointOnEarth } from "../drive/track.js";
import { alertKey } from "../trip/identity.js";
import type { Place } from "../trip/logbook.js";
import type { Entry } from "./store.js";

/** Alerts within this many metres of each other are at one place, such as a bend or the way up to a junction. */
const REACH = 50;
const MOST_PLACES = 20;

/** The entries are newest first. */
export function placesIn(entries: readonly Pick<Entry, "id" | "places">[]): Place[] {
  const alerts = entries.flatMap(({ id, places }) => places.map((place) => ({ ...place, trip: id })));
  if (alerts.length < 2) return [];
  const points = { data: Float64Array.from(alerts.flatMap(pointOnEarth)), dimension: 3 };
  const { labels } = dbscan(points, { eps: REACH, minPoints: 2 });
  const clusters = group(alerts, (_, at) => labels[at]);
  clusters.delete(NOISE);
  return [...clusters.values()]
    .map((members): Place => {
      const [[commonest]] = [...group(members, ({ kind }) => kind).values()].sort((a, b) => b.length - a.length);
      return {
        latitude: commonest.latitude,
        longitude: commonest.longitude,
        kind: commonest.kind,
        trips: new Set(members.map(({ trip }) => trip)).size,
        alerts: members.length,
        unsafe: members.filter(({ level }) => level === "unsafe").length,
        latest: { trip: commonest.trip, alert: alertKey(commonest) },
      };
    })
    .filter(({ trips }) => trips > 1)
    .sort((a, b) => b.trips - a.trips || b.unsafe - a.unsafe)
    .slice(0, MOST_PLACES);
}

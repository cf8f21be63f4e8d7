import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Alert } from "../../../classify/assessment.js";
import { SEVERITY, VERDICTS } from "../../../drive/limits.js";
import { metresBetween } from "../../../drive/track.js";
import { alertKey } from "../../../trip/identity.js";
import type { LoggedAlert } from "../../../trip/logbook.js";
import type { Timeline } from "../../../trip/timeline.js";
import type { LogbookClient } from "../../client.js";
import { FITTING, useLayer, useMap } from "./map.js";

export interface Fix {
  time: number;
  latitude: number;
  longitude: number;
  /** The gravest on the way from the fix before. */
  level: string;
}

export function routeOf(traces: Timeline): Fix[] {
  const [times, levels] = [traces.column("time"), traces.column("level")];
  const [latitudes, longitudes] = [traces.column("latitude"), traces.column("longitude")];
  const route: Fix[] = [];
  let gravest = -1;
  for (let row = 0; row < traces.length; row++) {
    if (levels[row] > gravest) gravest = levels[row];
    if (Number.isNaN(latitudes[row])) continue;
    route.push({
      time: times[row],
      latitude: latitudes[row],
      longitude: longitudes[row],
      level: VERDICTS[gravest] ?? "no-data",
    });
    gravest = -1;
  }
  return route;
}

export const fixAt = (route: readonly Fix[], moment: number) =>
  route.findLast(({ time }) => time <= moment) ?? route[0];

/** Nothing is known of the way between fixes that are further apart than this many seconds. */
const LONGEST_STEP = 20;
const spotOf = ({ latitude, longitude }: Pick<Fix, "latitude" | "longitude">): [number, number] => [
  latitude,
  longitude,
];

/** For each level, the stretches that had it. */
function stretchesOf(route: readonly Fix[]): Map<string, [number, number][][]> {
  const stretches = new Map(["no-data", ...VERDICTS].map((level) => [level, [] as [number, number][][]]));
  let before = "";
  for (let at = 1; at < route.length; at++) {
    const level = route[at].time - route[at - 1].time > LONGEST_STEP ? "no-data" : route[at].level;
    if (level !== before) stretches.get(level)?.push([spotOf(route[at - 1])]);
    stretches.get(level)?.at(-1)?.push(spotOf(route[at]));
    before = level;
  }
  return stretches;
}

interface Props<Own> {
  client: LogbookClient;
  route: readonly Fix[];
  alerts: readonly Own[];
  marked: string | undefined;
  moment: number;
  onPick(moment: number): void;
  onPickAlert(alert: Own): void;
}

/** The route by level, with its alerts, and the moment that the traces show. */
export function RouteMap<Own extends Alert & Partial<LoggedAlert>>(props: Props<Own>) {
  const { route, alerts, marked, moment } = props;
  const latest = useRef(props);
  latest.current = props;
  const { drawing, element } = useMap("The route", props.client);
  const here = useMemo(() => fixAt(route, moment), [route, moment]);

  useEffect(() => {
    drawing?.map.fitBounds(route.map(spotOf), FITTING).on("click", ({ latlng: { lat, lng } }) => {
      const { route } = latest.current;
      const distances = route.map((fix) => metresBetween(fix, { latitude: lat, longitude: lng }));
      const nearest = distances.reduce((best, metres, at) => (metres < distances[best] ? at : best), 0);
      latest.current.onPick(route[nearest].time);
    });
  }, [drawing]);
  useLayer(drawing, [route], ({ leaflet }) =>
    [...stretchesOf(route)].map(([level, lines]) =>
      leaflet.polyline(lines, { className: `route ${level}`, interactive: false }),
    ),
  );
  useLayer(drawing, [route, alerts, marked], ({ leaflet }) =>
    // The graver ones lie on top.
    alerts
      .toSorted((a, b) => SEVERITY[a.level] - SEVERITY[b.level])
      .flatMap((alert) => {
        const { excused, level } = alert;
        const fix = fixAt(route, alert.raisedAt);
        const { latitude = fix.latitude, longitude = fix.longitude } = alert;
        if (alert.latitude === undefined && Math.abs(alert.raisedAt - fix.time) > LONGEST_STEP) return [];
        const options = {
          radius: alertKey(alert) === marked ? 13 : 8,
          className: `spot ${excused ? "no-data" : level}`,
        };
        return leaflet
          .circleMarker([latitude, longitude], { ...options, bubblingMouseEvents: false })
          .on("click", () => latest.current.onPickAlert(alert));
      }),
  );
  useLayer(drawing, [here, route, alerts, marked], ({ leaflet, map }) => {
    map.panInside(spotOf(here), FITTING);
    return [leaflet.circleMarker(spotOf(here), { radius: 5, className: "spot here", interactive: false })];
  });
  return element;
}

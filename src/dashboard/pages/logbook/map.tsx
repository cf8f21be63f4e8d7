import type * as Leaflet from "leaflet";
import "leaflet/dist/leaflet.css";
import { useEffect, useRef, useState } from "preact/hooks";
import type { RoadLines } from "../../../roads/roads.js";
import { remembered } from "../../../ui/remembered.js";
import type { LogbookClient } from "../../client.js";
import { MOST_SEEN_METRES } from "../../client.js";

export const OPENSTREETMAP = "https://tile.openstreetmap.org/{z}/{x}/{y}.png";
const CREDIT = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors';

/** The address of a tile server. Asking it for tiles tells it where the user drives, so there is none until they say so. */
export const tileSource = remembered<string>("tiles", "");

export interface Drawing {
  leaflet: Omit<typeof Leaflet, "default">;
  map: Leaflet.Map;
}

/** A map, and the element that shows it. It can be drawn on once its library has loaded. */
export function useMap(label: string, client: LogbookClient) {
  const holder = useRef<HTMLElement>(null);
  const [drawing, setDrawing] = useState<Drawing>();
  useEffect(() => {
    const made = import("leaflet").then(({ default: leaflet }) => {
      if (!holder.current) return undefined;
      const map = leaflet.map(holder.current, { attributionControl: false, scrollWheelZoom: false, maxZoom: 19 });
      leaflet.control.scale().addTo(map);
      leaflet.control.attribution({ prefix: false }).addTo(map);
      const resizing = new ResizeObserver(() => map.invalidateSize({ animate: false }));
      resizing.observe(holder.current);
      setDrawing({ leaflet, map: map.on("unload", () => resizing.disconnect()) });
      return map;
    });
    return () => void made.then((map) => map?.remove());
  }, []);

  useRoads(drawing, client);
  const source = tileSource.value;
  useLayer(drawing, [source], ({ leaflet }) => {
    const attribution = source === OPENSTREETMAP ? CREDIT : undefined;
    return source ? [leaflet.tileLayer(source, { attribution, referrerPolicy: "origin", maxZoom: 19 })] : [];
  });
  const toggle = () => {
    tileSource.value = source ? "" : OPENSTREETMAP;
  };
  const element = (
    <div class="map-frame">
      <section class="map" ref={holder} aria-label={label} />
      <p class="row quiet screen-only">
        <button type="button" onClick={toggle}>
          {source ? "Hide streets" : "Show streets"}
        </button>
        <span>{!source && "OpenStreetMap would see which area you look at."}</span>
      </p>
    </div>
  );
  return { drawing, element };
}

/** Draws the known roads below all else, wherever the user looks. */
function useRoads(drawing: Drawing | undefined, client: LogbookClient): void {
  const [roads, setRoads] = useState<RoadLines>();
  useEffect(() => {
    const map = drawing?.map;
    if (!map) return;
    let seen: Leaflet.LatLngBounds | undefined;
    map.on("zoomend", () => {
      seen = undefined;
    });
    map.on("moveend", async () => {
      if (seen?.contains(map.getBounds())) return;
      seen = map.getBounds().pad(0.2);
      const centre = map.getCenter().wrap();
      const metres = Math.min(map.getCenter().distanceTo(seen.getNorthEast()), MOST_SEEN_METRES);
      setRoads((await client.send({ type: "look", latitude: centre.lat, longitude: centre.lng, metres })).roads);
    });
  }, [drawing]);
  useLayer(drawing, [roads], ({ leaflet }) => {
    const options = { className: "road", pane: "tilePane", interactive: false };
    return roads
      ? [leaflet.polyline(roads.lines, { ...options, attribution: roads.isMapped ? CREDIT : undefined })]
      : [];
  });
}

/** Keeps what `draw` gives on the map, and draws it anew when the inputs change. */
export function useLayer(
  drawing: Drawing | undefined,
  inputs: unknown[],
  draw: (drawing: Drawing) => Leaflet.Layer[],
): void {
  useEffect(() => {
    const group = drawing?.leaflet.layerGroup(draw(drawing)).addTo(drawing.map);
    return () => void group?.remove();
  }, [drawing, ...inputs]);
}

export const FITTING = { padding: [24, 24] as [number, number], maxZoom: 17, animate: false };

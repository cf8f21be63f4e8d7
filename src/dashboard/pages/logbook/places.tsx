import type { Place } from "../../../trip/logbook.js";
import { addressOf, goTo } from "../../../ui/router.js";
import { capitalise, counted } from "../../../ui/words.js";
import type { LogbookClient } from "../../client.js";
import { FITTING, useLayer, useMap } from "./map.js";

export function Places({ places, client }: { places: readonly Place[]; client: LogbookClient }) {
  const { drawing, element } = useMap("Where alerts recur", client);
  useLayer(drawing, [places], ({ leaflet, map }) => {
    map.fitBounds(
      places.map(({ latitude, longitude }) => [latitude, longitude]),
      { ...FITTING, maxZoom: 15 },
    );
    return places.map(({ latitude, longitude, unsafe, latest }, at) => {
      const icon = leaflet.divIcon({
        html: `${at + 1}`,
        className: `place level-${unsafe > 0 ? "unsafe" : "caution"}`,
        iconSize: [26, 26],
      });
      return leaflet
        .marker([latitude, longitude], { icon, zIndexOffset: -100 * at })
        .on("click", () => goTo("logbook", latest));
    });
  });
  return (
    <section class="card summary places">
      <h2>Where alerts recur</h2>
      {element}
      <ol>
        {places.map(({ kind, trips, alerts, unsafe, latest }) => (
          <li key={latest}>
            <a href={addressOf("logbook", latest)}>
              {capitalise(kind)} on {trips} trips
            </a>{" "}
            <span class="quiet">
              {counted(alerts, "alert")}, {unsafe} unsafe
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

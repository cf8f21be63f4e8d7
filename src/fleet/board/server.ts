import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import type { Remark } from "../../drive/log.js";
import type { Units } from "../../drive/units.js";
import { clamp } from "../../drive/units.js";
import { callLogbook } from "../../node/dashboard/logbook-route.js";
import { parameterOf, type Routes, startWebServer, type WebOptions } from "../../node/web/web-server.js";
import { latestAlerts } from "../index/alerts.js";
import { FleetLogbook } from "../index/fleet-logbook.js";
import { IndexKeeper } from "../index/keeper.js";
import { Standings } from "../index/standings.js";
import { placingHeader, placingLine } from "../placing.js";
import { FleetSettings } from "../settings.js";
import type { Store } from "../store.js";
import type { Coaching, Live } from "./answers.js";
import { liveBoard } from "./feed.js";

const MOST_ROWS = 2000;

const countIn = (request: IncomingMessage, name: string) =>
  Math.floor(clamp(Number(parameterOf(request, name)) || 1, 1, MOST_ROWS));

function asJson(answer: (request: IncomingMessage) => Promise<object>): Routes[string] {
  return async (request, response) => {
    const json = JSON.stringify(await answer(request));
    response.setHeader("Content-Type", "application/json").end(json);
  };
}

/** Gives the URL, and what stops it. */
export async function serveFleet(store: Store, indexPath: string, web: WebOptions, units: Units, remark: Remark) {
  const settings = new FleetSettings(store, remark);
  const index = new IndexKeeper(store, settings, indexPath);
  const board = await liveBoard(store);
  index.forgotten.subscribe(({ storedBy, vehicle }) => board.forget(storedBy, vehicle));
  void index.run(() => board.sightings.keys(), remark);
  const logbook = new FleetLogbook(store, settings, index);

  const standingsFor = (request: IncomingMessage) => {
    const by = parameterOf(request, "by") === "vehicle" ? "vehicle" : "driver";
    const [since, until] = ["since", "until"].map((name) => parameterOf(request, name));
    for (const vehicle of board.sightings.keys()) index.indexer.addVehicle(vehicle);
    const standings = new Standings(index.database, { by, since, until });
    const all = standings.order(parameterOf(request, "search"));
    const [placed, unscored] = [
      all.filter(({ place }) => place !== null).reverse(),
      all.filter(({ place }) => place === null),
    ];
    return { by, standings, placed, unscored };
  };
  const routes: Routes = {
    "GET /live": asJson(async (request): Promise<Live> => {
      // Without the broker, the board would show a past as if it were the present.
      await store.connection.rtt();
      const search = parameterOf(request, "search");
      const alerts = latestAlerts(index.database, search, countIn(request, "alerts")).map(
        ({ recording: _, ...alert }) => alert,
      );
      return {
        ...board.view(search, countIn(request, "vehicles"), Date.now()),
        ...units,
        alerts,
        behind: index.behind,
      };
    }),
    "GET /coaching": asJson(async (request): Promise<Coaching> => {
      const { standings, placed, unscored } = standingsFor(request);
      const some = (list: typeof placed) =>
        list.slice(0, countIn(request, "count")).map((own) => standings.placingOf(own));
      return {
        placings: some(placed),
        unscored: some(unscored),
        counts: { placings: placed.length, unscored: unscored.length },
      };
    }),
    "GET /coaching.csv": (request, response) => {
      const { by, standings, placed, unscored } = standingsFor(request);
      async function* lines() {
        yield placingHeader(by);
        for (const own of [...placed, ...unscored])
          yield await nextTurnOfLoop(placingLine(standings.placingOf(own), units));
      }
      return pipeline(Readable.from(lines()), response.setHeader("Content-Type", "text/csv; charset=utf-8"));
    },
    "POST /logbook": (request, response) => callLogbook(logbook, request, response),
  };
  const { server, url } = await startWebServer(web, routes);
  return {
    url,
    close() {
      server.close().closeAllConnections();
      index.save();
    },
  };
}

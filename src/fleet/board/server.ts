import type { JsMsg } from "@nats-io/jetstream";
import { InputError } from "../../drive/input-error.js";
import type { Remark } from "../../drive/log.js";
import type { SpeedUnit } from "../../drive/units.js";
import {
  parameterOf,
  type Routes,
  startWebServer,
  type WebOptions,
  type WebServer,
} from "../../node/web/web-server.js";
import { reportOn } from "../../report/report.js";
import { reportPage } from "../../report/report-page.js";
import { storedLog } from "../archive.js";
import type { FleetAlert, RatedRecording, Sighting } from "../events.js";
import {
  BROADCASTS,
  checkVehicle,
  EVENTS_STREAM,
  type EventKind,
  eventSubject,
  vehicleIn,
  vehicleKey,
} from "../names.js";
import { FleetSettings } from "../settings.js";
import { consumerFrom, consumeWhileAlive, contentOf, listen, type Store, withRetries } from "../store.js";
import { parseCheckpoint } from "../worker/checkpoint.js";
import { Board } from "./board.js";

/** The feed starts this many events back. */
const RECENT_EVENTS = 1000;

export async function serveBoard(store: Store, web: WebOptions, units: SpeedUnit, remark: Remark): Promise<WebServer> {
  const board = new Board(units);
  await feed(board, store);
  const settings = new FleetSettings(store, remark);
  const routes: Routes = {
    "GET /overview": async (request, response) => {
      // Without the broker, the board would show a past as if it were the present.
      await store.connection.rtt();
      response.setHeader("Content-Type", "application/json");
      response.end(JSON.stringify(board.overview(parameterOf(request, "search"), Date.now())));
    },
    "GET /trip": async (request, response) => {
      const vehicle = checkVehicle(parameterOf(request, "vehicle"));
      const state = parseCheckpoint(await store.states.get(vehicleKey(vehicle)));
      if (!state) throw new InputError(`No trip of ${vehicle} is stored yet. A new one takes 10 seconds to appear.`);
      await settings.refresh();
      const reports = await reportOn(storedLog(store, vehicle, state.recording), settings.of(vehicle).setup);
      response
        .setHeader("Content-Type", "text/html; charset=utf-8")
        .end(reportPage(reports, [], { units }, `the fleet's, for ${vehicle}`));
    },
  };
  return startWebServer(web, routes);
}

async function feed(board: Board, store: Store): Promise<void> {
  const { js, states } = store;
  listen(store, BROADCASTS.workers, () => board.hearWorker(Date.now()));
  listen(store, BROADCASTS.deleted, (message) => board.forget(message.string()));
  listen(store, BROADCASTS.sightings, (message) => {
    const sightings = contentOf<Sighting[]>(message);
    if (Array.isArray(sightings)) for (const sighting of sightings) board.see(sighting);
  });

  const { last_seq: last } = (await (await js.streams.get(EVENTS_STREAM)).info(true)).state;
  await follow(store, "alerts", Math.max(1, last - RECENT_EVENTS), (message) => {
    const alert = contentOf<FleetAlert>(message);
    if (alert?.vehicle) board.hear(alert, message.time.getTime());
  });
  await follow(store, "ratings", 1, (message) => {
    const rating = contentOf<RatedRecording>(message);
    if (rating?.legs) board.rate(vehicleIn(message.subject), rating);
  });
  for await (const entry of await withRetries(() => states.history({ key: vehicleKey("*") }))) {
    const state = parseCheckpoint(entry);
    if (state) board.see(state.sighting);
  }
}

/** Settles once the events are being read, which goes on for as long as the connection is open. */
async function follow(store: Store, kind: EventKind, from: number, hear: (message: JsMsg) => void): Promise<void> {
  let next = from;
  const open = async () => consumeWhileAlive(await consumerFrom(store, EVENTS_STREAM, eventSubject(kind, "*"), next));
  const readOn = async (messages: AsyncIterable<JsMsg>) => {
    for await (const message of messages) {
      hear(message);
      next = message.seq + 1;
    }
  };
  const readForEver = async (first: AsyncIterable<JsMsg>) => {
    await readOn(first).catch(() => {});
    while (!store.connection.isClosed())
      await open()
        .then(readOn)
        .catch(() => {});
  };
  void readForEver(await open());
}

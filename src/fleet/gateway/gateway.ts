import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { text } from "node:stream/consumers";
import sirv from "sirv";
import { InputError } from "../../drive/input-error.js";
import type { Remark } from "../../drive/log.js";
import { upTo } from "../../ingest/bytes.js";
import { isFields } from "../../ingest/formats/json-fields.js";
import { APP_PATH } from "../../monitor/invitation.js";
import { listenOn, type WebOptions } from "../../node/web/web-server.js";
import { parseBatch } from "../batch.js";
import { Mirror } from "../mirror.js";
import { checkVehicle, digestOf, FLEET_KEY, vehicleKey } from "../names.js";
import { faultReporter, type Store } from "../store.js";
import { Journal } from "./journal.js";
import { type Report, reportInJson, reportInQuery } from "./reports.js";
import { Sender } from "./sender.js";
import { Tokens } from "./tokens.js";

/** Traccar's port for OsmAnd. */
const USUAL_PORT = 5055;
const LARGEST_REQUEST_MB = 1;
const REQUEST_MILLISECONDS = 30_000;
/** The app may be on any host. A token is never a cookie, so no other site gains by this. */
const HEADERS = {
  "Access-Control-Allow-Origin": "*",
  "Access-Control-Allow-Headers": "Authorization, Content-Type",
  "Content-Type": "text/plain; charset=utf-8",
  "X-Content-Type-Options": "nosniff",
};

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Takes trackers' reports and the app's batches, and serves the app. `token` speaks for any vehicle. */
export async function startGateway(
  store: Store,
  token: string,
  journalPath: string,
  { pagesFolder, port, keys }: WebOptions,
  remark: Remark,
) {
  const tokens = new Tokens(store, token);
  const sender = new Sender(store, new Journal(journalPath), remark);
  const models = new Mirror(store.models);
  const serveApp = sirv(pagesFolder, { etag: true });
  const reportFault = faultReporter(remark);
  const respond = async (request: IncomingMessage, response: ServerResponse) => {
    if (request.url?.startsWith(`/${APP_PATH}`))
      return serveApp(Object.assign(request, { url: request.url.slice(APP_PATH.length) }), response);
    try {
      if (request.method === "OPTIONS") return response.writeHead(200, HEADERS).end();
      const call = await callOf(request, tokens);
      if (call.path === "/orders") return await sendOrders(call, models, response);
      await receive(call, sender);
      response.writeHead(200, HEADERS).end();
    } catch (error) {
      const status = error instanceof Refusal ? error.status : error instanceof InputError ? 400 : 503;
      if (status === 503) reportFault(error as Error);
      const words = status === 503 ? "it could not be stored. Send it again" : (error as Error).message;
      response.writeHead(status, { ...HEADERS, Connection: "close" }).end(`${words}\n`);
    }
  };
  const server = keys ? createSecureServer({ cert: keys.cert, key: keys.key }, respond) : createServer(respond);
  server.requestTimeout = server.headersTimeout = REQUEST_MILLISECONDS;
  return { server, url: `${await listenOn(server, port, keys !== undefined, USUAL_PORT)}?token=${token}` };
}

interface Call {
  request: IncomingMessage;
  path: string;
  query: URLSearchParams;
  /** Whom its token speaks for, unless that is anyone. */
  vehicle?: string;
}

async function callOf(request: IncomingMessage, tokens: Tokens): Promise<Call> {
  // A tracker may put a second question mark before its own parameters.
  const [path, ...rest] = (request.url ?? "").split("?");
  const query = new URLSearchParams(rest.join("&"));
  const bearer = await tokens.bearerOf(
    query.get("token") ?? request.headers.authorization?.replace(/^Bearer /i, "") ?? "",
  );
  if (!bearer) throw new Refusal(401, "this needs a valid token, as ?token=… or as a bearer's");
  return { request, path, query, vehicle: bearer.vehicle };
}

/** The app asks often, and its browser fetches them only when they have changed. They are empty if the fleet has none. */
async function sendOrders({ request, vehicle = "" }: Call, models: Mirror, response: ServerResponse): Promise<void> {
  await models.refresh();
  const orders = (models.entries.get(vehicleKey(vehicle)) ?? models.entries.get(FLEET_KEY))?.string() ?? "";
  const headers = { ...HEADERS, ETag: `"${digestOf(orders)}"`, "Cache-Control": "private, no-cache" };
  if (request.headers["if-none-match"] === headers.ETag) response.writeHead(304, headers).end();
  else response.writeHead(200, headers).end(orders);
}

/** Settles only once the report is safe. */
async function receive({ request, path, query, vehicle }: Call, sender: Sender): Promise<void> {
  const body = request.method === "GET" ? "" : await text(upTo(LARGEST_REQUEST_MB, "a request", request));
  const { device = vehicle, batch } = path === "/batch" ? batchIn(body) : reportIn(query, body);
  if (device === undefined) throw new InputError("a report needs its device's id");
  if (device !== (vehicle ?? device)) throw new Refusal(403, "this token is another vehicle's");
  if (batch.rows.length > 0 || batch.end) await sender.send(checkVehicle(device), batch);
}

function batchIn(body: string): Report {
  const batch = parseBatch(body);
  if (typeof batch === "string") throw new InputError(batch);
  return { device: undefined, batch };
}

function reportIn(query: URLSearchParams, body: string): Report {
  if (!/^\s*[{[]/.test(body)) return reportInQuery(body ? new URLSearchParams(`${query}&${body}`) : query);
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {}
  if (!isFields(json)) throw new InputError("the body is no JSON object");
  return reportInJson(json);
}

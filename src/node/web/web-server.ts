import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import sirv from "sirv";
import { InputError } from "../../drive/input-error.js";
import { Access } from "./access.js";
import { type Keys, lanAddresses } from "./keys.js";
import { canTellUsers } from "./local-user.js";

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 7480;
const MOST_CONNECTIONS = 500;
const REVOCATION_MILLISECONDS = 500;
const FORBIDDEN = "Forbidden. Open the address that modewatch printed.";
const OTHER_ACCOUNT = " From another account, add ?token= and what is in the file keys/local-token of its data folder.";
const HEADERS = {
  // Pictures may come from anywhere, for the map tiles that a user turns on.
  "Content-Security-Policy":
    "default-src 'self'; img-src * data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Cache-Control": "no-cache",
};

export interface WebOptions {
  pagesFolder: string;
  /** Without one, the usual port, or any that is free. */
  port: number | undefined;
  /** With them, it listens on every network, over HTTPS. */
  keys?: Keys;
  /** Without keys: what the other accounts of this machine need. Without it, they need nothing. */
  localToken?: string;
  /** For the app, whose fleet may be on any host. */
  mayCallOut?: boolean;
}

/** By method and path, as "GET /timeline". */
export type Routes = Record<string, (request: IncomingMessage, response: ServerResponse) => unknown>;

export function parameterOf({ url = "" }: IncomingMessage, name: string): string {
  return new URLSearchParams(url.split("?")[1]).get(name) ?? "";
}

export interface WebServer {
  server: Server;
  access: Access;
  url: string;
}

export async function startWebServer(
  { pagesFolder, port, keys, localToken, mayCallOut }: WebOptions,
  routes: Routes = {},
): Promise<WebServer> {
  const access = new Access(keys, localToken);
  const servePages = sirv(pagesFolder, { etag: true });
  const respond = async (request: IncomingMessage, response: ServerResponse) => {
    response.setHeaders(new Map(Object.entries({ ...HEADERS, "Content-Type": "text/plain; charset=utf-8" })));
    if (mayCallOut)
      response.setHeader("Content-Security-Policy", `${HEADERS["Content-Security-Policy"]}; connect-src *`);
    if (!access.admits(request)) return response.writeHead(403).end(localToken ? FORBIDDEN + OTHER_ACCOUNT : FORBIDDEN);
    const cookie = access.cookieFor(request);
    if (cookie) response.setHeader("Set-Cookie", cookie);
    const route = routes[`${request.method} ${request.url?.split("?")[0]}`];
    try {
      if (!route) response.removeHeader("Content-Type");
      await (route ?? servePages)(request, response);
    } catch (error) {
      if (!response.headersSent) response.writeHead(error instanceof InputError ? 400 : 500, { Connection: "close" });
      response.end((error as Error).message);
    }
  };
  const server = keys ? createSecureServer({ cert: keys.cert, key: keys.key }, respond) : createServer(respond);
  server.maxConnections = MOST_CONNECTIONS;
  if (keys) hangUpOnRevocation(server, access);
  const url = await listenOn(server, port, keys !== undefined);
  const isKnownHere = () => canTellUsers(LOOPBACK, (server.address() as AddressInfo).port);
  const token = keys?.token ?? (localToken && !isKnownHere() ? localToken : undefined);
  return { server, access, url: token ? `${url}?token=${token}` : url };
}

/** A socket that is open asks for nothing more, and so has to be closed. */
function hangUpOnRevocation(server: Server, access: Access): void {
  const sockets = new Set<Duplex>();
  server.on("secureConnection", (socket: Duplex) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  const watching = setInterval(() => {
    if (sockets.size > 0 && access.isRevoked) for (const socket of sockets) socket.destroy();
  }, REVOCATION_MILLISECONDS).unref();
  server.on("close", () => clearInterval(watching));
}

/** Gives the URL: of this machine alone, or on its networks over HTTPS. */
export async function listenOn(
  server: Server,
  port: number | undefined,
  isOpen: boolean,
  usualPort = USUAL_PORT,
): Promise<string> {
  try {
    await once(server.listen(port ?? usualPort, isOpen ? "0.0.0.0" : LOOPBACK), "listening");
    const bound = (server.address() as AddressInfo).port;
    return isOpen ? `https://${lanAddresses()[0] ?? LOOPBACK}:${bound}/` : `http://${LOOPBACK}:${bound}/`;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EADDRINUSE" && code !== "EACCES") throw error;
    if (port === undefined) return listenOn(server, 0, isOpen);
    const cause = code === "EACCES" ? "needs more rights" : "is in use";
    throw new InputError(`port ${port} ${cause}. Name another with --port, or 0 for any free one`);
  }
}

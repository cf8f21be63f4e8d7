import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { InputError } from "../../drive/input-error.js";

const LOOPBACK = "127.0.0.1";
const USUAL_PORT = 7480;
const LOCAL_NAMES = new Set([LOOPBACK, "localhost", "[::1]"]);
const POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

/** Loopback alone does not keep other sites out: any page in the user's browser can aim a request at it. */
export function isOwnRequest({ headers: { host = "", origin } }: IncomingMessage): boolean {
  return LOCAL_NAMES.has(host.replace(/:\d+$/, "")) && (origin === undefined || origin === `http://${host}`);
}

export function createWebServer(pagesFolder: string): Server {
  const servePages = sirv(pagesFolder, { etag: true });
  return createServer((request, response) => {
    response.setHeader("Content-Security-Policy", POLICY);
    response.setHeader("X-Content-Type-Options", "nosniff");
    if (isOwnRequest(request)) servePages(request, response);
    else response.writeHead(403).end("Forbidden");
  });
}

/** Listens, and gives the URL. With no port named, it takes the usual one, or any that is free. */
export async function listen(server: Server, port: number | undefined): Promise<string> {
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), "listening");
    return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EADDRINUSE" && code !== "EACCES") throw error;
    if (port === undefined) return listen(server, 0);
    const cause = code === "EACCES" ? "needs more rights" : "is in use";
    throw new InputError(`port ${port} ${cause}. Name another with --port, or 0 for any free one`);
  }
}

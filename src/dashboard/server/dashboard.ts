import { type MonoTypeOperatorFunction, type Observable, Subject, tap } from "rxjs";
import { Server } from "socket.io";
import type { SpeedUnit } from "../../drive/units.js";
import type { LiveEvent } from "../../monitor/watchdog.js";
import { applyUpdate, HEARTBEAT_MILLISECONDS, type ServerEvents, type Snapshot } from "../protocol.js";
import { Feed } from "./feed.js";
import { createWebServer, isOwnRequest, listen } from "./web-server.js";

/** Traces go out this often; a change of level never waits for it. */
const FRAME_MILLISECONDS = 100;
/** A page with this many messages unsent is dropped. It gets a snapshot when it comes back. */
const MOST_BACKLOG = 500;

export interface DashboardOptions {
  pagesFolder: string;
  port: number | undefined;
  units: SpeedUnit;
}

export interface Dashboard {
  url: string;
  /** Settles when the first page has connected. */
  watched: Promise<void>;
  /** What clients send as `sample` events. */
  pushed: Observable<unknown>;
  /** Shows a trip's events as they pass, in place of any trip before. */
  show<Event extends LiveEvent>(source: string): MonoTypeOperatorFunction<Event>;
  close(): Promise<void>;
}

export async function startDashboard({ pagesFolder, port, units }: DashboardOptions): Promise<Dashboard> {
  const web = createWebServer(pagesFolder);
  const url = await listen(web, port);
  const io = new Server<{ sample(message: unknown): void }, ServerEvents>(web, {
    serveClient: false,
    maxHttpBufferSize: 10_000,
    allowRequest: (request, decide) => decide(null, isOwnRequest(request)),
  });

  let feed = new Feed();
  let snapshot: Snapshot = { source: "", units, ...feed.take() };
  let sentAt = 0;
  const send = () => {
    const update = feed.take();
    snapshot = applyUpdate(snapshot, update);
    sentAt = performance.now();
    for (const { conn } of io.sockets.sockets.values()) {
      if ((conn as unknown as { writeBuffer: unknown[] }).writeBuffer.length > MOST_BACKLOG) conn.close(true);
    }
    io.emit("update", update);
  };
  const frames = setInterval(() => {
    if (feed.hasNews || performance.now() - sentAt >= HEARTBEAT_MILLISECONDS) send();
  }, FRAME_MILLISECONDS);
  const pushed = new Subject<unknown>();
  io.on("connection", (socket) => socket.on("sample", (message) => pushed.next(message)).emit("snapshot", snapshot));

  return {
    url,
    pushed,
    watched: new Promise((resolve) => io.once("connection", () => resolve())),
    show: (source) =>
      tap({
        subscribe() {
          feed = new Feed();
          snapshot = { source, units, ...feed.take() };
          io.emit("snapshot", snapshot);
        },
        next(event) {
          if (feed.add(event)) send();
        },
        finalize() {
          feed.end();
          send();
        },
      }),
    async close() {
      clearInterval(frames);
      const closed = io.close();
      web.closeAllConnections();
      await closed;
    },
  };
}

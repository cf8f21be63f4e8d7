import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Subject } from "rxjs";
import { Server } from "socket.io";
import type { CommandResult } from "../../dashboard/client.js";
import type { ClientEvents, ServerEvents } from "../../dashboard/protocol.js";
import type { Session } from "../../dashboard/session.js";
import type { Remark } from "../../drive/log.js";
import { bytesAt } from "../files/bytes.js";
import type { Routes, WebOptions, WebServer } from "../web/web-server.js";
import { parameterOf, startWebServer } from "../web/web-server.js";
import type { Page } from "./broadcast.js";
import { Broadcast } from "./broadcast.js";
import { callLogbook } from "./logbook-route.js";
import { rateLimit } from "./rate-limit.js";
import { commandSchema } from "./schemas.js";
import type { Upload } from "./uploads.js";
import { Uploads } from "./uploads.js";

const LARGEST_MESSAGE_KB = 256;
/** For each client: how many a second, and how many at once. A sender may have a long tunnel to catch up on. */
const SAMPLE_RATE = [2000, 100_000] as const;
const OTHER_RATE = [100, 300] as const;
/** Two phones would not agree, so the first to speak is the sensor until it is silent for this long. */
const PHONE_MILLISECONDS = 1000;

/** Serves the dashboard's pages, and connects them to a session. */
export class DashboardServer {
  /** What clients send for `monitor push`. */
  readonly pushed = new Subject<unknown>();
  /** Each time that a page connects. */
  readonly visits = new Subject<void>();
  private readonly io = new Server<ClientEvents, ServerEvents>({
    serveClient: false,
    maxHttpBufferSize: 1024 * LARGEST_MESSAGE_KB,
  });
  private readonly broadcast: Broadcast;
  /** The first requests of those clients that may do more than send samples. */
  private readonly admitted = new WeakSet<IncomingMessage>();
  private readonly uploads = new Uploads();
  /** Those of the log that is being replayed, which is read again when the model changes. */
  private replayed: Upload[] = [];
  private phone: { page: Page; heardAt: number } | undefined;
  private web: WebServer | undefined;

  constructor(
    private readonly session: Session,
    private readonly remark: Remark,
  ) {
    this.broadcast = new Broadcast(this.io, session);
    this.io.on("connection", (page) => this.accept(page));
  }

  /** Gives the URL. */
  async listen(options: WebOptions): Promise<string> {
    this.web = await startWebServer(options, this.routes());
    const { server, access, url } = this.web;
    this.io.attach(server, {
      allowRequest: (request, decide) => {
        if (access.admits(request)) this.admitted.add(request);
        decide(null, this.admitted.has(request) || access.admitsSender(request));
      },
    });
    this.io.engine.use((request: IncomingMessage, _: ServerResponse, next: () => void) => {
      if (Number(request.headers["content-length"]) > 1024 * LARGEST_MESSAGE_KB) this.remarkOnLostMessage();
      next();
    });
    return url;
  }

  async close(): Promise<void> {
    this.session.close();
    this.uploads.close();
    await this.broadcast.flush();
    const closed = this.io.close();
    this.web?.server.closeAllConnections();
    await closed;
  }

  private routes(): Routes {
    return {
      "GET /timeline": (_, response) =>
        pipeline(
          Readable.from(this.session.screens.value.timeline.encode()),
          response.setHeader("Content-Type", "application/octet-stream"),
        ),
      "POST /logbook": async (request, response) => callLogbook(await this.session.logbook(), request, response),
      "POST /upload": async (request, response) => {
        const name = parameterOf(request, "name") || "the dropped file";
        response.end(await this.uploads.receive(name.slice(0, 200), request));
      },
    };
  }

  private accept(page: Page): void {
    const [maySample, mayOther] = [rateLimit(...SAMPLE_RATE), rateLimit(...OTHER_RATE)];
    page.use(([event], next) => {
      if (event === "sample" ? maySample() : mayOther()) return next();
      if (page.conn.readyState === "open") this.remark("a client sent messages too fast, and was cut off");
      // Unlike after `disconnect`, the client comes back by itself.
      page.conn.close();
    });
    page.on("disconnect", (reason) => {
      // A WebSocket that is merely lost closes. It fails only on a frame that it will not take.
      if (reason === "transport error" && page.conn.transport.name === "websocket") this.remarkOnLostMessage();
    });
    page.on("sample", (message) => this.pushed.next(message));
    if (!this.admitted.has(page.request)) return;
    page.on("command", async (command, done) => {
      const result = await this.run(page, command);
      if (typeof done === "function") done(result);
    });
    this.broadcast.add(page);
    this.visits.next();
  }

  private remarkOnLostMessage(): void {
    this.remark(`a message was lost, as it was broken or over ${LARGEST_MESSAGE_KB} KB`);
  }

  private async run(page: Page, message: unknown): Promise<CommandResult> {
    const { data: command } = commandSchema.safeParse(message);
    if (!command) return { ok: false, messages: ["that is no valid command"] };
    if (command.type === "yaw" && !this.isSensor(page, command.rate)) return { ok: false, messages: [] };
    let used: Upload[] = [];
    const result = await this.session.run(command, (ids) => {
      used = this.uploads.take(ids);
      return used.map(({ name, path }) => ({ name, bytes: () => bytesAt(path, name) }));
    });
    if (result.ok && command.type === "replay") [used, this.replayed] = [this.replayed, used];
    await this.uploads.discard(used);
    return result;
  }

  private isSensor(page: Page, rate: number | null): boolean {
    const { phone } = this;
    if (phone && phone.page !== page && performance.now() - phone.heardAt < PHONE_MILLISECONDS) return false;
    this.phone = rate === null ? undefined : { page, heardAt: performance.now() };
    return true;
  }
}

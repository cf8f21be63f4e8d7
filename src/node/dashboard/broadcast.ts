import { setTimeout as sleep } from "node:timers/promises";
import type { Server, Socket } from "socket.io";
import type { ClientEvents, ServerEvents } from "../../dashboard/protocol.js";
import { HEARTBEAT_MILLISECONDS } from "../../dashboard/protocol.js";
import type { Session } from "../../dashboard/session.js";
import type { MonitorEvent } from "../../monitor/events.js";

export type Page = Socket<ClientEvents, ServerEvents>;

/** Traces go out this often; nothing else waits for it. */
const FRAME_MILLISECONDS = 100;
/** A source that runs faster than life is not traced in full: an update holds this many moments at most. */
const MOST_MOMENTS = 2000;
/** A page with this many messages unsent is given no more until it has caught up. */
const MOST_BACKLOG = 16;

/** Keeps every page's screen as the session's. One that falls behind costs bounded memory and delays nobody. */
export class Broadcast {
  /** One that is behind has missed updates. A snapshot makes that good, with every alert, once it can take one. */
  private readonly pages = new Map<Page, { backlog: number; isBehind: boolean }>();
  private readonly waiting: MonitorEvent[] = [];
  private sentAt = 0;

  constructor(
    private readonly io: Server<ClientEvents, ServerEvents>,
    private readonly session: Session,
  ) {
    const frames = setInterval(() => {
      const isDue = performance.now() - this.sentAt >= HEARTBEAT_MILLISECONDS - FRAME_MILLISECONDS;
      if (isDue || this.waiting.length > 0) this.send();
    }, FRAME_MILLISECONDS).unref();
    session.events.subscribe({ next: (event) => this.take(event), complete: () => clearInterval(frames) });
  }

  add(page: Page): void {
    const link = { backlog: 0, isBehind: false };
    this.pages.set(page, link);
    page.on("disconnect", () => this.pages.delete(page));
    page.conn.on("packetCreate", () => link.backlog++);
    page.conn.on("drain", () => {
      link.backlog = 0;
    });
    this.sendSnapshot(page);
  }

  /** Waits until the pages have been sent what they are owed, but not for one that has stopped reading. */
  async flush(): Promise<void> {
    const deadline = performance.now() + HEARTBEAT_MILLISECONDS;
    const isOwed = () => [...this.pages.keys()].some(({ conn }) => !conn.transport.writable);
    while (isOwed() && performance.now() < deadline) await sleep(FRAME_MILLISECONDS / 10);
  }

  private take(event: MonitorEvent): void {
    if (this.pages.size === 0 || event.type === "failed") return;
    if (event.type === "opened" || event.type === "settings") {
      for (const link of this.pages.values()) link.isBehind = true;
    } else {
      if (event.type === "moment" && this.waiting.length >= MOST_MOMENTS) this.waiting.pop();
      this.waiting.push(event);
    }
    if (event.type !== "moment") this.send();
  }

  private send(): void {
    const events = this.waiting.splice(0);
    const ready: string[] = [];
    for (const [page, link] of this.pages) {
      link.isBehind ||= link.backlog >= MOST_BACKLOG;
      if (!link.isBehind) ready.push(page.id);
      else if (link.backlog === 0) {
        link.isBehind = false;
        this.sendSnapshot(page);
      }
    }
    this.sentAt = performance.now();
    if (ready.length > 0) this.io.to(ready).emit("update", events, this.sentAt);
  }

  private sendSnapshot(page: Page): void {
    const { timeline: _, settings, ...snapshot } = this.session.screens.value;
    page.emit("snapshot", { ...snapshot, settings: { ...settings, roads: undefined } }, performance.now());
  }
}

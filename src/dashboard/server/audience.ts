import type { Server, Socket } from "socket.io";
import type { ClientEvents, ServerEvents, Snapshot, Update } from "../protocol.js";

export type Client = Socket<ClientEvents, ServerEvents>;

/** A client with this many messages unsent is given no more until it has caught up. */
const MOST_BACKLOG = 16;

/** Sends to every page. One that falls behind costs bounded memory and delays nobody. */
export class Audience {
  /** These have missed updates. A snapshot makes that good, with every alert, once they can take it. */
  private readonly behind = new WeakSet<Client>();

  constructor(
    private readonly io: Server<ClientEvents, ServerEvents>,
    private readonly snapshot: () => Snapshot,
  ) {}

  greet(client: Client): void {
    this.behind.delete(client);
    client.emit("snapshot", this.snapshot(), performance.now());
  }

  /** Without an update, everyone gets a new snapshot. */
  send(update?: Update): void {
    const ready: string[] = [];
    for (const client of this.io.sockets.sockets.values()) {
      if (backlogOf(client) >= MOST_BACKLOG) this.behind.add(client);
      else if (update && !this.behind.has(client)) ready.push(client.id);
      else if (backlogOf(client) === 0 || !this.behind.has(client)) this.greet(client);
    }
    if (update && ready.length > 0) this.io.to(ready).emit("update", update, performance.now());
  }
}

/** socket.io queues without bound, and has no public way to ask how much. */
function backlogOf(client: Client): number {
  return (client.conn as unknown as { writeBuffer: unknown[] }).writeBuffer.length;
}

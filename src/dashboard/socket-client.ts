import { ReplaySubject } from "rxjs";
import { io, type Socket } from "socket.io-client";
import { Series } from "../drive/series.js";
import { NO_DATA } from "../monitor/events.js";
import type { Logbook } from "../trip/logbook.js";
import { addMoment, momentAt, startTimeline, TIMELINE_COLUMNS } from "../trip/timeline.js";
import type { Client, Command, CommandResult } from "./client.js";
import { failure } from "./client.js";
import type { ClientEvents, ServerEvents } from "./protocol.js";
import { HEARTBEAT_MILLISECONDS, LARGEST_UPLOAD_MB } from "./protocol.js";
import type { ScreenState } from "./screen.js";
import { applyEvent } from "./screen.js";
import { SERVED_LOGBOOK } from "./served-logbook.js";

/** socket.io takes 45 s to notice a dead link, far too long to go on showing "safe". */
const LOST_MILLISECONDS = 3 * HEARTBEAT_MILLISECONDS;
/** Two clocks drift apart by less than this many milliseconds a message. */
const DRIFT = 0.2;

/** A page's link to a server's session. It shows no data whenever the server is lost, or its words come late. */
export class SocketClient implements Client {
  readonly screens = new ReplaySubject<ScreenState>(1);
  private screen: ScreenState | undefined;
  private isConnected = false;
  /** It begins by polling, as Safari may refuse a WebSocket to a self-signed certificate. */
  private readonly socket: Socket<ServerEvents, ClientEvents> = io({
    timeout: LOST_MILLISECONDS,
    reconnectionDelay: 200,
    reconnectionDelayMax: 400,
  });
  private watchdog: ReturnType<typeof setTimeout> | undefined;
  /** The least that a message has seemed to take, which is the offset between the clocks. */
  private quickest = Infinity;
  private fetches = 0;
  private unanswered = 0;

  constructor() {
    this.socket.on("connect", () => {
      this.quickest = Infinity;
    });
    this.socket.on("disconnect", () => this.publish(false));
    this.socket.on("snapshot", (snapshot, sentAt) => {
      // A replay keeps its traces until the new ones are here.
      this.screen = { ...snapshot, timeline: (!snapshot.isLive && this.screen?.timeline) || startTimeline() };
      this.hear(sentAt);
      this.fetchTimeline().catch(() => {});
    });
    this.socket.on("update", (events, sentAt) => {
      this.screen &&= events.reduce(applyEvent, this.screen);
      this.hear(sentAt);
    });
  }

  async send(command: Command): Promise<CommandResult> {
    const { socket } = this;
    try {
      const files: string[] = [];
      for (const file of "files" in command ? command.files : []) files.push(await upload(file));
      const lost = { ok: false, messages: ["The connection to modewatch is lost."] };
      // A rate of turn that has to wait is worthless, and is dropped.
      if (command.type === "yaw") return { ok: socket.volatile.emit("command", command).connected, messages: [] };
      if (!socket.connected) return lost;
      const isSlow = Number(command.type !== "control");
      this.unanswered += isSlow;
      const result = await socket.emitWithAck("command", { ...command, files }).catch(() => lost);
      this.unanswered -= isSlow;
      return result;
    } catch (error) {
      return failure(error);
    }
  }

  async logbook(): Promise<Logbook> {
    return SERVED_LOGBOOK;
  }

  private async fetchTimeline(): Promise<void> {
    const turn = ++this.fetches;
    const timeline = Series.decode(TIMELINE_COLUMNS, await (await fetch("timeline")).arrayBuffer());
    const { screen } = this;
    if (turn !== this.fetches || !screen) return;
    for (let row = 0; screen.isLive && row < screen.timeline.length; row++) {
      const cameMeanwhile = momentAt(screen.timeline, row);
      if (cameMeanwhile.time > timeline.end) addMoment(timeline, cameMeanwhile);
    }
    this.screen = { ...screen, timeline };
    this.publish(this.isConnected);
  }

  private hear(sentAt: number): void {
    const taken = performance.now() - sentAt;
    this.quickest = Math.min(this.quickest + DRIFT, taken);
    const left = LOST_MILLISECONDS - (taken - this.quickest);
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(() => this.lose(), left);
    this.publish(left > 0);
  }

  /** A new link also finds the clocks' offset anew, which a server's sleep changes. One that is busy for us keeps its link. */
  private lose(): void {
    this.publish(false);
    if (this.unanswered === 0) this.socket.disconnect().connect();
    else this.watchdog = setTimeout(() => this.lose(), LOST_MILLISECONDS);
  }

  private publish(isConnected: boolean): void {
    const { screen } = this;
    this.isConnected = isConnected;
    if (screen) this.screens.next(isConnected ? screen : { ...screen, isConnected, status: NO_DATA });
  }
}

async function upload(file: File): Promise<string> {
  if (file.size > LARGEST_UPLOAD_MB * 2 ** 20)
    throw new Error(`${file.name}: a dropped file may be ${LARGEST_UPLOAD_MB} MB at most`);
  const response = await fetch(`upload?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

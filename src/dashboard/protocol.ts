// What passes between a server and its pages.

import type { MonitorEvent } from "../monitor/events.js";
import type { Command, CommandResult } from "./client.js";
import type { ScreenState } from "./screen.js";

/** `sentAt` is in milliseconds on the server's clock, from which a page can tell that it is being fed late. */
export interface ServerEvents {
  /** As a page connects, or something big changes. It fetches the timeline apart, as that can be large. */
  snapshot(screen: Omit<ScreenState, "timeline">, sentAt: number): void;
  update(events: MonitorEvent[], sentAt: number): void;
}

export interface ClientEvents {
  /** Its files are the ids of uploads. */
  command(command: Command<string>, done?: (result: CommandResult) => void): void;
  /** For `monitor push`: a sample with the native log's names, or a list of them. */
  sample(message: unknown): void;
}

/** The server speaks at least this often, so that a page can tell when it has frozen. */
export const HEARTBEAT_MILLISECONDS = 500;
export const LARGEST_UPLOAD_MB = 200;

import type { Observable } from "rxjs";
import type { Mode } from "../model/model.js";
import type { Playback } from "../monitor/events.js";
import type { ScreenState } from "./screen.js";

/** What the views need. A `Session` serves it in the same page, and a `SocketClient` from a server. */
export interface Client {
  readonly screens: Observable<ScreenState>;
  send(command: Command): Promise<CommandResult>;
}

/** `Dropped` is what stands for a file that the user has dropped onto the page. */
export type Command<Dropped = File> =
  | ({ type: "control" } & Partial<Playback>)
  /** A phone's rate of turn in degrees a second, or null while it cannot be trusted. */
  | { type: "yaw"; rate: number | null }
  | { type: "edit"; modes: ModeEdit[] }
  | { type: "learn" | "replay"; files: Dropped[] };

export type ModeEdit = Pick<Mode, "name" | "verdict" | "advice">;

export interface CommandResult {
  ok: boolean;
  /** For the user to read. */
  messages: string[];
}

export const failure = (error: unknown): CommandResult => ({ ok: false, messages: [(error as Error).message] });

import { join } from "node:path";
import { type Command, Option } from "commander";
import { fromEvent, merge, type Observable } from "rxjs";
import { InputError } from "../drive/input-error.js";
import type { Log } from "../drive/log.js";
import type { ParseOptions } from "../ingest/log-parser.js";
import type { Model } from "../model/model.js";
import type { MonitorSettings } from "../monitor/events.js";
import { USER_FOLDER } from "../node/files/user-folder.js";
import type { Keys } from "../node/web/keys.js";
import type { WebOptions } from "../node/web/web-server.js";
import { remark } from "./output.js";
import { pagesFolder } from "./package-paths.js";
import { wholeNumberIn } from "./values.js";

const KEYS_FOLDER = join(USER_FOLDER, "keys");
/** Their servers tell of drives. The others only hand out a program. */
const PRIVATE_PAGES = ["dashboard", "fleet"];

/** The flags of every command that serves pages. */
export interface ServingFlags {
  port?: number;
  open: boolean;
  lan?: boolean;
  cert?: string;
  key?: string;
}

export function withServingFlags(command: Command, usualPort = 7480): Command {
  return command
    .option(
      "--port <number>",
      `the port to listen on; 0 picks a free one (default: ${usualPort} if free)`,
      wholeNumberIn(0, 65535),
    )
    .option("--no-open", "do not open a browser")
    .option("--lan", "let a phone on the same network in, over HTTPS and with a token")
    .addOption(new Option("--cert <file>", "with --lan: your own certificate, in PEM"))
    .addOption(new Option("--key <file>", "with --lan: its private key"));
}

async function keysFrom({ lan, cert, key }: ServingFlags): Promise<Keys | undefined> {
  if ((cert ?? key) !== undefined && !(lan && cert && key))
    throw new InputError("--cert and --key go together, and with --lan");
  if (!lan) return undefined;
  const { loadKeys } = await import("../node/web/keys.js");
  return loadKeys(KEYS_FOLDER, cert && key ? { cert, key } : undefined);
}

/** How to serve the pages of this name. */
export async function webOptionsFrom(flags: ServingFlags, pages: string): Promise<WebOptions> {
  const options = { pagesFolder: pagesFolder(pages), port: flags.port, keys: await keysFrom(flags) };
  if (options.keys || !PRIVATE_PAGES.includes(pages)) return options;
  const { loadLocalToken } = await import("../node/web/keys.js");
  return { ...options, localToken: await loadLocalToken(KEYS_FOLDER) };
}

/** On another thread, so that the server goes on answering. */
async function learnAside(logs: Log[]): Promise<Model> {
  const [{ taskOf }, { inThread }] = [await import("../learn/task.js"), await import("./threads/sharing.js")];
  return inThread("solve", await taskOf(logs));
}

/** A dashboard that is ready to be given a drive, and is not listening yet. */
export async function prepareDashboard(settings: MonitorSettings, namedModel?: string, reading?: ParseOptions) {
  const { Session } = await import("../dashboard/session.js");
  const { DashboardServer } = await import("../node/dashboard/server.js");
  const { laptop } = await import("../node/dashboard/laptop.js");
  const session = new Session(settings, laptop(namedModel, learnAside), reading);
  return { session, server: new DashboardServer(session, remark) };
}

export type Dashboard = Awaited<ReturnType<typeof prepareDashboard>>;

export async function showQrCode(url: string): Promise<void> {
  process.stderr.write(`${(await import("uqr")).renderUnicodeCompact(url, { border: 2 })}\n`);
}

/** Tells the user where a page is, and opens it. */
export async function announce(title: string, url: string, { open, lan }: ServingFlags): Promise<void> {
  remark(`${title}: ${url}`);
  if (lan) await showQrCode(url);
  if (!open) return;
  const sayFailed = () => remark("No browser could be opened; open that address yourself.");
  const { default: openBrowser } = await import("open");
  await openBrowser(url).then((browser) => browser.on("error", sayFailed), sayFailed);
}

/** Ctrl-C, and a service manager's request to stop. */
export function stopSignals(): Observable<unknown> {
  return merge(...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => fromEvent(process, signal)));
}

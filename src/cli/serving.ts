import type { Command } from "commander";
import type { Dashboard } from "../dashboard/server/dashboard.js";
import type { SpeedUnit } from "../drive/units.js";
import { remark } from "./output.js";
import { PAGES_FOLDER } from "./package-paths.js";
import { wholeNumberIn } from "./values.js";

/** The flags of every command that serves pages. */
export interface ServingFlags {
  port?: number;
  open: boolean;
}

export function withServingFlags(command: Command): Command {
  return command
    .option(
      "--port <number>",
      "the port to listen on; 0 picks a free one (default: 7480 if free)",
      wholeNumberIn(0, 65535),
    )
    .option("--no-open", "do not open a browser");
}

export async function serveDashboard({ port, open }: ServingFlags, units: SpeedUnit): Promise<Dashboard> {
  const { startDashboard } = await import("../dashboard/server/dashboard.js");
  const dashboard = await startDashboard({ pagesFolder: PAGES_FOLDER, port, units });
  remark(`Dashboard: ${dashboard.url}`);
  if (open) await openBrowser(dashboard.url);
  return dashboard;
}

async function openBrowser(url: string): Promise<void> {
  const sayFailed = () => remark("No browser could be opened; open that address yourself.");
  const { default: open } = await import("open");
  await open(url).then((browser) => browser.on("error", sayFailed), sayFailed);
}

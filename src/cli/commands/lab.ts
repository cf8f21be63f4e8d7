import type { Command } from "commander";
import { firstValueFrom } from "rxjs";
import type { ServingFlags } from "../serving.js";
import { announce, stopSignals, webOptionsFrom, withServingFlags } from "../serving.js";

export function addLab(program: Command): void {
  withServingFlags(program.command("lab"))
    .description("see how the clustering methods work, on points, drives and pictures, until Ctrl-C")
    .action(async (flags: ServingFlags) => {
      const stopped = firstValueFrom(stopSignals());
      const { startWebServer } = await import("../../node/web/web-server.js");
      const { server, url } = await startWebServer(await webOptionsFrom(flags, "lab"));
      await announce("Lab", url, flags);
      await stopped;
      server.close().closeAllConnections();
    });
}

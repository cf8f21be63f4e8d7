import type { Command } from "commander";
import { firstValueFrom } from "rxjs";
import { pagesFolder } from "../package-paths.js";
import { announce, keysFrom, type ServingFlags, stopSignals, withServingFlags } from "../serving.js";

export function addLab(program: Command): void {
  withServingFlags(program.command("lab"))
    .description("see how the clustering methods work, on points, drives and pictures, until Ctrl-C")
    .action(async (flags: ServingFlags) => {
      const stopped = firstValueFrom(stopSignals());
      const { startWebServer } = await import("../../dashboard/server/web-server.js");
      const keys = await keysFrom(flags);
      const { server, url } = await startWebServer({ pagesFolder: pagesFolder("lab"), port: flags.port, keys });
      await announce("Lab", url, flags);
      await stopped;
      server.close().closeAllConnections();
    });
}

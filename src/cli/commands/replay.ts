import type { Command } from "commander";
import { STANDARD_INPUT } from "../../ingest/bytes.js";
import { openLog } from "../../ingest/open-log.js";
import { type JudgingFlags, setupFrom, withJudgingFlags } from "../judging.js";
import { remark } from "../output.js";
import { play } from "../playing.js";
import { LOG_HELP, openTrip, parseOptionsFrom } from "../reading.js";
import { type ServingFlags, serveDashboard, withServingFlags } from "../serving.js";
import { numberIn } from "../values.js";

export function addReplay(program: Command): void {
  withServingFlags(withJudgingFlags(program.command("replay")))
    .description("play a log into the dashboard")
    .argument("<log>", LOG_HELP)
    .option("--speed <factor>", "how many times as fast as it was driven", numberIn(0.1, 10_000), 1)
    .addHelpText("after", "\nIt starts when the page is opened.\n\nExample:\n  modewatch replay drive.csv --speed 4")
    .action(async (path: string, flags: JudgingFlags & ServingFlags & { speed: number }) => {
      const setup = await setupFrom(flags);
      // A bad file is refused before a browser opens on it.
      if (path !== STANDARD_INPUT)
        for await (const _ of openLog(path, { ...(await parseOptionsFrom(flags)), onRemark: undefined }).batches);
      const dashboard = await serveDashboard(flags, setup.units);
      await dashboard.watched;
      await play(await openTrip(path, flags), flags.speed, setup, dashboard);
      remark("The replay has ended. Press Ctrl-C to close the dashboard.");
    });
}

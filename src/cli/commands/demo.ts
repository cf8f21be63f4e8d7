import { join } from "node:path";
import type { Command } from "commander";
import { prepare } from "../../classify/setup.js";
import type { SpeedUnit } from "../../drive/units.js";
import { openLog } from "../../ingest/open-log.js";
import { unitsOption } from "../judging.js";
import { showProgress } from "../learning.js";
import { modeTable } from "../mode-table.js";
import { print } from "../output.js";
import { RECORDINGS_FOLDER } from "../package-paths.js";
import { play } from "../playing.js";
import { openTrips } from "../reading.js";
import { type ServingFlags, serveDashboard, withServingFlags } from "../serving.js";

export function addDemo(program: Command): void {
  withServingFlags(program.command("demo"))
    .description("learn from the sample recordings, and replay one on the dashboard until Ctrl-C")
    .addOption(unitsOption())
    .action(async (flags: ServingFlags & { units: SpeedUnit }) => {
      const { learn } = await import("../learner.js");
      const model = await learn(await openTrips([RECORDINGS_FOLDER], {}), { onProgress: showProgress });
      print(`${modeTable(model, flags.units)}\n`);
      const setup = prepare({ model, units: flags.units });
      const dashboard = await serveDashboard(flags, setup.units);
      await dashboard.watched;
      for (;;) await play(openLog(join(RECORDINGS_FOLDER, "demo.csv")), 1, setup, dashboard);
    });
}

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
import { serveReplay } from "../playing.js";
import { openTrips } from "../reading.js";
import { prepareDashboard, type ServingFlags, withServingFlags } from "../serving.js";

const INTERMISSION_MILLISECONDS = 10_000;

export function addDemo(program: Command): void {
  withServingFlags(program.command("demo"))
    .description("learn from the sample recordings, and replay one on the dashboard until Ctrl-C")
    .addOption(unitsOption())
    .action(async (flags: ServingFlags & { units: SpeedUnit }) => {
      const { learn } = await import("../learner.js");
      const model = await learn(await openTrips([RECORDINGS_FOLDER], {}), { onProgress: showProgress });
      print(`${modeTable(model, flags.units)}\n`);
      const setup = prepare({ model, units: flags.units });
      const dashboard = await prepareDashboard(flags, setup);
      await dashboard.session.replay(() => openLog(join(RECORDINGS_FOLDER, "demo.csv")), {});
      dashboard.finished.subscribe(() =>
        setTimeout(() => dashboard.session.control({ playing: true }), INTERMISSION_MILLISECONDS).unref(),
      );
      await serveReplay(dashboard, "", flags);
    });
}

import type { Command } from "commander";
import { debounceTime, filter, noop } from "rxjs";
import type { SpeedUnit } from "../../drive/units.js";
import { DEFAULT_SETTINGS } from "../../monitor/preferences.js";
import { unitsOption } from "../judging-flags.js";
import { showProgress } from "../learning-flags.js";
import { modeTable } from "../mode-table.js";
import { print } from "../output.js";
import { RECORDINGS_FOLDER } from "../package-paths.js";
import { openLogsWith } from "../reading-flags.js";
import { serveReplay } from "../serve-replay.js";
import { prepareDashboard, type ServingFlags, withServingFlags } from "../serving.js";

const INTERMISSION_MILLISECONDS = 10_000;

export function addDemo(program: Command): void {
  withServingFlags(program.command("demo"))
    .description("learn from the sample recordings, and replay a drive on the dashboard until Ctrl-C")
    .addOption(unitsOption())
    .action(async (flags: ServingFlags & { units: SpeedUnit }) => {
      const { learn } = await import("../../learn/learn.js");
      const model = await learn(await openLogsWith([RECORDINGS_FOLDER], {}), { onProgress: showProgress });
      print(`${modeTable(model, flags.units)}\n`);
      const modelName = "learned from the sample recordings";
      const dashboard = await prepareDashboard({ ...DEFAULT_SETTINGS, model, modelName, units: flags.units });
      const { session } = dashboard;
      const { demoRoads, openDemo } = await import("../../simulate/demo.js");
      session.useOwnRoads(await demoRoads());
      await session.replay(openDemo, noop);
      session.events
        .pipe(
          filter(({ type }) => type === "ended"),
          debounceTime(INTERMISSION_MILLISECONDS),
        )
        .subscribe(() => session.control({ playing: true }));
      await serveReplay(dashboard, "", flags);
    });
}

import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import type { Command } from "commander";
import { fuelUnitOf } from "../../drive/units.js";
import { describeSettings } from "../../monitor/preferences.js";
import { keepPreferences, PREFERENCES_FILE, settingsWith } from "../../node/files/preferences.js";
import type { JudgingFlags } from "../judging-flags.js";
import { fuelUnitOption, modelOption, preferencesFrom, withLimitFlags } from "../judging-flags.js";
import { printText } from "../output.js";

export function addSettings(program: Command): void {
  withLimitFlags(program.command("settings").addOption(modelOption()))
    .description("keep a model, limits and units, so that no flag need be repeated, and show what is kept")
    .addOption(fuelUnitOption())
    .option("--driver <name>", "who drives, where a trip does not say")
    .option("--reset", "forget all that is kept")
    .addHelpText("after", "\nExample:\n  modewatch settings --model my-car.json --units mph --top-speed 70")
    .action(async (flags: JudgingFlags & { reset?: boolean }, command: Command) => {
      if (flags.reset) await rm(PREFERENCES_FILE, { force: true });
      const chosen = preferencesFrom(flags);
      chosen.modelPath &&= resolve(chosen.modelPath);
      if (command.getOptionValueSource("units") === "default") chosen.units = undefined;
      // A model that does not load must not be kept.
      const settings = await settingsWith(chosen);
      if (Object.values(chosen).some((value) => value !== undefined)) await keepPreferences(chosen);
      const driver = settings.driver ? ` · Driver: ${settings.driver}` : "";
      printText(`${describeSettings(settings)} · Units: ${settings.units}, ${fuelUnitOf(settings)}${driver}`);
    });
}

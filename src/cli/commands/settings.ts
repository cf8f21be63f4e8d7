import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../../drive/input-error.js";
import type { SpeedUnit } from "../../drive/units.js";
import { fuelUnitOf, SPEED_UNITS } from "../../drive/units.js";
import { LONGEST_FACT } from "../../monitor/batch-rows.js";
import { describeSettings } from "../../monitor/preferences.js";
import { keepPreferences, PREFERENCES_FILE, settingsWith } from "../../node/files/preferences.js";
import { type Correction, HIGHEST_CORRECTION } from "../../roads/roads.js";
import type { JudgingFlags } from "../judging-flags.js";
import { fuelUnitOption, modelOption, preferencesFrom, roadsOption, withLimitFlags } from "../judging-flags.js";
import { printText } from "../output.js";

export function addSettings(program: Command): void {
  withLimitFlags(program.command("settings").addOption(modelOption()).addOption(roadsOption()))
    .description("keep a model, roads, limits and units, so that no flag need be repeated, and show what is kept")
    .addOption(fuelUnitOption())
    .option("--driver <name>", "who drives, where a trip does not say")
    .option(
      "--speed-limit <place=limit>",
      "correct the kept map at LATITUDE,LONGITUDE=LIMIT; 0 says that there is none",
    )
    .option("--reset", "forget all that is kept")
    .addHelpText("after", "\nExample:\n  modewatch settings --model my-car.json --units mph --top-speed 70")
    .action(async (flags: JudgingFlags & { reset?: boolean; speedLimit?: string }, command: Command) => {
      if ((flags.driver?.length ?? 0) > LONGEST_FACT)
        throw new InputError(`a driver's name may have ${LONGEST_FACT} characters at most`);
      if (flags.reset) await rm(PREFERENCES_FILE, { force: true });
      const chosen = preferencesFrom(flags);
      chosen.modelPath &&= resolve(chosen.modelPath);
      chosen.roadsPath &&= resolve(chosen.roadsPath);
      if (command.getOptionValueSource("units") === "default") chosen.units = undefined;
      // A file that does not load must not be kept.
      const settings = await settingsWith(chosen);
      if (flags.speedLimit !== undefined) {
        if (!settings.roads) throw new InputError("--speed-limit corrects a map, so keep one with --roads first");
        chosen.corrections = [
          ...settings.roads.correctedBy(correctionIn(flags.speedLimit, settings.units)).corrections,
        ];
      }
      if (Object.values(chosen).some((value) => value !== undefined)) await keepPreferences(chosen);
      const driver = settings.driver ? ` · Driver: ${settings.driver}` : "";
      printText(`${describeSettings(settings)} · Units: ${settings.units}, ${fuelUnitOf(settings)}${driver}`);
    });
}

function correctionIn(text: string, units: SpeedUnit): Correction {
  const [, latitude, longitude, limit] = (/^(-?[\d.]+), ?(-?[\d.]+)=(\d+)$/.exec(text) ?? []).map(Number);
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && limit <= HIGHEST_CORRECTION))
    throw new InputError(
      `--speed-limit takes a place and a limit up to ${HIGHEST_CORRECTION}, such as 47.1410,9.5209=50`,
    );
  return { latitude, longitude, limit: limit * SPEED_UNITS[units] };
}

import { type Command, Option } from "commander";
import { prepare, type Setup } from "../classify/setup.js";
import { LIMIT_PRESETS } from "../drive/limits.js";
import { SPEED_UNITS, type SpeedUnit } from "../drive/units.js";
import { FUELS } from "../model/fuel.js";
import { type ReadingFlags, withReadingFlags } from "./reading.js";
import { numberIn } from "./values.js";

/** The flags of every command that judges driving. */
export interface JudgingFlags extends ReadingFlags {
  model?: string;
  limits: keyof typeof LIMIT_PRESETS;
  topSpeed?: number;
  units: SpeedUnit;
  modesOnly?: boolean;
}

export function unitsOption(): Option {
  return new Option("--units <unit>", "the unit of speeds that you give and read")
    .choices(Object.keys(SPEED_UNITS))
    .default("km/h");
}

export function fuelOption(byDefault: string): Option {
  return new Option("--fuel <kind>", `what the car burns (default: ${byDefault})`).choices(Object.keys(FUELS));
}

export function withJudgingFlags(command: Command): Command {
  return withLimitFlags(
    withReadingFlags(command).option("--model <file>", "a model made by learn (default: the built-in one)"),
  );
}

export function withLimitFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--limits <preset>", "how much grip is safe to use")
        .choices(Object.keys(LIMIT_PRESETS))
        .default("dry"),
    )
    .option("--top-speed <speed>", "warn above this speed", numberIn(1, 500))
    .addOption(unitsOption());
}

export async function setupFrom({ model: path, limits, topSpeed, units, modesOnly }: JudgingFlags): Promise<Setup> {
  const model = path === undefined ? undefined : await (await import("../model/model-file.js")).loadModel(path);
  return prepare({
    model,
    units,
    modesOnly,
    limits: { ...LIMIT_PRESETS[limits], topSpeed: topSpeed && topSpeed * SPEED_UNITS[units] },
  });
}

import { type Command, Option } from "commander";
import type { Observable } from "rxjs";
import { of } from "rxjs";
import type { Alert, Assessment } from "../classify/assessment.js";
import { classifyAndRemark } from "../classify/coverage.js";
import { samplesOf } from "../classify/pipeline.js";
import type { Settings } from "../classify/setup.js";
import { prepare } from "../classify/setup.js";
import { LIMIT_PRESETS } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import { SPEED_UNITS, type SpeedUnit } from "../drive/units.js";
import { signalsOf } from "../model/features.js";
import { FUELS } from "../model/fuel.js";
import type { MonitorSettings } from "../monitor/events.js";
import type { LimitPreset, Preferences } from "../monitor/preferences.js";
import { keptPreferences, settingsWith } from "../node/files/preferences.js";
import { remark } from "./output.js";
import { type ReadingFlags, withReadingFlags } from "./reading-flags.js";
import { numberIn } from "./values.js";

const BUILT_IN = "built-in";
export const NONE = "none";
const FUEL_UNIT_NAMES = { "l/100km": "L/100 km", "us-mpg": "US mpg", "uk-mpg": "UK mpg" } as const;

/** The flags of every command that judges driving. */
export interface JudgingFlags extends ReadingFlags {
  model?: string;
  roads?: string;
  limits?: LimitPreset;
  topSpeed?: number | typeof NONE;
  units: SpeedUnit;
  fuelUnit?: keyof typeof FUEL_UNIT_NAMES;
  driver?: string;
  modesOnly?: boolean;
}

export function unitsOption(): Option {
  return new Option("--units <unit>", "the unit of speeds that you give and read")
    .choices(Object.keys(SPEED_UNITS))
    .default("km/h", "the kept one, or km/h");
}

export function fuelUnitOption(): Option {
  return new Option(
    "--fuel-unit <unit>",
    "how to tell fuel use (default: the kept one, or what goes with --units)",
  ).choices(Object.keys(FUEL_UNIT_NAMES));
}

export function roadsOption(): Option {
  return new Option("--roads <file>", `known roads, made by roads, or ${NONE} (default: the kept ones)`);
}

export function modelOption(): Option {
  return new Option(
    "--model <file>",
    `a model made by learn, or ${BUILT_IN} (default: the kept one, or the built-in one)`,
  );
}

export function fuelOption(byDefault: string): Option {
  return new Option("--fuel <kind>", `what the car runs on (default: ${byDefault})`).choices(Object.keys(FUELS));
}

export function withJudgingFlags(command: Command): Command {
  return withLimitFlags(withReadingFlags(command).addOption(modelOption()).addOption(roadsOption()));
}

export function withLimitFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--limits <preset>", "how much grip is safe to use (default: the kept one, or dry)").choices(
        Object.keys(LIMIT_PRESETS),
      ),
    )
    .option("--top-speed <speed>", `warn above this speed, or ${NONE}`, (text) =>
      text === NONE ? NONE : numberIn(1, 500)(text),
    )
    .addOption(unitsOption());
}

/** The top speed is in the units that are in force. */
export function preferencesFrom({
  model,
  roads,
  limits,
  topSpeed,
  units,
  fuelUnit,
  driver,
}: JudgingFlags): Preferences {
  return {
    modelPath: model === BUILT_IN ? null : model,
    roadsPath: roads === NONE ? null : roads,
    limits,
    topSpeed: topSpeed === NONE ? null : topSpeed && topSpeed * SPEED_UNITS[units],
    units,
    fuelUnit: fuelUnit && FUEL_UNIT_NAMES[fuelUnit],
    driver,
  };
}

export async function settingsFrom(flags: JudgingFlags): Promise<MonitorSettings> {
  return { ...(await settingsWith(preferencesFrom(flags))), modesOnly: flags.modesOnly ?? false };
}

/** Gives a command the kept units, unless it has been given others. */
export async function useKeptUnits(command: Command): Promise<void> {
  if (command.getOptionValueSource("units") !== "default" || command.getOptionValue("reset")) return;
  command.setOptionValueWithSource("units", (await keptPreferences()).units ?? "km/h", "default");
}

/** A log's assessments and alerts, and at their end the remarks on what could not be judged. */
export function judgeLog(log: Log, settings: Settings): Observable<Assessment | Alert> {
  log.askFor?.(signalsOf(settings.model));
  return samplesOf(log).pipe(classifyAndRemark(of(prepare(settings)), log.id, remark));
}

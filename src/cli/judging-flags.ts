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
import { BUILT_IN_MODEL } from "../model/built-in.js";
import { signalsOf } from "../model/features.js";
import { FUELS } from "../model/fuel.js";
import type { MonitorSettings } from "../monitor/events.js";
import { remark } from "./output.js";
import { type ReadingFlags, withReadingFlags } from "./reading-flags.js";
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

export async function settingsFrom(flags: JudgingFlags): Promise<MonitorSettings> {
  const { model: modelPath, limits, topSpeed, units, modesOnly = false } = flags;
  return {
    model:
      modelPath === undefined
        ? BUILT_IN_MODEL
        : await (await import("../node/files/model-file.js")).loadModel(modelPath),
    modelPath,
    limits: { ...LIMIT_PRESETS[limits], topSpeed: topSpeed && topSpeed * SPEED_UNITS[units] },
    units,
    modesOnly,
  };
}

/** A log's assessments and alerts, and at their end the remarks on what could not be judged. */
export function judgeLog(log: Log, settings: Settings): Observable<Assessment | Alert> {
  log.askFor?.(signalsOf(settings.model));
  return samplesOf(log).pipe(classifyAndRemark(of(prepare(settings)), log.id, remark));
}

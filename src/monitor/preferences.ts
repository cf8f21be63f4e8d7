import type { Limits } from "../drive/limits.js";
import { AXES, LIMIT_PRESETS } from "../drive/limits.js";
import type { FuelUnit, SpeedUnit } from "../drive/units.js";
import { speedIn } from "../drive/units.js";
import { BUILT_IN_MODEL } from "../model/built-in.js";
import type { Correction } from "../roads/roads.js";
import { Roads } from "../roads/roads.js";
import { baseName } from "../ui/words.js";
import type { MonitorSettings } from "./events.js";

export type LimitPreset = keyof typeof LIMIT_PRESETS;

/** What a user chooses once, and has kept. Null takes a choice back. */
export interface Preferences {
  modelPath?: string | null;
  roadsPath?: string | null;
  /** Of the map's speed limits. They hold for any roads file, and so outlast a newer map. */
  corrections?: Correction[];
  limits?: LimitPreset;
  /** In km/h. */
  topSpeed?: number | null;
  units?: SpeedUnit;
  fuelUnit?: FuelUnit | null;
  driver?: string | null;
}

export const DEFAULT_SETTINGS: MonitorSettings = {
  model: BUILT_IN_MODEL,
  limits: LIMIT_PRESETS.dry,
  units: "km/h",
  modesOnly: false,
};

/** Of the model and the roads, only a return to none of the user's is followed here, as any other has to be loaded. */
export function withPreferences(settings: MonitorSettings, chosen: Preferences): MonitorSettings {
  const { limits, topSpeed = settings.limits.topSpeed, units = settings.units } = chosen;
  const { fuelUnit = settings.fuelUnit, driver = settings.driver } = chosen;
  return {
    ...settings,
    ...(chosen.modelPath === null && { model: BUILT_IN_MODEL, modelPath: undefined, modelName: undefined }),
    ...(chosen.roadsPath === null && {
      roads: settings.roads?.own && new Roads([], [], settings.roads.own),
      roadsPath: undefined,
    }),
    limits: { ...(limits ? LIMIT_PRESETS[limits] : settings.limits), topSpeed: topSpeed ?? undefined },
    units,
    fuelUnit: fuelUnit ?? undefined,
    driver: driver || undefined,
  };
}

export function presetOf(limits: Limits): LimitPreset | undefined {
  const presets = Object.keys(LIMIT_PRESETS) as LimitPreset[];
  return presets.find((preset) => AXES.every((axis) => LIMIT_PRESETS[preset][axis] === limits[axis]));
}

export function modelNameOf({ modelPath, modelName }: Pick<MonitorSettings, "modelPath" | "modelName">): string {
  return modelPath === undefined ? (modelName ?? "built-in") : baseName(modelPath);
}

export function describeSettings(settings: MonitorSettings): string {
  const { limits, units } = settings;
  const top = limits.topSpeed ? ` · Top speed: ${speedIn(limits.topSpeed, units)}` : "";
  return `Model: ${modelNameOf(settings)} · Limits: ${presetOf(limits) ?? "custom"}${top}${settings.roadsPath ? ` · Roads: ${baseName(settings.roadsPath)}` : ""}`;
}

import { existsSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { InputError } from "../../drive/input-error.js";
import type { MonitorSettings } from "../../monitor/events.js";
import type { Preferences } from "../../monitor/preferences.js";
import { DEFAULT_SETTINGS, withPreferences } from "../../monitor/preferences.js";
import { refusalOf } from "./file-error.js";
import { PRIVATE, replaceFile } from "./replace-file.js";
import { USER_FOLDER } from "./user-folder.js";

export const PREFERENCES_FILE = join(USER_FOLDER, "settings.json");

export async function keptPreferences(): Promise<Preferences> {
  if (!existsSync(PREFERENCES_FILE)) return {};
  const { preferencesSchema } = await import("./preferences-schema.js");
  try {
    return preferencesSchema.parse(JSON.parse(readFileSync(PREFERENCES_FILE, "utf8")));
  } catch {
    throw new InputError(`${PREFERENCES_FILE}: these settings cannot be read. Run "modewatch settings --reset"`);
  }
}

export async function keepPreferences(change: Preferences): Promise<void> {
  await mkdir(USER_FOLDER, { recursive: true, mode: 0o700 }).catch(refusalOf(USER_FOLDER));
  await replaceFile(
    PREFERENCES_FILE,
    `${JSON.stringify(overlaid(await keptPreferences(), change), null, 2)}\n`,
    PRIVATE,
  );
}

/** The kept settings, where `chosen` does not say otherwise. */
export async function settingsWith(chosen: Preferences = {}): Promise<MonitorSettings> {
  const preferences = overlaid(await keptPreferences(), chosen);
  const { modelPath, roadsPath, corrections } = preferences;
  const settings = withPreferences(DEFAULT_SETTINGS, preferences);
  const explain = (what: "model" | "roads") => (error: Error) => {
    if (chosen[`${what}Path`]) throw error;
    throw new InputError(
      `${error.message}. It is kept as your ${what}; choose again with "modewatch settings --${what}"`,
    );
  };
  if (modelPath) {
    settings.model = await (await import("./model-file.js")).loadModel(modelPath).catch(explain("model"));
    settings.modelPath = modelPath;
  }
  if (roadsPath) {
    settings.roads = await (await import("./roads-file.js")).loadRoads(roadsPath, corrections).catch(explain("roads"));
    settings.roadsPath = resolve(roadsPath);
  }
  return settings;
}

function overlaid(below: Preferences, above: Preferences): Preferences {
  return { ...below, ...Object.fromEntries(Object.entries(above).filter(([, value]) => value !== undefined)) };
}

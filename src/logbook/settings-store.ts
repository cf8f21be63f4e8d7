import { formatModel } from "../model/model.js";
import { parseModel } from "../model/schema.js";
import type { MonitorSettings } from "../monitor/events.js";
import type { Store, StoredSettings } from "./store.js";

/** Stores the model once, however many trips it judges. */
export async function storeSettings(store: Store, settings: MonitorSettings): Promise<StoredSettings> {
  const { limits, units, modesOnly, modelPath, modelName, roadsPath, learnedBefore } = settings;
  const text = formatModel(settings.model);
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  const id = [...hash.subarray(0, 12)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  await store.transact(
    "write",
    async (tables) => (await tables.get("models", id)) ?? tables.put("models", { id, text }),
  );
  return { limits, units, modesOnly, modelPath, modelName, roadsPath, learnedBefore, model: id };
}

/** Without their roads, which only judging needs. */
export async function loadSettings(store: Store, settings: StoredSettings): Promise<MonitorSettings> {
  const stored = await store.transact("read", (tables) => tables.get("models", settings.model));
  return { ...settings, model: parseModel(stored?.text ?? "", "the trip's model") };
}

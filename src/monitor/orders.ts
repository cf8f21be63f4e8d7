import type { Settings } from "../classify/setup.js";
import { checkModel } from "../model/schema.js";

/** The model and limits that a fleet has for a vehicle. */
export type Orders = Pick<Settings, "model" | "limits" | "units">;

export const FLEET_MODEL_NAME = "the fleet's";

export function parseOrders(text: string, name = "the fleet's model"): Orders {
  const { model, limits, units } = JSON.parse(text);
  return { model: checkModel(model, name), limits, units };
}

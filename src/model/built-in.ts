import json from "./built-in.json" with { type: "json" };
import type { Model } from "./model.js";

/** Learned from `recordings/`. A test validates it, so that start-up need not. */
export const BUILT_IN_MODEL = json as Model;

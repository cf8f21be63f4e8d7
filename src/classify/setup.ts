import { AXES, BRISK, LIMIT_PRESETS, type Limits } from "../drive/limits.js";
import type { SpeedUnit } from "../drive/units.js";
import { BUILT_IN_MODEL } from "../model/built-in.js";
import type { Model } from "../model/model.js";
import { ModeTracker } from "../model/tracker.js";
import type { Roads } from "../roads/roads.js";
import { Foresight } from "./foresight.js";

export interface Settings {
  model: Model;
  limits: Limits;
  /** The unit of the speeds in advice. */
  units: SpeedUnit;
  /** Switches the physical limits off, to judge a model. */
  modesOnly: boolean;
  roads?: Roads;
}

/** Settings, and what can be worked out from them once. One setup serves any number of trips at a time. */
export interface Setup extends Settings {
  tracker: ModeTracker;
  foresight: Foresight;
  /** The lowest load, in m/s², at which any limit speaks. */
  calmGrip: number;
}

export function prepare(settings: Partial<Settings> = {}): Setup {
  const { model = BUILT_IN_MODEL, limits = LIMIT_PRESETS.dry, units = "km/h", modesOnly = false, roads } = settings;
  const calmGrip = Math.min(...AXES.flatMap((axis) => [limits[axis], BRISK[axis]]));
  return {
    model,
    limits,
    units,
    modesOnly,
    roads,
    calmGrip,
    tracker: new ModeTracker(model),
    foresight: new Foresight(model, limits),
  };
}

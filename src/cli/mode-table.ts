import { SPEED_UNITS, type SpeedUnit } from "../drive/units.js";
import { byLevelThenSpeed, type Model, weightsOf } from "../model/model.js";
import { formatTable } from "../ui/text-table.js";
import { percent } from "../ui/words.js";

export function modeTable(model: Model, units: SpeedUnit): string {
  const shares = weightsOf(model);
  const modes = model.modes.map((mode, index) => ({ ...mode, share: shares[index] })).sort(byLevelThenSpeed);
  const rows = modes.map(({ name, typical, verdict, share }) => [
    name,
    `${Math.round(typical.speed / SPEED_UNITS[units])} ${units}`,
    typical.throttle === undefined ? "-" : `${Math.round(typical.throttle)}%`,
    percent(share),
    verdict,
  ]);
  return formatTable([["Mode", "Speed", "Throttle", "Time", "Verdict"], ...rows], [1, 2, 3]);
}

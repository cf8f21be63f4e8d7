import { type SpeedUnit, speedIn } from "../drive/units.js";
import type { Model } from "../model/model.js";
import { sharesOf } from "../model/model.js";
import { formatTable } from "../ui/text-table.js";
import { percent } from "../ui/words.js";

export function modeTable(model: Model, units: SpeedUnit): string {
  const shares = sharesOf(model);
  const rows = model.modes.map(({ name, typical, verdict, risk, inherited }, index) => [
    name,
    speedIn(typical.speed, units),
    typical.throttle === undefined ? "-" : `${Math.min(100, Math.round(typical.throttle))}%`,
    inherited && shares[index] === 0 ? "inherited" : percent(shares[index]),
    percent(risk),
    verdict,
  ]);
  return formatTable([["Mode", "Speed", "Throttle", "Time", "Risk", "Verdict"], ...rows], [1, 2, 3, 4]);
}

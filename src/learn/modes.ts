import { InputError } from "../drive/input-error.js";
import type { Feature } from "../model/features.js";
import { byLevelThenSpeed, MOST_MODES, type Mode } from "../model/model.js";
import type { Group } from "./grouping.js";
import { type Identity, ModeStatistics } from "./mode-statistics.js";
import { describeMode, distinguish } from "./names.js";
import type { Stratum } from "./strata.js";
import type { LearningSeries } from "./table.js";

/** Makes a mode of each group, whichever method made the groups. */
export function makeModes(series: LearningSeries, groups: readonly Group[], features: readonly Feature[]): Mode[] {
  if (groups.length > MOST_MODES)
    throw new InputError(`that makes ${groups.length} modes, and a model may have ${MOST_MODES}. Ask for fewer`);
  const statistics = groups.map(() => new ModeStatistics(features));
  const labels = new Int8Array(series.length).fill(-1);
  groups.forEach(({ rows }, label) => {
    for (const row of rows) {
      labels[row] = label;
      statistics[label].add(series, row);
    }
  });

  let previous = -1;
  labels.forEach((label, row) => {
    if (series.breaks.has(row)) previous = -1;
    if (label < 0) return;
    if (previous >= 0 && label !== previous) statistics[previous].countChange(label);
    previous = label;
  });

  const fallback = overallGaussian(series, groups, features);
  const modes = sortModes(
    groups.map(({ stratum }, label) => statistics[label].toMode(identityOf(stratum), groups.length, fallback)),
  );
  const names = distinguish(modes.map((mode) => mode.name || describeMode(mode, features)));
  return modes.map((mode, label) => ({ ...mode, name: names[label] }));
}

/** An everyday mode's name has to wait for its statistics. */
function identityOf(stratum: Stratum | undefined): Identity {
  if (!stratum) return { name: "", verdict: "safe" };
  return { name: stratum.name, verdict: stratum.manoeuvre.level, manoeuvre: stratum.manoeuvre };
}

function sortModes(modes: readonly Mode[]): Mode[] {
  const sorted = modes.toSorted(byLevelThenSpeed);
  return sorted.map((mode) => ({ ...mode, rates: sorted.map((to) => mode.rates[modes.indexOf(to)]) }));
}

/** Stands in for a feature that none of a mode's members had, as when only the town drives had steering. */
function overallGaussian(series: LearningSeries, groups: readonly Group[], features: readonly Feature[]) {
  const overall = new ModeStatistics(features);
  const everyRow = 7;
  for (const { rows, stratum } of groups) {
    if (!stratum) for (let index = 0; index < rows.length; index += everyRow) overall.add(series, rows[index]);
  }
  return overall.gaussian(false);
}

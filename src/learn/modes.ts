import { Fit } from "../model/fit.js";
import type { Mode } from "../model/model.js";
import { layoutOf, ModeStatistics } from "./mode-statistics.js";
import { nameModes } from "./names.js";
import type { Space } from "./space.js";
import type { LearningSeries } from "./table.js";
import { SLOT } from "./table.js";

/** Modes that are being learned, and the rows of a series that are given to them. */
export class ModesInTraining {
  private readonly slots: number[];
  private readonly values: Float64Array;
  /** By row. */
  readonly owners: (ModeStatistics | undefined)[];

  constructor(
    private readonly series: LearningSeries,
    private readonly space: Space,
    readonly all: ModeStatistics[],
  ) {
    this.slots = series.slotsOf(space.features);
    this.values = new Float64Array(layoutOf(space.features).size);
    this.owners = new Array(series.length).fill(undefined);
  }

  /** Makes a mode of some rows. */
  add(rows: readonly number[]): void {
    const statistics = new ModeStatistics(this.space);
    for (const row of rows) this.give(row, statistics);
    this.all.push(statistics);
  }

  /** Gives each row to the mode that fits it best, if that is within `reach` standard deviations. Returns the rest. */
  absorb(rows: readonly number[], reach: number): number[] {
    const { all } = this;
    if (all.length === 0) return [...rows];
    const fit = new Fit({ features: [...this.space.features], modes: all.map((own) => own.toMode([])) });
    return rows.filter((row) => {
      this.series.read(row, this.slots, this.values);
      fit.measure(this.values, fit.best);
      if (fit.distance <= reach ** 2) this.give(row, all[fit.best]);
      return fit.distance > reach ** 2;
    });
  }

  /** Counts how the modes followed each other, once all rows have been given. */
  countChanges(): void {
    let previous: ModeStatistics | undefined;
    this.owners.forEach((owner, row) => {
      if (this.series.breaks.has(row)) previous = undefined;
      if (owner && previous && owner !== previous) previous.countChange(owner);
      previous = owner ?? previous;
    });
  }

  private give(row: number, statistics: ModeStatistics): void {
    const { series, values } = this;
    series.read(row, this.slots, values);
    series.readSequel(row, values, this.slots.length);
    values[values.length - 2] = series.at(row, SLOT.speed);
    values[values.length - 1] = series.at(row, SLOT.throttle);
    statistics.add(values);
    this.owners[row] = statistics;
  }
}

/** The finished modes, each with a name. */
export function modesOf(all: readonly ModeStatistics[], space: Space): Mode[] {
  return nameModes(
    all.map((own) => own.toMode(all)),
    space,
  );
}

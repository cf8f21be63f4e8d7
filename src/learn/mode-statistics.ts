import type { Gaussian } from "../cluster/mixture/gaussian.js";
import { Moments, significant } from "../cluster/mixture/moments.js";
import { CHANNELS, present } from "../drive/channels.js";
import { roundTo } from "../drive/units.js";
import type { Feature } from "../model/features.js";
import { FEATURES, SLOT } from "../model/features.js";
import type { Mode } from "../model/model.js";
import type { LearningSeries } from "./table.js";
import { ROW_SECONDS } from "./table.js";

/** A manoeuvre is the same at any speed and pedal, even if the few seconds of it on record had just one. */
const LEAST_MANOEUVRE_SPREAD: Partial<Record<Feature, number>> = {
  speed: 50,
  throttle: 25,
  lateral: 0.7,
  longitudinal: 0.7,
};

/** What a mode is called and how it is judged; the rest follows from its members. */
export type Identity = Pick<Mode, "name" | "verdict" | "manoeuvre">;

/** Gathers a mode's members, whichever method chose them. */
export class ModeStatistics {
  seconds = 0;
  /** How often it gave way to each other mode. */
  private readonly changes: number[] = [];
  private readonly moments: Moments;
  private readonly typical = new Moments([SLOT.speed, SLOT.throttle]);

  constructor(private readonly features: readonly Feature[]) {
    this.moments = new Moments(features.map((feature) => SLOT[feature]));
  }

  /** Carries on from a mode that was learned before. */
  static from(mode: Mode, features: readonly Feature[]): ModeStatistics {
    const statistics = new ModeStatistics(features);
    statistics.seconds = mode.seconds;
    statistics.changes.push(...mode.rates.map((rate) => rate * mode.seconds));
    statistics.moments.addGaussian(mode, mode.seconds);
    statistics.typical.add(typicalRow(mode), 0, mode.seconds);
    return statistics;
  }

  add(series: LearningSeries, row: number, membership = 1): void {
    const seconds = membership * ROW_SECONDS;
    this.seconds += seconds;
    const features = series.features(row);
    this.moments.add(features, 0, seconds);
    this.typical.add(features, 0, seconds);
  }

  countChange(to: number): void {
    this.changes[to] = (this.changes[to] ?? 0) + 1;
  }

  fade(share: number): void {
    this.seconds *= share;
    this.changes.forEach((count, to) => {
      this.changes[to] = count * share;
    });
    this.moments.fade(share);
    this.typical.fade(share);
  }

  gaussian(isManoeuvre: boolean, fallback?: Gaussian): Gaussian {
    const least = isManoeuvre ? LEAST_MANOEUVRE_SPREAD : {};
    // Real signals sit on exact values, which would make a mode a spike.
    const leastSpreads = this.features.map((feature) => least[feature] ?? CHANNELS[feature].feature.leastSpread);
    return this.moments.gaussian(leastSpreads, fallback);
  }

  toMode({ name, verdict, manoeuvre }: Identity, modeCount: number, fallback?: Gaussian): Mode {
    const throttle = present(roundTo(this.typical.mean(1), 1));
    return {
      name,
      verdict,
      ...(manoeuvre && { manoeuvre }),
      seconds: significant(this.seconds),
      typical: { speed: roundTo(this.typical.mean(0), 1), ...(throttle !== undefined && { throttle }) },
      ...this.gaussian(manoeuvre !== undefined, fallback),
      rates: Array.from({ length: modeCount }, (_, to) => significant((this.changes[to] ?? 0) / this.seconds)),
    };
  }
}

function typicalRow({ typical }: Mode): Float64Array {
  const row = new Float64Array(FEATURES.length);
  row[SLOT.speed] = typical.speed;
  row[SLOT.throttle] = typical.throttle ?? Number.NaN;
  return row;
}

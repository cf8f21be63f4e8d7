import type { Sample } from "../../drive/channels.js";
import { present } from "../../drive/channels.js";
import type { Remark } from "../../drive/log.js";
import type { Position } from "../../drive/track.js";
import { metresBetween, positionOf } from "../../drive/track.js";
import { KMH_PER_MPS } from "../../drive/units.js";
import { NeedsFlagError } from "../format-error.js";
import { mapFlag, quote } from "../quote.js";
import type { Candidate } from "./candidate.js";
import type { Chooser } from "./chooser.js";
import { SPEED_SLOT } from "./chooser.js";
import { factorOf } from "./units.js";

const UNITS = ["km/h", "mph", "m/s", "knots"];
/** Miles and knots are 15% apart, and a speedometer may be 4% off. */
const TOLERANCE = 0.065;
/** The speed is compared with a witness over stretches of at least this many seconds and metres. */
const STRETCH = { seconds: 2, metres: 30 };
/** An odometer is exact only as it turns over, and that is known to one reading. So its stretches hold this many. */
const ODOMETER_READINGS = 20;
/** So many stretches settle the unit at once. Fewer do at the log's end, if they are long enough in all. */
export const ENOUGH_STRETCHES = 15;
const LEAST_METRES = 100;
/** A log is refused after this many seconds with no witness at all, or this many rows with no answer. */
const LONGEST_WAIT = 30;
const MOST_HELD = 500_000;

/** Compares the distance that a speed adds up to with the metres that something else has measured. */
export class Witness {
  readonly ratios: number[] = [];
  metres = 0;
  private from: { time: number; covered: number } | undefined;

  /** `metres` are since the stretch began. Tells whether a new one begins here. */
  add(time: number, covered: number, metres: number): boolean {
    const { from } = this;
    if (from && (Math.abs(time - from.time) < STRETCH.seconds || metres < STRETCH.metres)) return false;
    if (from && covered > from.covered) {
      this.ratios.push((KMH_PER_MPS * metres) / (covered - from.covered));
      this.metres += metres;
    }
    this.from = { time, covered };
    return true;
  }

  /** By the median, which a tunnel or a wild fix does not move. */
  get unit(): string | undefined {
    const median = this.ratios.toSorted((a, b) => a - b)[this.ratios.length >> 1];
    return UNITS.find((unit) => Math.abs(median / (factorOf("speed", unit) as number) - 1) <= TOLERANCE);
  }
}

/** Holds samples back until the positions, an odometer or another speed show the unit of a speed that states none. */
export class SpeedUnitFinder {
  private readonly held: Sample[] = [];
  /** Those whose speed is in the unknown unit. */
  private readonly unscaled: Sample[] = [];
  private readonly witnesses = {
    "the positions": new Witness(),
    "the odometer": new Witness(),
    "another speed": new Witness(),
  };
  /** The speed as logged, times the seconds. */
  private covered = 0;
  private fix: Position | undefined;
  private odometer: { latest: number; from: number; readings: number } | undefined;
  private otherMetres = 0;

  constructor(
    private readonly speed: Candidate,
    private readonly chooser: Chooser,
    private readonly remark: Remark,
  ) {}

  /** Gives all the samples so far, once the unit is settled. */
  add(sample: Sample): Sample[] | undefined {
    const { held, speed, chooser } = this;
    const elapsed = Math.max(0, sample.time - (held.at(-1)?.time ?? sample.time));
    held.push(sample);
    if (sample.speed !== undefined && chooser.chosen[SPEED_SLOT] === speed) this.unscaled.push(sample);
    this.covered += Math.abs(speed.latest) * elapsed;
    const hasNews = this.hearWitnesses(sample, elapsed);
    const settled = hasNews
      ? this.settle(({ ratios }) => ratios.length > 0 && ratios.length % ENOUGH_STRETCHES === 0)
      : undefined;
    const hasWitness = () => chooser.candidates.some((own) => own.isPosition || isStated(own));
    if (!settled && (held.length > MOST_HELD || (sample.time - held[0].time > LONGEST_WAIT && !hasWitness())))
      return this.end();
    return settled;
  }

  /** Refuses the log if its unit cannot be told. */
  end(): Sample[] {
    const settled = this.settle(({ metres }) => metres >= LEAST_METRES);
    if (settled) return settled;
    const { name, isOptional } = this.speed.source;
    if (isOptional) return this.scale(Number.NaN);
    throw new NeedsFlagError(
      `${quote(name)} has no unit, and nothing else in the log shows it. Choose ${UNITS.join(", ")}, as in ${mapFlag("speed", name, "km/h")}`,
      0,
    );
  }

  /** Tells whether a stretch has ended. */
  private hearWitnesses(sample: Sample, elapsed: number): boolean {
    const { time, odometer } = sample;
    const { witnesses, covered } = this;
    const other = this.chooser.candidates.find((own) => isStated(own) && own.alive);
    this.otherMetres += (Math.abs(other?.latest ?? 0) * elapsed) / KMH_PER_MPS;
    const bySpeed = other !== undefined && witnesses["another speed"].add(time, covered, this.otherMetres);
    if (bySpeed) this.otherMetres = 0;

    const fix = positionOf(sample);
    const byFix =
      fix !== undefined && witnesses["the positions"].add(time, covered, metresBetween(this.fix ?? fix, fix));
    if (byFix) this.fix = fix;

    const byOdometer = odometer !== undefined && this.hearOdometer(time, odometer);
    return bySpeed || byFix || byOdometer;
  }

  private hearOdometer(time: number, km: number): boolean {
    this.odometer ??= { latest: km, from: km, readings: ODOMETER_READINGS };
    const { odometer, witnesses, covered } = this;
    const isExact = ++odometer.readings >= ODOMETER_READINGS && km !== odometer.latest;
    odometer.latest = km;
    const hasEnded = isExact && witnesses["the odometer"].add(time, covered, 1000 * (km - odometer.from));
    if (hasEnded) this.odometer = { latest: km, from: km, readings: 0 };
    return hasEnded;
  }

  private settle(isReady: (witness: Witness) => boolean): Sample[] | undefined {
    const [name, witness] = Object.entries(this.witnesses).find(([, own]) => isReady(own) && own.unit) ?? [];
    const unit = witness?.unit;
    if (unit === undefined) return undefined;
    this.remark(`${quote(this.speed.source.name)} has no unit; by ${name} it is in ${unit}`);
    return this.scale(factorOf("speed", unit) as number);
  }

  /** NaN leaves the speed out. */
  private scale(factor: number): Sample[] {
    const { speed } = this;
    speed.factor = factor;
    speed.needsUnit = false;
    speed.min *= factor;
    speed.max *= factor;
    if (Number.isNaN(factor)) this.chooser.chosen[SPEED_SLOT] = undefined;
    for (const sample of this.unscaled) sample.speed = present((sample.speed as number) * factor);
    return this.held;
  }
}

const isStated = ({ slot, needsUnit }: Candidate) => slot === SPEED_SLOT && !needsUnit;

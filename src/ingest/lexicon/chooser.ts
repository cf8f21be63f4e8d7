import type { Channel, Sample } from "../../drive/channels.js";
import { blankSample, CHANNEL_NAMES, CHANNELS } from "../../drive/channels.js";
import { positionOf } from "../../drive/track.js";
import { FormatError, NeedsFlagError } from "../format-error.js";
import { mapFlag, quote, quoteSome } from "../quote.js";
import { recogniseAxis, VECTORS } from "./axes.js";
import { LEAST_TRACTION_VOLTS, type PowerFactor, powerFactorOf, recogniseAmps } from "./battery.js";
import { Candidate } from "./candidate.js";
import { type Claim, claimByName } from "./claim.js";
import { type Doubt, describeAssumedUnit, describeDoubt, likeliestFirst } from "./doubts.js";
import { type Mapping, refersTo } from "./mapping.js";
import { recognise, type Source, splitUnit, wordsOf } from "./recognise.js";
import { factorOf, unitsOf } from "./units.js";

/** A sample as it is read. A phone's raw axes are in it, by their places, with NaN for those that its row lacks. */
export type RawSample = Sample & { axes?: number[] };

/** One of the files of an app that writes one for each sensor. */
export interface Part {
  hasSpeed: boolean;
  /** Adds what the app's format and the file's name say of a column. */
  describe(source: Source): Source;
}

/** A parked car's GPS wanders, so a speed shows life only from this many km/h. */
const MOVING = 10;
export const SPEED_SLOT = CHANNEL_NAMES.indexOf("speed");
/** No steering wheel turns further, and no heading in radians is larger. */
const MOST_RADIANS = 4 * Math.PI;
const MOST_SOURCES = 20_000;
const NO_AXES = Array.from({ length: 3 * VECTORS.length }, () => Number.NaN);
const BLANK_WITH_AXES: RawSample = { ...blankSample(), axes: undefined };
const NO_CHANNEL = { meaning: undefined, rank: 0, unit: undefined };

/**
 * Decides which source serves each channel, for every format. Some formats name a source only when it first speaks,
 * and a live log cannot be read twice, so the choice is made as readings come: the best source that has shown life.
 */
export class Chooser {
  private readonly known = new Map<string, Candidate | undefined>();
  readonly sources: Source[] = [];
  readonly doubts: Doubt[] = [];
  readonly candidates: Candidate[] = [];
  /** By slot. */
  readonly chosen: (Candidate | undefined)[] = CHANNEL_NAMES.map(() => undefined);
  /** The best source of each of a phone's axes, by place. */
  readonly axes: (Candidate | undefined)[] = [];
  /** True where the format fills `chosen` itself, by evidence of its own. */
  isChosenByFormat = false;
  private sample: RawSample = blankSample();
  private volts = Number.NaN;

  constructor(
    readonly mappings: readonly Mapping[],
    private readonly signals: readonly string[] = [],
    private readonly part?: Part,
  ) {}

  get needsSpeed(): boolean {
    return this.part?.hasSpeed ?? true;
  }

  /** Undefined for a source that serves no channel. `id` tells apart two that are described alike. */
  consider(
    source: Source & { column?: number },
    id = `${wordsOf(source.name).join("")} ${source.unit?.trim().toLowerCase()}`,
    claimOf: (source: Source) => Claim | undefined = claimByName,
  ): Candidate | undefined {
    if (this.known.has(id)) return this.known.get(id);
    if (this.known.size >= MOST_SOURCES) throw new FormatError(`it names more than ${MOST_SOURCES} different signals`);
    const described = { ...source, ...this.part?.describe(source) };
    const candidate = this.asSignal(
      source,
      this.fromName(described, claimOf) ?? this.asAxis(described) ?? this.asPowerFactor(described),
    );
    this.known.set(id, candidate);
    this.sources.push(source);
    if (candidate) this.candidates.push(candidate);
    return candidate;
  }

  /** For a format that names its sources in every row. */
  considerOnce(id: string, describe: () => Source): Candidate | undefined {
    return this.known.has(id) ? this.known.get(id) : this.consider(describe(), id);
  }

  /** Takes one reading, as logged. Tells whether it calls for a sample. */
  offer(candidate: Candidate, logged: number): boolean {
    if (candidate.powerFactor) this.followVolts(candidate, candidate.powerFactor, logged);
    if (Number.isNaN(logged + candidate.factor)) return false;
    if (candidate.signal !== undefined) this.sample.signals = { ...this.sample.signals, [candidate.signal]: logged };
    const { channel } = candidate.recognition;
    if (channel === undefined) return this.offerAxis(candidate, logged) || candidate.signal !== undefined;
    const value = logged * candidate.factor;
    if (candidate.isPosition && !this.isInRange(candidate, value)) return false;
    if (candidate.mayBeRadians && Math.abs(value) > MOST_RADIANS) candidate.mayBeRadians = false;
    candidate.samples++;
    candidate.latest = value;
    if (value < candidate.min) candidate.min = value;
    if (value > candidate.max) candidate.max = value;
    if (!candidate.alive)
      candidate.alive = candidate.slot === SPEED_SLOT ? value >= MOVING && value < 250 : value !== 0;
    if (this.chosen[candidate.slot] !== candidate && !this.takesOver(candidate)) return candidate.signal !== undefined;
    if (candidate.mayBeRadians) return candidate.signal !== undefined;
    this.sample[channel] = value;
    return !candidate.isPosition || (!this.chosen[SPEED_SLOT] && positionOf(this.sample) !== undefined);
  }

  /** Lets go of any chosen source that is not among these, as when a new header has dropped its column. */
  keepOnly(candidates: readonly (Candidate | undefined)[]): void {
    this.chosen.forEach((holder, slot) => {
      if (!candidates.includes(holder) && candidates.some((other) => other?.slot === slot))
        this.chosen[slot] = undefined;
    });
  }

  /** The readings offered since the last sample. */
  take(time: number): RawSample {
    const { sample } = this;
    sample.time = time;
    // Adding a key to each sample would be many times slower.
    this.sample = this.axes.length > 0 ? { ...BLANK_WITH_AXES } : blankSample();
    return sample;
  }

  get hasPositions(): boolean {
    const channels = this.candidates.map(({ recognition }) => recognition.channel);
    return channels.includes("latitude") && channels.includes("longitude");
  }

  /** Refuses a log in which the user's sources are absent, or in which nothing clearly gives the speed. */
  demandSpeed(kind: string): void {
    if (!this.needsSpeed) return;
    for (const mapping of this.mappings) {
      if (this.hasFound(mapping)) continue;
      throw new FormatError(
        `no ${kind} ${quote(mapping.source)} for --map ${mapping.channel}, among ${this.likelyNames(mapping.channel)}`,
      );
    }
    const speeds = this.candidates
      .filter(({ slot }) => slot === SPEED_SLOT)
      .sort((a, b) => a.recognition.rank - b.recognition.rank);
    const [best] = speeds;
    const rivals = speeds.filter(({ recognition }) => recognition.rank === best.recognition.rank);
    const isVague = best && !best.mapped && (best.recognition.meaning?.vague ?? !best.recognition.meaning);
    // The same name in two units is one speed.
    const differ =
      new Set(rivals.map(({ factor }) => factor)).size < rivals.length ||
      new Set(rivals.map(({ source }) => splitUnit(source).text.trim())).size > 1;
    if (isVague && differ && !this.isChosenByFormat) throw this.ambiguous(rivals.map(({ source }) => source));
    if (best || this.hasPositions) return;
    const doubtful = likeliestFirst(this.doubts, "speed").map(({ source }) => source);
    if (doubtful.length > 0) throw this.ambiguous(doubtful);
    // Other channels show that it is a log all the same.
    throw new (this.candidates.length > 0 ? NeedsFlagError : FormatError)(
      `no speed ${kind} among ${this.likelyNames("speed")}. Name it with ${mapFlag("speed", kind.toUpperCase(), "km/h")}`,
    );
  }

  /** Notes that a source holds what its channel cannot. */
  distrust({ source, recognition }: Candidate, cell: string): void {
    if (!recognition.channel || this.doubts.some((doubt) => doubt.source === source)) return;
    this.doubts.push({ source, channel: recognition.channel, why: `it holds ${quote(cell)}`, rank: recognition.rank });
  }

  /** What was left out of channels that nothing else serves, and the units that nothing shows. */
  remarksOnDoubts(): string[] {
    for (const { source, slot, mayBeRadians, max } of this.chosen.filter((own) => own !== undefined)) {
      const channel = CHANNEL_NAMES[slot];
      // Apps log a heading of 0 or -1 throughout when there is no fix.
      if (mayBeRadians && (channel !== "heading" || max > 0))
        this.doubts.push({ source, channel, why: "it has no unit, and may be in radians", rank: -1 });
    }
    const unserved = CHANNEL_NAMES.filter(
      (channel, slot) => channel !== "time" && channel !== "odometer" && (this.chosen[slot]?.mayBeRadians ?? true),
    );
    return [
      ...unserved.flatMap((channel) => likeliestFirst(this.doubts, channel).slice(0, 1).map(describeDoubt)),
      ...this.candidates.flatMap((candidate) => describeAssumedUnit(candidate) ?? []),
    ];
  }

  /** The model's name for a source that it asks for. Of two that are called alike, the first serves. */
  signalFor(source: Source): string | undefined {
    return this.signals.find(
      (signal) => refersTo({ source: signal }, source) && !this.candidates.some((own) => own.signal === signal),
    );
  }

  private hasFound({ channel, source }: Mapping): boolean {
    if (source === "none" || channel === "time") return true;
    const found = this.candidates.find((own) => own.mapped && own.recognition.channel === channel);
    if (!found?.powerFactor) return found !== undefined;
    return this.candidates.some(({ powerFactor }) => powerFactor?.kind === "volts");
  }

  private asSignal(source: Source, forChannel: Candidate | undefined): Candidate | undefined {
    const signal = this.signalFor(source);
    if (signal === undefined) return forChannel;
    if (forChannel?.isPosition)
      throw new FormatError(`${quote(source.name)} tells where the car is, which no model may hold`);
    const candidate = forChannel ?? new Candidate(source, NO_CHANNEL, 1, false);
    candidate.signal = signal;
    return candidate;
  }

  private asAxis(source: Source): Candidate | undefined {
    const axis = recogniseAxis(source);
    if (!axis) return undefined;
    const candidate = new Candidate(source, NO_CHANNEL, axis.factor, false);
    candidate.axis = axis;
    if (axis.rank < (this.axes[axis.place]?.axis?.rank ?? Infinity)) this.axes[axis.place] = candidate;
    return candidate;
  }

  private asPowerFactor(source: Source): Candidate | undefined {
    const mapping = this.mappings.find(({ channel }) => channel === "power");
    const powerFactor = powerFactorOf(source, mapping);
    const recognition = powerFactor?.kind === "amps" ? recogniseAmps(source) : NO_CHANNEL;
    return powerFactor && Object.assign(new Candidate(source, recognition, 1, mapping !== undefined), { powerFactor });
  }

  private followVolts(candidate: Candidate, { kind, scale }: PowerFactor, logged: number): void {
    if (kind === "amps") candidate.factor = (scale * this.volts) / 1000;
    else if (scale * logged >= LEAST_TRACTION_VOLTS) this.volts = scale * logged;
  }

  private offerAxis(candidate: Candidate, logged: number): boolean {
    const { axis } = candidate;
    if (!axis || this.axes[axis.place] !== candidate) return false;
    this.sample.axes ??= NO_AXES.slice();
    this.sample.axes[axis.place] = logged * axis.factor;
    return true;
  }

  private fromName(source: Source, claimOf: (source: Source) => Claim | undefined): Candidate | undefined {
    const mapping = this.mappings.find((own) => own.channel !== "time" && refersTo(own, source));
    if (mapping) return this.fromMapping(mapping, source);
    const claim = claimOf(source);
    if (!claim) return undefined;
    const { channel, rank } = claim.recognition;
    if (channel === "time" || this.mappings.some((own) => own.channel === channel)) return undefined;
    if ("factor" in claim) return new Candidate(source, claim.recognition, claim.factor, false);
    this.doubts.push({ source, channel, why: claim.doubt, rank });
    return undefined;
  }

  private fromMapping({ channel, unit: given }: Mapping, source: Source): Candidate {
    const unit = given ?? splitUnit(source).unit;
    const factor = unit === undefined ? 1 : factorOf(channel, unit);
    if (factor !== undefined)
      return new Candidate(source, { channel, meaning: undefined, rank: 0, unit }, factor, true);
    throw new FormatError(
      `${quote(source.name)} is in ${quote(unit ?? "")}, which is no unit of ${channel}. Give one, as in ${mapFlag(channel, source.name, unitsOf(channel)[0])}`,
    );
  }

  /** Some loggers write positions in minutes, or as whole numbers, and do not say so. */
  private isInRange(candidate: Candidate, value: number): boolean {
    const [low, high] = CHANNELS[CHANNEL_NAMES[candidate.slot]].range;
    if (value >= low && value <= high) return true;
    this.distrust(candidate, `${value}`);
    return false;
  }

  private takesOver(candidate: Candidate): boolean {
    if (this.isChosenByFormat) return false;
    const holder = this.chosen[candidate.slot];
    const isBetter =
      !holder ||
      (candidate.alive === holder.alive ? candidate.recognition.rank < holder.recognition.rank : candidate.alive);
    // The unit of one speed at a time can be looked for.
    if (!isBetter || (candidate.needsUnit && holder?.needsUnit && holder.max > 0)) return false;
    this.chosen[candidate.slot] = candidate;
    return true;
  }

  ambiguous(sources: (Source & { column?: number })[]): FormatError {
    const [{ name, column }] = sources;
    const isTwice = sources.filter((source) => source.name === name).length > 1 && column !== undefined;
    const flag = mapFlag("speed", isTwice ? `#${column + 1}` : name, splitUnit(sources[0]).unit ? undefined : "km/h");
    return new NeedsFlagError(
      `the speed may be ${quoteSome(sources.map((source) => source.name))}. Name it, as in ${flag}`,
    );
  }

  private likelyNames(channel: Channel): string {
    const likely = this.sources.filter((source) => recognise(source)?.channel === channel);
    return quoteSome((likely.length > 0 ? likely : this.sources).map(({ name }) => name).filter(Boolean));
  }
}

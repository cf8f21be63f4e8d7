import { Moments, significant } from "../cluster/mixture/moments.js";
import { seededRandom } from "../cluster/random.js";
import { present } from "../drive/channels.js";
import { AXES, worse } from "../drive/limits.js";
import { roundTo } from "../drive/units.js";
import type { Feature } from "../model/features.js";
import { isLoad } from "../model/features.js";
import type { Mode, Sequel } from "../model/model.js";
import type { Space } from "./space.js";
import { ROW_SECONDS } from "./table.js";

/** The risks from which a mode has each verdict. */
const RISKS = { caution: 0.03, unsafe: 0.2 };
/** A mode that was seen for about this many seconds shows little of how it varies, so but for its loads it varies as all driving does. */
const FEW_SECONDS = 60;
const SHOWN_MEMBERS = 40;

/** What a mode keeps however its members change. */
export type Identity = Partial<Pick<Mode, "name" | "verdict" | "advice" | "learnedVerdict">>;

/** The places in a row for `ModeStatistics`, which begins with the features. */
export function layoutOf({ length }: readonly Feature[]) {
  const passed = length + AXES.length;
  return {
    growth: length,
    passed,
    speed: passed + AXES.length,
    throttle: passed + AXES.length + 1,
    size: passed + AXES.length + 2,
  };
}

/** Gathers a mode's members, whichever method chose them. */
export class ModeStatistics {
  seconds = 0;
  private inherited = 0;
  private riskySeconds = 0;
  /** How often it gave way to each other mode. */
  private readonly changes = new Map<ModeStatistics, number>();
  /** Of the features and the growths; and the plain means of the rest. */
  private readonly moments: Moments;
  private readonly means: Moments[];
  private members: (number | null)[][] = [];
  private readonly random = seededRandom(1);
  private readonly layout;

  constructor(
    private readonly space: Space,
    public identity: Identity = {},
  ) {
    this.layout = layoutOf(space.features);
    const { passed, size } = this.layout;
    this.moments = new Moments([...Array(passed).keys()]);
    this.means = Array.from({ length: size - passed }, (_, at) => new Moments([passed + at]));
  }

  /** Carries on from a model's modes. */
  static from(modes: readonly Mode[], space: Space): ModeStatistics[] {
    const all = modes.map((mode) => new ModeStatistics(space, mode));
    modes.forEach((mode, from) => {
      all[from].addMode(mode);
      for (const [to, rate] of mode.rates.entries()) all[from].countChange(all[to], rate * mode.seconds);
    });
    return all;
  }

  add(values: Float64Array): void {
    const { passed } = this.layout;
    this.seconds += ROW_SECONDS;
    if (values[passed] || values[passed + 1] || values[passed + 2]) this.riskySeconds += ROW_SECONDS;
    this.moments.add(values, 0, ROW_SECONDS);
    for (let at = 0; at < this.means.length; at++) this.means[at].add(values, 0, ROW_SECONDS);
    // Each member so far has the same chance of being shown.
    const place = Math.floor((this.random() * this.seconds) / ROW_SECONDS);
    if (this.members.length < SHOWN_MEMBERS || place < SHOWN_MEMBERS)
      this.members[this.members.length < SHOWN_MEMBERS ? this.members.length : place] = this.space.features.map(
        (_, at) => (Number.isNaN(values[at]) ? null : Number(values[at].toPrecision(3)) + 0),
      );
  }

  countChange(to: ModeStatistics, count = 1): void {
    this.changes.set(to, (this.changes.get(to) ?? 0) + count);
  }

  fade(share: number): void {
    this.seconds *= share;
    this.inherited *= share;
    this.riskySeconds *= share;
    for (const [to, count] of this.changes) this.changes.set(to, count * share);
    for (const moments of [this.moments, ...this.means]) moments.fade(share);
  }

  /** `all` are the model's modes, in order. A mode that has no name yet gets an empty one. */
  toMode(all: readonly ModeStatistics[]): Mode {
    const { seconds, inherited, space, members } = this;
    const [speed, throttle] = this.means.slice(-2).map((moments) => present(roundTo(moments.mean(0), 1)));
    const risk = roundTo(this.riskySeconds / seconds, 4);
    const doubt = FEW_SECONDS / (FEW_SECONDS + seconds);
    const leastSpreads = space.leastSpreads.map((least, at) =>
      isLoad(space.features[at]) ? least : Math.max(least, doubt * Math.sqrt(space.overall.covariance[at][at])),
    );
    return {
      name: this.identity.name ?? "",
      ...this.verdictsAt(risk),
      risk,
      seconds: significant(seconds),
      ...(inherited > 0 && { inherited: significant(inherited) }),
      typical: { speed: speed ?? 0, ...(throttle !== undefined && { throttle }) },
      ...this.moments.gaussian(leastSpreads, space.overall),
      leadsTo: Object.fromEntries(AXES.flatMap((axis, at) => this.sequelOn(at).map((sequel) => [axis, sequel]))),
      rates: all.map((to) => Number(((this.changes.get(to) ?? 0) / seconds).toPrecision(3))),
      members: space.features.map((_, at) => members.map((member) => member[at])),
    };
  }

  /** Calm driving never talks a mode out of what it has learned, and a verdict that the user has changed stays. */
  private verdictsAt(risk: number): Pick<Mode, "verdict" | "advice" | "learnedVerdict"> {
    const { learnedVerdict: before = "safe", verdict = before, advice } = this.identity;
    const learnedVerdict = worse(before, risk >= RISKS.unsafe ? "unsafe" : risk >= RISKS.caution ? "caution" : "safe");
    return { verdict: verdict === before ? learnedVerdict : verdict, ...(advice && { advice }), learnedVerdict };
  }

  private sequelOn(axis: number): Sequel[] {
    const { moments } = this;
    const at = this.layout.growth + axis;
    if (Number.isNaN(moments.mean(at))) return [];
    const covariance = this.space.features.map((_, feature) => significant(moments.covariance(at, feature)));
    const [growth, variance] = [moments.mean(at), Math.max(0, moments.covariance(at, at))].map(significant);
    return [{ risk: roundTo(this.means[axis].mean(0), 4), growth, variance, covariance }];
  }

  private addMode({ seconds, inherited = 0, risk, typical, mean, covariance, leadsTo, members = [] }: Mode): void {
    const sequels = AXES.map((axis) => leadsTo[axis]);
    this.seconds = seconds;
    this.inherited = inherited;
    this.riskySeconds = risk * seconds;
    this.members = (members[0] ?? []).map((_, member) => members.map((values) => values[member]));
    const joint = [
      ...covariance.map((row, feature) => [...row, ...sequels.map((own) => own?.covariance[feature] ?? 0)]),
      ...sequels.map((own) => [
        ...(own?.covariance ?? mean),
        ...sequels.map((other) => (own && other === own ? own.variance : 0)),
      ]),
    ];
    this.moments.addGaussian(
      { mean: [...mean, ...sequels.map((own) => own?.growth ?? Number.NaN)], covariance: joint },
      seconds,
    );
    const rest = [...sequels.map((own) => own?.risk), typical.speed, typical.throttle];
    rest.forEach((value, at) => {
      this.means[at].addGaussian({ mean: [value ?? Number.NaN], covariance: [[0]] }, seconds);
    });
  }
}

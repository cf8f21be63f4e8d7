import { compare, fitLine, startAgreement } from "../../../drive/agreement.js";
import type { Channel } from "../../../drive/channels.js";
import { CHANNELS } from "../../../drive/channels.js";
import type { Candidate } from "../../lexicon/candidate.js";
import type { Source } from "../../lexicon/recognise.js";

/** Two speeds agree within this many km/h and this share: a speedometer reads high, and a wheel turns wider. */
const SPEED_TOLERANCE = { kmh: 3, share: 0.08 };
/** The votes of this many comparisons are remembered. */
const MOST_VOTES = 40;
/** The yaw rate must have varied by this much, in (°/s)² over all comparisons, to say anything of the steering. */
const LEAST_TURNING = 100;
const LEAST_CORRELATION = 0.8;
/** From a truck to a small car, against a typical car's steering. */
const STEERING_GAINS = [0.25, 2];
const SILENT_SECONDS = 3;

/** A signal that claims a channel, and what its readings have shown. */
export class Contender {
  /** As logged, and in the channel's unit. */
  logged = Number.NaN;
  value = Number.NaN;
  heardAt = -Infinity;
  /** The usual seconds between its readings. */
  interval = 0;
  /** How often it has gone from one possible value to another. */
  changes = 0;
  /** Above 0 where other signals bear it out, and below 0 where they contradict it. */
  support = 0;
  private readonly turning = startAgreement();
  private readonly range: readonly [number, number];

  /** One that is in `doubt` has no candidate. It is followed all the same, as it is worth offering only if it moves. */
  constructor(
    readonly source: Source,
    readonly channel: Channel,
    readonly rank: number,
    readonly candidate: Candidate | undefined,
    readonly doubt: string | undefined,
  ) {
    this.range = doubt ? [-Infinity, Infinity] : CHANNELS[channel].range;
  }

  hear(time: number, logged: number): void {
    const value = logged * (this.candidate?.factor ?? 1);
    if (!(value >= this.range[0] && value <= this.range[1])) return;
    if (this.heardAt > -Infinity) {
      if (logged !== this.logged) this.changes++;
      this.interval += (time - this.heardAt - this.interval) / (this.interval > 0 ? 8 : 1);
    }
    this.logged = logged;
    this.value = value;
    this.heardAt = time;
  }

  isHeard(time: number): boolean {
    return time - this.heardAt < SILENT_SECONDS + 2 * this.interval;
  }

  agreesOnSpeed({ value }: Contender): boolean {
    return (
      Math.abs(Math.abs(value) - Math.abs(this.value)) <= SPEED_TOLERANCE.kmh + SPEED_TOLERANCE.share * Math.abs(value)
    );
  }

  vote(isBorneOut: boolean): void {
    this.support = Math.max(-MOST_VOTES, Math.min(MOST_VOTES, this.support + (isBorneOut ? 1 : -1)));
  }

  /** Both in °/s: the yaw rate that a steering angle would give a typical car, and the one that is measured. */
  compareTurning(steered: number, measured: number): void {
    compare(this.turning, steered, measured, 1);
    const { gain, correlation, evidence, spread } = fitLine(this.turning);
    if (Math.max(evidence, spread) < LEAST_TURNING) return;
    const size = Math.abs(gain);
    this.support = correlation >= LEAST_CORRELATION && size >= STEERING_GAINS[0] && size <= STEERING_GAINS[1] ? 1 : -1;
  }
}

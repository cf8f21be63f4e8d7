// Accelerations are in m/s².

import { lagShare } from "../units.js";
import { History } from "./history.js";
import type { Vector } from "./vector.js";
import { cross, direction, dot, plus, scaled, size, ZERO } from "./vector.js";

/** A dongle's speed is prompt, and an iPhone's can be two seconds late. Each of these seconds is tried. */
const LATENESSES = [0, 0.3, 0.6, 0.9, 1.2, 1.6, 2, 2.5];
/** Bends show nothing of the lateness, so the usual one wins unless another fits better by this much for each second. */
const USUAL_LATENESS = 0.6;
const PREFERENCE = 0.01;
/** Gentler driving than this shows nothing of the direction. */
const LEAST_LOAD = 0.6;
/** In (m/s²)²·s: one pulling away, or one ordinary bend. */
const ENOUGH_EVIDENCE = 3;
const MEMORY_SECONDS = 60;
/** The push must follow the car's motion this closely, and be within this factor of its size. */
const LEAST_CORRELATION = { toFind: 0.75, toKeep: 0.6 };
const MOST_SCALE = 1.7;

/** The sums of a least-squares fit, for one lateness. */
interface Trial {
  lateness: number;
  votes: Vector;
  loads: number;
  pushes: number;
}

const correlationOf = ({ votes, loads, pushes }: Trial) => size(votes) / Math.sqrt(loads * pushes) || 0;
const meritOf = (trial: Trial) => correlationOf(trial) - PREFERENCE * Math.abs(trial.lateness - USUAL_LATENESS);

/**
 * Finds which way the car goes, in a phone's axes, and how late its speed comes. The push is forwards as the speed rises,
 * and to the left in a left bend, so each push votes for a direction.
 */
export class ForwardFinder {
  /** Undefined until the drive has shown it. */
  forward: Vector | undefined;
  lateness = USUAL_LATENESS;
  private readonly pushes = new History();
  /** Upwards in a left bend, by the size of its lateral acceleration. */
  private readonly bends = new History();
  private readonly trials = LATENESSES.map((lateness): Trial => ({ lateness, votes: ZERO, loads: 0, pushes: 0 }));

  sense(time: number, push: Vector, bend: Vector, elapsed: number): void {
    this.pushes.add(time, push, elapsed);
    this.bends.add(time, bend, elapsed);
  }

  /** The m/s that the car has gained since the moment of which a speed tells. */
  gainSince(heardAt: number): number {
    return dot(this.pushes.between(heardAt - this.lateness, heardAt), this.forward ?? ZERO);
  }

  /** The speeds that were heard at these two times have this `slope`. */
  compare(from: number, to: number, slope: number): void {
    for (const trial of this.trials) this.vote(trial, from - trial.lateness, to - trial.lateness, slope);
    const best = this.trials.reduce((most, trial) => (meritOf(trial) > meritOf(most) ? trial : most));
    const scale = size(best.votes) / best.loads;
    const isShown =
      best.loads >= ENOUGH_EVIDENCE &&
      correlationOf(best) >= LEAST_CORRELATION[this.forward ? "toKeep" : "toFind"] &&
      Math.max(scale, 1 / scale) <= MOST_SCALE;
    this.forward = isShown ? direction(best.votes) : undefined;
    this.lateness = best.lateness;
  }

  private vote(trial: Trial, from: number, to: number, slope: number): void {
    if (!this.pushes.reaches(from)) return;
    const seconds = to - from;
    const [push, bend] = [this.pushes, this.bends].map((history) => scaled(history.between(from, to), 1 / seconds));
    const load = Math.hypot(slope, size(bend));
    if (load < LEAST_LOAD) return;
    const kept = 1 - lagShare(seconds, MEMORY_SECONDS);
    trial.votes = plus(scaled(trial.votes, kept), plus(cross(push, bend), push, slope), seconds);
    trial.loads = kept * trial.loads + seconds * load ** 2;
    trial.pushes = kept * trial.pushes + seconds * dot(push, push);
  }
}

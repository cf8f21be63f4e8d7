import { between, type Random } from "../cluster/random.js";
import { roundTo } from "../drive/units.js";
import type { Intent } from "./driver.js";
import type { Vehicle } from "./vehicle.js";

const EPISODE_KINDS = ["cornering", "braking", "swerving", "accelerating"] as const;
export type EpisodeKind = (typeof EPISODE_KINDS)[number];

/** An unsafe manoeuvre that the driver was made to do, in seconds from the start. */
export interface Episode {
  kind: EpisodeKind;
  start: number;
  end: number;
}

interface Script {
  /** The m/s at which it can begin. */
  speeds: readonly [number, number];
  seconds: readonly [number, number];
  /** The m/s² that the driver asks for. */
  load: readonly [number, number];
  /** `progress` runs from 0 to 1, and `load` has the sign of the side to turn to. */
  intent(progress: number, load: number, speed: number): Intent;
}

const SCRIPTS: Record<EpisodeKind, Script> = {
  cornering: {
    speeds: [11, 45],
    seconds: [5, 8],
    load: [6, 9],
    intent: (progress, load, speed) => ({
      acceleration: -0.3,
      curvature: (load * Math.min(1, 3 * progress, 5 * (1 - progress))) / speed ** 2,
      reaction: 0.25,
    }),
  },
  braking: {
    speeds: [17, 45],
    seconds: [2.8, 3.4],
    load: [5.8, 8],
    intent: (progress, load) => ({
      acceleration: -Math.abs(load) * Math.min(1, 2.5 * (1 - progress)),
      curvature: 0,
      reaction: 0.2,
    }),
  },
  swerving: {
    speeds: [13, 45],
    seconds: [3.5, 4.5],
    load: [7.5, 10],
    intent: (progress, load, speed) => ({
      acceleration: -0.5,
      curvature: (load * Math.sin(3 * Math.PI * progress)) / speed ** 2,
      reaction: 0.1,
    }),
  },
  accelerating: {
    speeds: [2, 5],
    seconds: [2.5, 3],
    load: [6, 7],
    intent: (_, load) => ({ acceleration: Math.abs(load), curvature: 0, reaction: 0.2 }),
  },
};

const FIRST_DUE = 6;
/** Episodes keep this many seconds apart, and one that cannot begin gives way to the next kind after as long. */
const PAUSE = 10;

/** Takes the controls from the driver now and then, and keeps the record of it. */
export class Director {
  readonly episodes: Episode[] = [];
  private load = 0;
  private turn = 0;
  private readyAt = FIRST_DUE;

  constructor(
    private readonly wanted: number,
    private readonly duration: number,
    private readonly random: Random,
  ) {}

  /** What the driver must do instead of following the road, if anything. */
  direct(car: Vehicle, time: number): Intent | undefined {
    const latest = this.episodes.at(-1);
    if (latest && time < latest.end) {
      const progress = (time - latest.start) / (latest.end - latest.start);
      return SCRIPTS[latest.kind].intent(progress, this.load, Math.max(car.speed, 5));
    }
    if (this.episodes.length < this.wanted && time >= this.readyAt) this.tryToBegin(car, time);
    return undefined;
  }

  private tryToBegin(car: Vehicle, time: number): void {
    const kind = EPISODE_KINDS[(this.turn + Math.floor((time - this.readyAt) / PAUSE)) % EPISODE_KINDS.length];
    const { speeds, seconds, load } = SCRIPTS[kind];
    const settled = Math.abs(car.lateral) < 1 && car.longitudinal > -0.5;
    if (!settled || car.speed < speeds[0] || car.speed > speeds[1] || time + seconds[1] > this.duration) return;

    const end = roundTo(time + between(this.random, ...seconds), 2);
    this.load = between(this.random, ...load) * (this.random() < 0.5 ? -1 : 1);
    this.episodes.push({ kind, start: time, end });
    this.turn = EPISODE_KINDS.indexOf(kind) + 1;
    this.readyAt = Math.max(end + PAUSE, FIRST_DUE + (this.episodes.length * this.duration) / this.wanted);
  }
}

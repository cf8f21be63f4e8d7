import { lateralDemand, lateralFromYaw, TYPICAL_CAR } from "../../../drive/car.js";
import type { Channel } from "../../../drive/channels.js";
import { CHANNEL_NAMES } from "../../../drive/channels.js";
import type { Chooser } from "../../lexicon/chooser.js";
import type { Doubt } from "../../lexicon/doubts.js";
import type { Contender } from "./contender.js";
import { LIKELY_RANK, UNNAMED_RANK } from "./signal-claims.js";

/** A set speed changes now and then. A real one has soon changed this often. */
const LIVELY_CHANGES = 4;
/** In km/h. Below it, all speeds agree, and steering turns the car too little to compare. */
const MOVING = 10;
/** Readings that are further apart than this many seconds would make the warnings late. */
const SLOW_INTERVAL = 0.15;

/** Chooses each channel's signal by what the readings have shown so far, and then by name. */
export class Contest {
  private readonly byChannel = new Map<Channel, Contender[]>();
  private readonly winners = new Map<Channel, Contender | undefined>();

  constructor(private readonly chooser: Chooser) {
    chooser.isChosenByFormat = true;
  }

  enter(contender: Contender): void {
    this.byChannel.set(contender.channel, [...this.of(contender.channel), contender]);
  }

  of(channel: Channel): readonly Contender[] {
    return this.byChannel.get(channel) ?? [];
  }

  /** Compares the latest readings with each other. */
  compare(time: number): void {
    const moving = (channel: Channel) =>
      this.of(channel).filter((own) => own.candidate && own.changes > 0 && own.isHeard(time));
    compareSpeeds(moving("speed").filter(({ candidate }) => !candidate?.needsUnit));
    const speed = this.winners.get("speed");
    if (speed && !speed.candidate?.needsUnit && speed.value >= MOVING)
      compareTurning(moving("steering"), moving("yaw"), speed.value);
  }

  choose(time: number): void {
    for (const [channel, all] of this.byChannel) {
      const heard = all.filter((own) => own.candidate && own.isHeard(time));
      const holder = this.winners.get(channel);
      const winner = channel === "speed" ? bestSpeed(heard, holder) : bestOf(heard.filter(mayServe), holder);
      // One that has only fallen silent stays, so that its next reading counts.
      if (!winner && holder && !holder.isHeard(time)) continue;
      this.winners.set(channel, winner);
      this.chooser.chosen[CHANNEL_NAMES.indexOf(channel)] = winner?.candidate;
    }
  }

  /** The signals that have moved, but that nothing bears out. */
  doubts(): Doubt[] {
    return [...this.byChannel.values()].flat().flatMap(({ source, channel, rank, changes, support, doubt }) => {
      if (changes === 0 || support < 0 || (channel === "steering" && rank >= UNNAMED_RANK)) return [];
      return { source, channel, rank, why: doubt ?? "no other signal bears it out" };
    });
  }
}

function compareSpeeds(speeds: readonly Contender[]): void {
  const friends = speeds.map((own) => speeds.filter((other) => own.agreesOnSpeed(other)).length);
  const lively = (own: Contender) => own.changes >= LIVELY_CHANGES && own.value >= MOVING;
  const most = Math.max(...friends.filter((_, at) => lively(speeds[at])));
  // Where no two agree, nothing is learned of either.
  if (most > 1) for (const [at, own] of speeds.entries()) own.vote(friends[at] > most / 2);
}

function compareTurning(steerings: readonly Contender[], yaws: readonly Contender[], speed: number): void {
  const steered = ({ value }: Contender) => lateralDemand(TYPICAL_CAR, speed, value) / lateralFromYaw(speed, 1);
  const [steering, yaw] = [bestOf(steerings), bestOf(yaws)];
  if (!steering || !yaw) return;
  for (const own of steerings) own.compareTurning(steered(own), yaw.value);
  for (const own of yaws) own.compareTurning(steered(steering), own.value);
}

function mayServe({ channel, candidate, rank, changes, support }: Contender): boolean {
  if (candidate?.mapped) return true;
  const needsSupport = rank >= UNNAMED_RANK || (channel === "yaw" && candidate?.recognition.unit === undefined);
  return changes > 0 && (!needsSupport || support > 0);
}

/** The first by these marks, each of which outweighs all after it. A tie leaves the channel with its holder. */
function bestOf(contenders: readonly Contender[], holder?: Contender): Contender | undefined {
  const marksOf = (own: Contender) => [
    Number(own.support < 0),
    -Math.min(own.changes, LIVELY_CHANGES),
    Number(own.candidate?.needsUnit || own.candidate?.mayBeRadians),
    Number(own.interval > SLOW_INTERVAL),
    own.rank,
    Number(own !== holder),
  ];
  const marked = contenders.map((own) => ({ own, marks: marksOf(own) }));
  marked.sort((a, b) => a.marks.reduce((order, mark, at) => order || mark - b.marks[at], 0));
  return marked[0]?.own;
}

/** A car that stands has no speed that moves, so a clear name will do until one does. */
function bestSpeed(speeds: readonly Contender[], holder?: Contender): Contender | undefined {
  const hasMoved = (own: Contender) =>
    own.changes > 0 && (own === holder || own.candidate?.alive || own.value >= MOVING);
  const isCredible = (own: Contender) =>
    own.rank < LIKELY_RANK || own.candidate?.mapped || own.value === 0 || own.changes >= LIVELY_CHANGES;
  const best = bestOf(
    speeds.filter((own) => (own.candidate?.needsUnit ? hasMoved(own) || speeds.length === 1 : isCredible(own))),
    holder,
  );
  const isRival = (own: Contender) =>
    own !== best && own.rank === best?.rank && own.changes >= LIVELY_CHANGES && !own.agreesOnSpeed(best);
  const isGuess = best && best.rank >= LIKELY_RANK && best.support <= 0 && best !== holder && speeds.some(isRival);
  return isGuess ? undefined : best;
}

import type { Sample } from "../../drive/channels.js";
import type { Remark } from "../../drive/log.js";
import { Completer } from "../completer.js";
import { type Fields, flattened, numberIn, sourceAt } from "../formats/json-fields.js";
import type { Candidate } from "../lexicon/candidate.js";
import { Chooser, SPEED_SLOT } from "../lexicon/chooser.js";
import { describeDoubt } from "../lexicon/doubts.js";
import type { ParseOptions } from "../log-parser.js";
import { quote } from "../quote.js";
import { MessageClock } from "./message-clock.js";
import { keyOfPid, type Report, reportIn } from "./publishers.js";

/** A latitude and a longitude on topics of their own are one position if they come within this many seconds. */
const SAME_FIX = 0.5;
/** After this many messages with no speed, the user is told what they held. */
const PATIENCE = 20;
const MOST_REMARKS = 50;

/** Reads the messages of one vehicle through the lexicon. */
export class MessageReader {
  private readonly chooser: Chooser;
  private readonly completer: Completer;
  private readonly clock: MessageClock;
  private readonly said = new Set<string>();
  /** The first that has given a speed or a position. */
  private vehicle: string | undefined;
  /** Where each of its speeds and positions comes from. */
  private readonly topics = new Map<string, string>();
  private unused = 0;
  private half: Sample | undefined;
  private heldSpeed: number | undefined;

  constructor(
    { mappings = [], signals }: ParseOptions,
    private readonly remark: Remark,
  ) {
    this.chooser = new Chooser(mappings, signals);
    this.completer = new Completer(this.chooser);
    const ofTime = mappings.find(({ channel }) => channel === "time");
    this.clock = new MessageClock(ofTime, remark);
  }

  /** Gives the reason for one that is malformed, and nothing for one that is of no use. */
  read(topic: string, payload: Fields | number | string): Sample | string | undefined {
    const { chooser } = this;
    const report = reportIn(topic, payload);
    const fields = flattened(report.fields);
    const known = chooser.sources.length;
    const found = this.readingsIn(fields, report);
    if (!this.isOurs(topic, report.vehicle, found) || (report.keyOf && found.length === 0)) return undefined;
    const bad = found.find(({ candidate, value }) => !isReading(value) && candidate.slot === SPEED_SLOT);
    if (bad) return `${quote(bad.candidate.source.name)} is not a number`;

    const timeKey = Object.keys(report.keyOf ? fields : {}).find((name) => report.keyOf?.(name) === "time_s");
    const time = this.clock.timeOf(topic, report.keyOf ? pick(fields, timeKey) : fields, timeKey);
    if (typeof time !== "number" || found.length === 0) return typeof time === "string" ? time : undefined;
    for (const { candidate, value } of found) chooser.offer(candidate, isReading(value) ? value : Number.NaN);
    if (chooser.sources.length > known) for (const text of chooser.remarksOnDoubts()) this.sayOnce(text);
    const sample = this.withWholePosition(chooser.take(time));
    if (found.some(({ candidate }) => candidate === chooser.chosen[SPEED_SLOT])) this.heldSpeed = sample.speed;
    if (report.holdsSpeed) sample.speed = this.heldSpeed;
    return this.completer.complete(sample);
  }

  private readingsIn(fields: Fields, { keyOf }: Report): { candidate: Candidate; value: number | undefined }[] {
    return Object.keys(fields).flatMap((name) => {
      const candidate = this.chooser.considerOnce(name, () => {
        const key = keyOf ? (keyOf(name) ?? "") : keyOfPid(name);
        return key === undefined ? sourceAt(name) : { name, key };
      });
      if (!candidate?.needsUnit) return candidate ? { candidate, value: numberIn(fields[name]) } : [];
      // A live warning cannot wait until other readings have shown the unit.
      this.sayOnce(describeDoubt({ source: candidate.source, channel: "speed", why: "it has no unit", rank: 0 }));
      return [];
    });
  }

  /** A topic above or below the vehicle's is its own, unless it gives what another does: then they are two vehicles. */
  private isOurs(topic: string, vehicle: string, found: { candidate: Candidate }[]): boolean {
    const { topics } = this;
    const motions = found.flatMap(({ candidate: { slot, isPosition, source, recognition } }) =>
      slot === SPEED_SLOT || isPosition ? `${slot} ${recognition.rank} ${source.name.split("/").at(-1)}` : [],
    );
    if (motions.length > 0) this.vehicle ??= vehicle;
    if (this.vehicle === undefined) {
      if (++this.unused === PATIENCE) this.sayWhatIsMissing();
      return false;
    }
    const rival = motions.map((motion) => topics.get(motion)).find((other) => other !== undefined && other !== topic);
    const [shorter, longer] = [`${vehicle}/`, `${this.vehicle}/`].sort((a, b) => a.length - b.length);
    if (rival === undefined && longer.startsWith(shorter)) {
      for (const motion of motions) topics.set(motion, topic);
      return true;
    }
    const [ours, theirs] = rival === undefined ? [this.vehicle, vehicle] : [rival, topic];
    if (found.length > 0)
      this.sayOnce(`following ${quote(ours)} and ignoring ${quote(theirs)}, as a monitor watches one vehicle`);
    return false;
  }

  private sayWhatIsMissing(): void {
    try {
      this.chooser.demandSpeed("key");
    } catch (error) {
      this.sayOnce((error as Error).message);
    }
  }

  private withWholePosition(sample: Sample): Sample {
    const { half } = this;
    if ((sample.latitude === undefined) === (sample.longitude === undefined)) return sample;
    const isPair =
      half &&
      Math.abs(sample.time - half.time) <= SAME_FIX &&
      (half.latitude === undefined) !== (sample.latitude === undefined);
    this.half = isPair ? undefined : sample;
    const [latitude, longitude] = isPair ? [sample.latitude ?? half.latitude, sample.longitude ?? half.longitude] : [];
    return { ...sample, latitude, longitude };
  }

  private sayOnce(text: string): void {
    if (this.said.has(text) || this.said.size >= MOST_REMARKS) return;
    this.said.add(text);
    this.remark(text);
  }
}

const isReading = (value: number | undefined): value is number => value !== undefined && Math.abs(value) !== Infinity;
const pick = (fields: Fields, key: string | undefined) => (key === undefined ? {} : { [key]: fields[key] });

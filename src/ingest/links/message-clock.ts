import type { Remark } from "../../drive/log.js";
import type { Fields } from "../formats/json-fields.js";
import { timeKeyAmong } from "../formats/json-lines.js";
import { isUnitPlain, ROWS_FOR_UNIT, Timekeeper } from "../formats/timekeeper.js";
import type { Mapping } from "../lexicon/mapping.js";
import { recognise } from "../lexicon/recognise.js";
import { quote } from "../quote.js";

interface Timed {
  key: string;
  timekeeper?: Timekeeper;
  stamps: string[];
}

const MOST_TOPICS = 1000;

/** Gives messages their own times, and those that have none the time at which they arrive. */
export class MessageClock {
  private readonly byTopic = new Map<string, Timed>();
  /** The source's clock, less the wall's. */
  private offset = 0;

  constructor(
    private readonly mapping: Mapping | undefined,
    private readonly remark: Remark,
  ) {}

  /** A reason if its time is wrong, and nothing while the first few show the unit of a time that states none. */
  timeOf(topic: string, fields: Fields, knownKey?: string): number | string | undefined {
    const now = Date.now() / 1000;
    const timed = this.byTopic.get(topic) ?? this.findKey(topic, fields, knownKey);
    if (!timed) return now + this.offset;
    const { key, stamps } = timed;
    const stamp = fields[key];
    if (typeof stamp !== "number" && typeof stamp !== "string") return `no ${quote(key)}`;
    if (!timed.timekeeper) {
      const unit = this.mapping?.unit ?? recognise({ name: key })?.unit;
      if (stamps.at(-1) !== `${stamp}`) stamps.push(`${stamp}`);
      if (!isUnitPlain(`${stamp}`, unit) && stamps.length < ROWS_FOR_UNIT) return undefined;
      timed.timekeeper = new Timekeeper(key, unit, unit ? [] : stamps.splice(0), { facts: {}, remark: this.remark });
    }
    const time = timed.timekeeper.ofValue(stamp);
    if (!Number.isFinite(time)) return `${quote(key)} is no time`;
    this.offset = time - now;
    return time;
  }

  private findKey(topic: string, fields: Fields, knownKey?: string): Timed | undefined {
    const key = knownKey ?? timeKeyAmong(Object.keys(fields), this.mapping);
    if (key === undefined || this.byTopic.size >= MOST_TOPICS) return undefined;
    return this.byTopic.set(topic, { key, stamps: [] }).get(topic);
  }
}

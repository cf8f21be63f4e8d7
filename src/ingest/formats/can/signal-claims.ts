// What a DBC file's signal may be. Makes abbreviate freely, so a name only admits a signal: its readings decide.

import type { Channel } from "../../../drive/channels.js";
import { type Claim, claimByUnit } from "../../lexicon/claim.js";
import type { Meaning } from "../../lexicon/names.js";
import { GPS_SPEED, SPEEDOMETER, WHEEL_SPEED } from "../../lexicon/names.js";
import { HINT_RANK, type Recognition, recognise, wordsOf } from "../../lexicon/recognise.js";
import { factorOf } from "../../lexicon/units.js";
import type { Message, Signal } from "./dbc.js";

/** A signal of this rank or worse has a name that only points to its channel. From the next on, it has only the unit. */
export const LIKELY_RANK = 100;
export const UNNAMED_RANK = HINT_RANK;
/** A wheel is quick and exact. A speedometer is smoothed and reads high, and GPS is late. */
const SPEED_RANKS = new Map([
  [WHEEL_SPEED, 50],
  [SPEEDOMETER, 2 * LIKELY_RANK],
  [GPS_SPEED, 3 * LIKELY_RANK],
]);
/** Added for a signal whose unit is not stated. */
const UNITLESS_RANK = 4 * LIKELY_RANK;

/** Each is tried on a name's words, with spaces between. */
const WISH =
  /\b(re?q(st)?|cmd|des|dsrd?|dmd|tr?gt|set|anf|lim|ref)\d*\b|request|command|desired|demand|target|set(speed|point|z)|soll|wunsch|regel|limit|cruise|consigne|\bhud\b/;
const OTHER_VEHICLE =
  /\b(lead|obj|tracks?|trk|vrel|rel (speed|spd|v))\d*\b|object|objekt|radar|relative speed|relgeschw/;
const NO_READING =
  /\b(max|min|avg|avr|diff|delta|err|crc|cnt|qf|offs?(et)?|vert)\d*\b|average|mean|durchschn|thresh|error|accura|check|count|valid|status|quali|(?<!sch)wind|vertical|gradient/;
/** Messages to the cruise control, lane keeping and parking aid, which hold what those want. */
const ASSISTANT = /^(acc|scc|lkas?|lfa|lta|ipas|spas|hca|tsr|rsa)\d*\b|\b(lkas?|lta|ipas|control)$/;

/** A first word that says whose pedal or speed it is, and so is no sender's name. */
const OTHER_PART = /^(bra?ke?|brems\w*|clutch|kuppl\w*|eng(ine)?|motor|fan|pump|turb\w*|wiper|shaft|input|output)$/;

/** A pedal in a message of one of these is theirs, unless its own name says otherwise. */
const OTHER_PEDAL = /bra?ke?|brems|clutch|kuppl/;
const ACCELERATOR = /acc|gas|throttle|fahr|drossel|\b(aped|app|aps|tps)\b/;
const OTHER_AXLE = /\b(rear|trailer)\b|hinter/;
const WHEEL = /wheel(?! based)|whl|\brad|roue/;
/** Of signals in a channel's unit, those whose name points to it. The message's name counts where `*` joins them. */
const POINTERS: readonly (readonly [Channel, RegExp, Meaning?])[] = [
  ["speed", /gps|gnss|\bnav/, GPS_SPEED],
  ["speed", /^[^*]*(\b(ui|dash|clu|kbi)\b|disp|angez|cluster|kombi)/, SPEEDOMETER],
  ["speed", WHEEL, WHEEL_SPEED],
  ["speed", /^[^*]*(speed|spd|geschw|vitesse|\bv\b|\bvel)/],
  ["steering", /^(?!.*(\brel|road|tire|tyre)).*(steer|\bste (pin|whl)|\bst ?w\b|\bstr ang|\bsas|lenk|\blrw|volant)/],
  ["throttle", /^(?!.*(bra?ke?|brems|clutch|kuppl))[^*]*(pedal|\baped|accelerator|\bapp\b)/],
  ["yaw", /^[^*]*(yaw|gier|lacet)/],
  ["lateral", /^[^*]*(\blat|quer)/],
  ["longitudinal", /^[^*]*(\blong|l(ae|a)ngs)/],
];
/** The readings can show that a signal in their unit is one of these, whatever its name. */
const TOLD_BY_READINGS = ["speed", "steering"] as const;
/** What the largest value of a scaled signal is, in each unit that can be told by it. */
const FULL_SCALES: Partial<Record<Channel, readonly (readonly [unit: string, least: number, most: number])[]>> = {
  throttle: [
    ["%", 99, 130],
    ["fraction", 0.99, 1.3],
  ],
  yaw: [
    ["deg/s", 30, 400],
    ["rad/s", 1, 7],
  ],
};
const NO_UNIT = /^\s*(-*|n\/?a|unitless|(unit_)?none)\s*$/i;
const FEWEST_BITS = 6;

export const statedUnitOf = ({ unit }: Signal) => (NO_UNIT.test(unit) ? undefined : unit);

export function claimOfSignal(message: Message, signal: Signal): Claim | undefined {
  const recognition = signal.length < FEWEST_BITS ? undefined : recogniseSignal(message, signal);
  if (!recognition || isOfOtherPart(recognition.channel, message, signal)) return undefined;
  const { channel, unit, meaning } = recognition;
  const isScaled = Math.abs(signal.factor) !== 1;
  const largest = Math.abs(signal.factor * 2 ** (signal.length - Number(signal.kind === "signed")) + signal.offset);
  const byScale = FULL_SCALES[channel]?.find(([, least, most]) => isScaled && largest >= least && largest <= most);
  const isCounted = !isScaled && signal.max !== 100 && (unit === undefined || signal.length > 8 || signal.max > 127);
  if (channel === "throttle" && isCounted) return { recognition, doubt: "it is in raw counts" };
  if (unit !== undefined) return claimByUnit(recognition);

  const unitless = { ...recognition, rank: recognition.rank + UNITLESS_RANK };
  if (channel === "throttle" && !isScaled) return { recognition: unitless, factor: 1 };
  if (byScale) return { recognition: unitless, factor: factorOf(channel, byScale[0]) as number };
  // The readings settle a speed's unit, and whether an angle is in degrees.
  const showsUnit = channel === "speed" || (channel === "steering" && isScaled && meaning !== undefined);
  return showsUnit ? { recognition: unitless, factor: 1 } : claimByUnit(unitless);
}

function isOfOtherPart(channel: Channel, message: Message, signal: Signal): boolean {
  const [own, context] = [signal, message].map(({ name }) => wordsOf(name).join(" "));
  if (channel === "steering") return OTHER_AXLE.test(own);
  return channel === "throttle" && OTHER_PEDAL.test(context) && !ACCELERATOR.test(own);
}

function recogniseSignal(message: Message, signal: Signal): Recognition | undefined {
  const words = wordsOf(signal.name);
  const [own, context] = [words.join(" "), wordsOf(message.name).join(" ")];
  if ([own, context].some((name) => WISH.test(name) || OTHER_VEHICLE.test(name))) return undefined;
  if (NO_READING.test(own) || ASSISTANT.test(context)) return undefined;

  const unit = statedUnitOf(signal);
  // Most makes put the sender's name first.
  const named = [own, ...(OTHER_PART.test(words[0]) ? [] : [words.slice(1).join(" ")])]
    .map((name) => recognise({ name, unit }))
    .find((found) => found?.meaning && found.channel !== "time" && (found.channel !== "odometer" || !/dist/.test(own)));
  const fits = (channel: Channel) => unit !== undefined && factorOf(channel, unit) !== undefined;
  const [channel, , meaning] =
    POINTERS.find(([pointed, pattern]) => {
      if (named && named.channel !== pointed) return false;
      return (
        (fits(pointed) || (unit === undefined && (named || pointed === "throttle"))) &&
        pattern.test(`${own} * ${context}`)
      );
    }) ?? [];
  if (named && !meaning) return { ...named, rank: SPEED_RANKS.get(named.meaning as Meaning) ?? named.rank };
  if (channel) return { channel, meaning, unit, rank: (meaning && SPEED_RANKS.get(meaning)) ?? LIKELY_RANK };
  const unnamed = TOLD_BY_READINGS.find(fits);
  return unnamed && { channel: unnamed, meaning: undefined, unit, rank: UNNAMED_RANK };
}

import { CHANNELS } from "../../../drive/channels.js";
import type { Candidate } from "../../lexicon/candidate.js";
import type { Chooser } from "../../lexicon/chooser.js";
import type { Claim } from "../../lexicon/claim.js";
import { WHEEL_SPEED } from "../../lexicon/names.js";
import type { Source } from "../../lexicon/recognise.js";
import { compositeOf, decoderOf, isFormulaFor, lacksSign } from "./composite.js";
import { Contender } from "./contender.js";
import type { Contest } from "./contest.js";
import type { Dbc, Message, Signal } from "./dbc.js";
import type { Decoder } from "./decoder.js";
import { pgnOf, senderOf } from "./j1939.js";
import { claimOfSignal, statedUnitOf } from "./signal-claims.js";

/** A signal that is decoded: for a channel, for a model, or for both. */
export interface TappedSignal {
  decode: Decoder;
  candidate: Candidate | undefined;
  contender: Contender | undefined;
}

/** A message that holds something of use, from one sender. */
export interface Tap {
  message: Message;
  signals: TappedSignal[];
  /** The places of those that are wheels' speeds. */
  wheels: number[];
  /** One id may mean different things on two buses, so a message is taken from one only. */
  bus: string | undefined;
  fitsExactly: boolean;
}

const NO_SIGN = "it has no sign; a sign bit is named as SIGNAL*BIT";
/** A truck has a few senders of one message at most. */
const MOST_SENDERS = 8;

/** Finds the tap of each frame. */
export class Taps {
  private readonly byId = new Map<number, Tap | undefined>();
  /** The first is made at once, for whichever sender speaks first. */
  private readonly byPgn = new Map<number, { first: Tap; bySender: Map<number, Tap> }>();

  constructor(
    dbc: Dbc,
    private readonly chooser: Chooser,
    private readonly contest: Contest,
    private readonly bus: string | undefined,
  ) {
    for (const [id, message] of dbc) {
      const tap = this.tap(message, `${id}`);
      const { pgn } = message;
      if (tap && pgn !== undefined && !this.byPgn.has(pgn)) this.byPgn.set(pgn, { first: tap, bySender: new Map() });
      else this.byId.set(id, tap);
    }
  }

  find(id: number): Tap | undefined {
    const exact = this.byId.get(id);
    if (exact || this.byPgn.size === 0 || this.byId.has(id)) return exact;
    const { first, bySender } = this.byPgn.get(pgnOf(id) ?? -1) ?? {};
    if (!first || !bySender) return undefined;
    const sender = senderOf(id);
    if (!bySender.has(sender) && bySender.size < MOST_SENDERS)
      bySender.set(sender, bySender.size === 0 ? first : (this.tap(first.message, `from ${id}`) as Tap));
    return bySender.get(sender);
  }

  private tap(message: Message, id: string): Tap | undefined {
    const signals = message.signals.flatMap((signal) => this.tapSignal(message, signal, id) ?? []);
    const wheels = signals.flatMap(({ candidate }, at) =>
      candidate?.recognition.meaning === WHEEL_SPEED && !candidate.needsUnit ? at : [],
    );
    const { bus } = this;
    return signals.length > 0 ? { message, signals, wheels, bus, fitsExactly: bus !== undefined } : undefined;
  }

  private tapSignal(message: Message, signal: Signal, id: string): TappedSignal | undefined {
    const { chooser } = this;
    const name = `${message.name}.${signal.name}`;
    const formula = chooser.mappings.find((mapping) => isFormulaFor(mapping, message, signal))?.source;
    const isNamed =
      chooser.mappings.some(({ source }) => source === name) || chooser.signalFor({ name, key: signal.name });
    if (signal.length === 1 && !isNamed) return undefined;

    const source = { name: formula ?? name, key: signal.name, unit: statedUnitOf(signal) };
    const claim = claimOf(message, signal);
    const candidate = chooser.consider(source, `${id} ${signal.name}`, () =>
      claim && "factor" in claim ? claim : undefined,
    );
    const contender = this.contenderFor(source, candidate, claim);
    if (contender) this.contest.enter(contender);
    if (!candidate && !contender) return undefined;
    return { decode: decoderOf(message, compositeOf(message, signal, formula)), candidate, contender };
  }

  private contenderFor(source: Source, candidate: Candidate | undefined, claim: Claim | undefined) {
    if (candidate?.recognition.channel)
      return new Contender(source, candidate.recognition.channel, candidate.recognition.rank, candidate, undefined);
    if (!claim || !("doubt" in claim)) return undefined;
    const { channel, rank } = claim.recognition;
    const isMapped = this.chooser.mappings.some((own) => own.channel === channel);
    return isMapped ? undefined : new Contender(source, channel, rank, undefined, claim.doubt);
  }
}

function claimOf(message: Message, signal: Signal): Claim | undefined {
  const claim = claimOfSignal(message, signal);
  const needsSign =
    claim && (CHANNELS[claim.recognition.channel].isSided || claim.recognition.channel === "longitudinal");
  return needsSign && lacksSign(compositeOf(message, signal))
    ? { recognition: claim.recognition, doubt: NO_SIGN }
    : claim;
}

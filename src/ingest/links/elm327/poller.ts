import type { Observable } from "rxjs";
import type { Sample } from "../../../drive/channels.js";
import { blankSample, present } from "../../../drive/channels.js";
import type { Remark } from "../../../drive/log.js";
import { roundTo } from "../../../drive/units.js";
import { pause } from "../link.js";
import type { Adapter } from "./adapter.js";
import { REPLY_TIME } from "./adapter.js";
import { Ignition } from "./ignition.js";
import { ELECTRIC, EXTRAS, FUEL_TYPE, type Pid, requestFor, SPEED, SUPPORT_LISTS } from "./pids.js";
import { parseReply, type Reply } from "./replies.js";

// Times are in milliseconds.
/** Trying every protocol, with the slow start of the oldest, takes this long. */
const SEARCH_TIME = 20_000;
/** Cranking can brown the chip out, which resets it and bars CAN from its search until ATFE. */
const SETUP = ["ATE0", "ATL0", "ATH1", "ATFE", "ATSP0"];
/** No real bus answers faster, and nothing is gained by asking one that does. */
const SHORTEST_INTERVAL = 25;
/** The car counts as silent after this many requests, and this long, with no speed. */
const SILENCE = { requests: 4, time: 2000 };
/** A shortcut is given up when it has failed this many times more than it has worked since. */
const STRIKES = 3;
/** The adapter stops listening at the count that it is given, so frames are counted anew after this many turns. */
const RECOUNT_TURNS = 300;

export interface PollerOptions {
  emit(sample: Sample): void;
  remark: Remark;
  /** Seconds, on a clock that outlasts this connection. */
  now(): number;
  signal: AbortSignal;
  calls: Observable<unknown>;
}

/** Asks a car for its readings while the ignition is on, and leaves it in peace while it is off. */
export class Poller {
  private extras: Pid[] = [];
  private pairStrikes = 0;
  private countStrikes = 0;
  /** How many frames each request is answered with. Telling the adapter saves it a wait of up to 200 ms. */
  private readonly frames = new Map<string, number>();
  private readonly ignition: Ignition;

  constructor(
    private readonly adapter: Adapter,
    private readonly options: PollerOptions,
  ) {
    this.ignition = new Ignition(adapter, options);
  }

  /** It ends only by failing. */
  async run(): Promise<never> {
    const { adapter, options, ignition } = this;
    for (let saidOff = false; ; saidOff = true) {
      // A clone answers "?" to a setting that it lacks, and the replies can be read either way.
      for (const command of SETUP) await adapter.ask(command, REPLY_TIME);
      if (await this.findSupportedPids()) {
        await this.poll();
        saidOff = false;
      }
      // Until the protocol is closed, the adapter keeps an older bus awake.
      await adapter.ask("ATPC", REPLY_TIME);
      if (!saidOff)
        options.remark(
          `the car is off; ${ignition.isElectric ? "open the dashboard to go on" : "waiting for the ignition"}`,
        );
      await ignition.waitUntilOn();
    }
  }

  private async findSupportedPids(): Promise<boolean> {
    const supported = new Set([SUPPORT_LISTS[0]]);
    for (const list of SUPPORT_LISTS) {
      if (!supported.has(list)) break;
      const ask = async () => parseReply(await this.adapter.ask(requestFor([list]), SEARCH_TIME)).all.get(list);
      // One lost reply must not cost the pedal for the whole drive.
      const bitmaps = (await ask()) ?? (list === 0 ? undefined : ((await ask()) ?? (await ask())));
      for (let bit = 0; bit < 32; bit++)
        if (bitmaps?.some((bitmap) => (bitmap >>> (31 - bit)) & 1)) supported.add(list + bit + 1);
    }
    if (!supported.has(SPEED.id)) return false;

    const usable = EXTRAS.filter(({ id }) => supported.has(id));
    this.extras = usable.filter((pid) => usable.find(({ channel }) => channel === pid.channel) === pid);
    this.ignition.isElectric =
      !this.extras.some(({ channel }) => channel === "rpm") ||
      (supported.has(FUEL_TYPE) && (await this.readsElectric()));
    const [protocol = ""] = await this.adapter.ask("ATDPN", REPLY_TIME);
    this.pairStrikes = /^A?[6-9]$/.test(protocol) ? 0 : STRIKES;
    // On J1850 PWM, a reply that the adapter no longer waits for is sent again and again.
    this.countStrikes = /^A?1$/.test(protocol) ? STRIKES : 0;
    this.options.remark(`reading ${[SPEED, ...this.extras].map(({ channel }) => channel).join(", ")}`);
    return true;
  }

  private async readsElectric(): Promise<boolean> {
    return parseReply(await this.adapter.ask(requestFor([FUEL_TYPE]), REPLY_TIME)).values.get(FUEL_TYPE) === ELECTRIC;
  }

  /** Every request has the speed, with one other PID in turn, as a pair still fits one CAN frame. Ends with the ignition. */
  private async poll(): Promise<void> {
    const { ignition } = this;
    await ignition.begin();
    for (let turn = 0, misses = 0; ; turn++) {
      if (turn % RECOUNT_TURNS === 0) this.frames.clear();
      const extra = misses < 2 ? this.extras[turn % this.extras.length] : undefined;
      misses = (await this.readSpeedAnd(extra)) ? 0 : misses + 1;
      if (misses > 0) await this.pause(4 * SHORTEST_INTERVAL);
      const isSilent = misses >= SILENCE.requests && ignition.sinceHeard >= SILENCE.time;
      if (!(await ignition.waitForTurn(isSilent))) return;
    }
  }

  private async readSpeedAnd(extra: Pid | undefined): Promise<boolean> {
    const triesPair = extra !== undefined && this.pairStrikes < STRIKES;
    const paired = triesPair ? await this.read([SPEED, extra]) : undefined;
    if (paired?.size === 2) {
      this.pairStrikes = 0;
      return true;
    }
    const gotSpeed = paired?.has(SPEED.id) || (await this.read([SPEED])).size > 0;
    const gotExtra = extra !== undefined && gotSpeed && (await this.read([extra])).size > 0;
    // Many clones answer a pair with NO DATA, or with its first half, and yet answer each alone.
    if (triesPair && gotExtra) this.pairStrikes++;
    return gotSpeed;
  }

  private async read(pids: readonly Pid[]): Promise<Reply["values"]> {
    const { emit, now } = this.options;
    const request = requestFor(pids.map(({ id }) => id));
    const count = this.countStrikes < STRIKES ? this.frames.get(request) : undefined;
    const pace = this.pause(SHORTEST_INTERVAL).catch(() => {});
    let reply = parseReply(await this.adapter.ask(`${request}${count ?? ""}`, REPLY_TIME));
    if (count !== undefined && reply.values.size === 0) {
      reply = parseReply(await this.adapter.ask(request, REPLY_TIME));
      if (reply.values.size > 0) this.countStrikes++;
    } else if (count !== undefined) this.countStrikes = 0;
    if (reply.values.size === pids.length && reply.frames < 10)
      this.frames.set(request, Math.max(count ?? 0, reply.frames));

    const values = new Map([...reply.values].filter(([id]) => pids.some((pid) => pid.id === id)));
    const sample = { ...blankSample(), time: now() };
    for (const { id, channel, scale } of pids)
      sample[channel] = present(roundTo((values.get(id) ?? Number.NaN) * scale, 2));
    this.ignition.hear(sample);
    if (values.size > 0) emit(sample);
    await pace;
    return values;
  }

  private pause(milliseconds: number): Promise<void> {
    return pause(milliseconds, this.options.signal);
  }
}

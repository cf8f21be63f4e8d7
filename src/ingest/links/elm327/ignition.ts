// Times are in milliseconds.

import type { Observable } from "rxjs";
import type { Sample } from "../../../drive/channels.js";
import { pause } from "../link.js";
import type { Adapter } from "./adapter.js";
import { REPLY_TIME } from "./adapter.js";

const VOLTAGE_INTERVAL = 1000;
const DRIVING_VOLTAGE_INTERVAL = 10_000;
/** A car that is switched on charges above this many volts, and switching it moves the voltage by at least this much. */
const CHARGING = 13.1;
const SWITCHING_STEP = 0.3;
/** A charger looks like a running engine, so a high voltage earns only a few tries. */
const CHARGING_TRIES = 3;
/** An adapter that cannot tell the voltage must ask the car itself, but seldom. */
const BLIND_INTERVAL = 15_000;
/** While its voltage holds, a car that falls silent is asked on for this long: it cannot be locked while it moves. */
const SILENCE = { moving: 600_000, standing: 15_000 };
/** A car that stands with no engine running is asked slowly after this long, and is left in peace after that long. */
const STANDING = { slowAfter: 1000, interval: 1700, offAfter: 60_000, offWhileCharging: 600_000 };

/** Tells whether the car is on. Polling a locked one can set off its alarm or drain its battery. */
export class Ignition {
  /** Its charger raises the voltage just as its driver would, so the voltage never wakes it. */
  isElectric = false;
  private heardAt = 0;
  private activeAt = 0;
  private speed = 0;
  private rpm = 0;
  /** The voltage while the car last answered, and when it was measured. NaN if the adapter cannot tell. */
  private volts = Number.NaN;
  private measuredAt = 0;
  private chargingTries = 0;

  constructor(
    private readonly adapter: Adapter,
    private readonly options: { signal: AbortSignal; calls: Observable<unknown> },
  ) {}

  get sinceHeard(): number {
    return performance.now() - this.heardAt;
  }

  async begin(): Promise<void> {
    this.heardAt = this.activeAt = this.measuredAt = performance.now();
    this.volts = await this.measure();
  }

  hear({ speed, rpm }: Sample): void {
    this.rpm = rpm ?? this.rpm;
    if (speed === undefined) return;
    this.speed = speed;
    this.heardAt = performance.now();
    if (speed === 0 && this.rpm === 0) return;
    this.activeAt = this.heardAt;
    this.chargingTries = 0;
  }

  /** Waits for as long as the next request should. False if the car is off. */
  async waitForTurn(isSilent: boolean): Promise<boolean> {
    const standing = performance.now() - this.activeAt;
    if (isSilent) {
      await pause(VOLTAGE_INTERVAL / 2, this.options.signal);
      const volts = await this.measure();
      const hasStoppedCharging = volts < CHARGING && volts < this.volts - 2 * SWITCHING_STEP;
      return !hasStoppedCharging && this.sinceHeard < (this.speed > 0 ? SILENCE.moving : SILENCE.standing);
    }
    if (this.sinceHeard < VOLTAGE_INTERVAL && performance.now() - this.measuredAt > DRIVING_VOLTAGE_INTERVAL) {
      this.volts = await this.measure();
      this.measuredAt = performance.now();
    }
    if (this.speed > 0 || this.rpm > 0 || standing < STANDING.slowAfter) return true;
    await pause(STANDING.interval, this.options.signal);
    return standing < (this.volts < CHARGING ? STANDING.offAfter : STANDING.offWhileCharging);
  }

  /** Only the voltage is asked for, which the adapter measures alone. */
  async waitUntilOn(): Promise<void> {
    let isCalled = false;
    const listening = this.options.calls.subscribe(() => {
      isCalled = true;
    });
    try {
      for (let waited = 0, lowest = Infinity; !isCalled; waited += VOLTAGE_INTERVAL) {
        const volts = await this.measure();
        if (!this.isElectric && this.looksOn(volts, lowest, waited)) return;
        if (volts < lowest) lowest = volts;
        await pause(VOLTAGE_INTERVAL, this.options.signal);
      }
    } finally {
      listening.unsubscribe();
    }
  }

  private looksOn(volts: number, lowest: number, waited: number): boolean {
    const tries = this.chargingTries;
    const isCharging = volts >= CHARGING && tries < CHARGING_TRIES && waited >= VOLTAGE_INTERVAL * 3 ** tries;
    if (isCharging) this.chargingTries++;
    return isCharging || volts >= lowest + SWITCHING_STEP || (Number.isNaN(volts) && waited >= BLIND_INTERVAL);
  }

  private async measure(): Promise<number> {
    return Number.parseFloat((await this.adapter.ask("ATRV", REPLY_TIME))[0] ?? "");
  }
}

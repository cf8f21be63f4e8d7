import type { Sample } from "../drive/channels.js";
import { KMH_PER_MPS } from "../drive/units.js";
import { IDLING_SPEED, specificPower } from "../model/fuel.js";

/** In kW times kW/t, summed over seconds. A car that pulls away gives this much in two or three. */
const ENOUGH_EVIDENCE = 30;
/** A standing car that passes more kW than this is being charged. */
const MOST_STANDING_POWER = 8;
const LONGEST_STEP = 30;

/** Loggers differ on the sign of a battery's power. It gives while the wheels work, which shows the sign. */
export class PowerSign {
  private evidence = 0;
  /** Of the second in hand. */
  private opening = { time: Number.NaN, speed: Number.NaN };
  private sum = 0;
  private count = 0;

  /** Makes the sample's power positive while the battery gives, or takes it out while that cannot be told. */
  orient(sample: Sample): void {
    const { time, speed, power } = sample;
    if (power !== undefined) {
      this.sum += power;
      this.count++;
    }
    if (speed !== undefined) this.follow(time, speed / KMH_PER_MPS);
    if (power === undefined) return;
    const isWaiting = this.opening.speed < IDLING_SPEED && Math.abs(power) <= MOST_STANDING_POWER;
    if (Math.abs(this.evidence) >= ENOUGH_EVIDENCE) sample.power = this.evidence > 0 ? power : 0 - power;
    else sample.power = isWaiting ? Math.abs(power) : undefined;
  }

  private follow(time: number, speed: number): void {
    const { opening } = this;
    const seconds = time - opening.time;
    if (seconds >= 0 && seconds < 1) return;
    if (seconds > 0 && seconds <= LONGEST_STEP && this.count > 0)
      this.evidence +=
        (this.sum / this.count) * specificPower((speed + opening.speed) / 2, (speed - opening.speed) / seconds);
    this.opening = { time, speed };
    this.sum = this.count = 0;
  }
}

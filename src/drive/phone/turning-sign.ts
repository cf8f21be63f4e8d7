import { degreesLeft } from "../track.js";

/** Below this many km/h a GPS heading wanders, and between headings further apart than this many seconds it tells little. */
const SLOWEST_SPEED = 15;
const LONGEST_SPAN = 3;
/** In degrees squared: one bend decides, and no more than a few are remembered. */
const DECIDING = 60;
const MOST_EVIDENCE = 2000;

/** Tells left from right, which a phone's sensors alone cannot if it is not known which way they give gravity. */
export class TurningSign {
  /** What to multiply the rate of turn by. */
  sign = 1;
  private evidence = 0;
  private turned = 0;
  private last: { heading: number; time: number } | undefined;

  /** The sign changes only on a straight, where that is no swerve. */
  sense(degrees: number, isStraight: boolean): void {
    this.turned += degrees;
    if (isStraight && this.sign * this.evidence < -DECIDING) this.sign = -this.sign;
  }

  hearHeading(time: number, heading: number, speed: number): void {
    const { last } = this;
    if (last?.heading === heading) return;
    if (last && speed >= SLOWEST_SPEED && time - last.time <= LONGEST_SPAN)
      this.evidence += this.turned * degreesLeft(last.heading, heading);
    if (Math.abs(this.evidence) > MOST_EVIDENCE) this.evidence /= 2;
    this.last = { heading, time };
    this.turned = 0;
  }
}

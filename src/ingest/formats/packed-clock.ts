export const DAY = 86_400;
/** A time that starts below this counts from the log's start. */
const EARLIEST = 100;

const isOnClock = (time: number) => time < 240_000 && time % 100 < 60 && time % 10_000 < 6000;
/** From a time such as 123825.3. */
export const secondsOfDay = (time: number) =>
  3600 * Math.floor(time / 10_000) + 60 * Math.floor((time % 10_000) / 100) + (time % 100);

/**
 * Some loggers write 12:38:25.3 as the number 123825.3. Until a minute ends, that cannot be told from a count of seconds,
 * and need not be. A count then goes on to 60, where such a clock leaps to 100.
 */
export class PackedClock {
  isPossible = true;
  /** Once the leap has been seen: what keeps the times running on. */
  private offset: number | undefined;
  private last: number | undefined;
  private step = 0;

  seconds(time: number): number {
    const { last } = this;
    if (!this.isPossible || Number.isNaN(time)) return time;
    if (!isOnClock(time) || (last === undefined && time < EARLIEST)) this.isPossible = false;
    if (!this.isPossible) return time;
    this.last = time;
    if (last === undefined) return time;
    const elapsed = secondsOfDay(time) - secondsOfDay(last);
    const isNextDay = elapsed < -DAY / 2;
    const isNextMinute = Math.floor(time / 100) !== Math.floor(last / 100);
    if (this.offset === undefined && !isNextMinute) this.step = Math.max(this.step, elapsed);
    else if (this.offset === undefined && Math.abs(elapsed + (isNextDay ? DAY : 0)) <= 1 + 2 * this.step)
      this.offset = last - secondsOfDay(last);
    if (this.offset === undefined) return time;
    if (isNextDay) this.offset += DAY;
    return secondsOfDay(time) + this.offset;
  }
}

import type { Sample } from "../drive/channels.js";
import { blankSample, CHANNEL_NAMES } from "../drive/channels.js";

/** Rows within this many seconds are one instant, as when each CAN frame of a burst has its own row. */
const SAME_INSTANT = 0.0025;

/**
 * Joins readings that belong together, so that how they are grouped into rows changes nothing. An instant is whole once
 * it has the channels that the two before it both had.
 */
export interface Instant {
  /** Of its first row. */
  timestamp: number;
  /** A bit for each channel that this instant has so far, that the last one had, and that is waited for. */
  heard: number;
  heardBefore: number;
  expected: number;
  /** Its readings, while it is not whole. */
  waiting: Sample | undefined;
}

export function startInstant(): Instant {
  return { timestamp: -1, heard: 0, heardBefore: 0, expected: 0, waiting: undefined };
}

/** Only these bear on a verdict at once. */
export function channelsIn({ speed, throttle, steering, lateral, longitudinal, yaw, heading }: Sample): number {
  return (
    (speed === undefined ? 0 : 1) |
    (throttle === undefined ? 0 : 2) |
    (steering === undefined ? 0 : 4) |
    (lateral === undefined ? 0 : 8) |
    (longitudinal === undefined ? 0 : 16) |
    (yaw === undefined ? 0 : 32) |
    (heading === undefined ? 0 : 64)
  );
}

export function isSameInstant({ timestamp }: Instant, { time }: Sample): boolean {
  return time >= timestamp && time - timestamp < SAME_INSTANT;
}

/** Takes a row. Gives the readings to go by, at the instant's time, or undefined if more of them are to come. */
export function gather(instant: Instant, row: Sample): Sample | undefined {
  let readings = row;
  if (isSameInstant(instant, row)) {
    readings = { ...(instant.waiting ?? blankSample()) };
    for (const channel of CHANNEL_NAMES) readings[channel] ??= row[channel] as number;
    if (row.signals) readings.signals = { ...row.signals, ...readings.signals };
    readings.time = instant.timestamp;
  } else if (Number.isFinite(row.time)) {
    instant.expected = instant.heard & instant.heardBefore;
    instant.heardBefore = instant.heard;
    instant.heard = 0;
    instant.timestamp = row.time;
  } else return row;
  instant.heard |= channelsIn(row);
  const isWhole = (instant.expected & ~instant.heard) === 0;
  instant.waiting = isWhole ? undefined : readings;
  return isWhole ? readings : undefined;
}

/** A swerve throws the car from at least this many m/s² on one side to as much on the other, within `SECONDS`. */
const LOAD = 2.5;
const SECONDS = 1.2;
/** It is remembered this long, as the second swing takes a moment to reach its peak. */
const MEMORY_SECONDS = 1;

export interface Swerve {
  /** The side last loaded: 1 for left, -1 for right, 0 for neither yet. */
  side: number;
  loadedAt: number;
  reversedAt: number | undefined;
}

export function startSwerve(): Swerve {
  return { side: 0, loadedAt: 0, reversedAt: undefined };
}

export function isSwerving(swerve: Swerve, time: number, lateral = 0): boolean {
  if (Math.abs(lateral) >= LOAD) {
    const side = Math.sign(lateral);
    if (side === -swerve.side && time - swerve.loadedAt <= SECONDS) swerve.reversedAt = time;
    swerve.side = side;
    swerve.loadedAt = time;
  }
  return swerve.reversedAt !== undefined && time - swerve.reversedAt <= MEMORY_SECONDS;
}

import { clamp, KMH_PER_MPS } from "../drive/units.js";

/** What is usual on a kind of road, by the speed there in km/h. Between two rows, the figures blend. */
const USUAL = [
  /** `exposure`: the metres of motorway that hold as much braking and turning as one of this. `waste`: fuel beyond smooth driving's. */
  { speed: 12, exposure: 8, waste: 0.14 },
  { speed: 35, exposure: 6, waste: 0.2 },
  { speed: 70, exposure: 2, waste: 0.14 },
  { speed: 105, exposure: 1, waste: 0.12 },
] as const;

/** The road is told by the mean speed over this many seconds either side, so that a red light is still town. */
const REACH = 45;

export type Usual = Record<"exposure" | "waste", Float64Array>;

/** For each second of a trip, what is usual on the road that it was driven on. */
export function usualAlong(speeds: Float64Array): Usual {
  const totals = new Float64Array(speeds.length + 1);
  for (let at = 0; at < speeds.length; at++) totals[at + 1] = totals[at] + speeds[at];
  const usual = { exposure: new Float64Array(speeds.length), waste: new Float64Array(speeds.length) };
  for (let at = 0; at < speeds.length; at++) {
    const from = Math.max(0, at - REACH);
    const to = Math.min(speeds.length, at + REACH + 1);
    const pace = (KMH_PER_MPS * (totals[to] - totals[from])) / (to - from);
    let row = 1;
    while (row < USUAL.length - 1 && USUAL[row].speed < pace) row++;
    const slower = USUAL[row - 1];
    const faster = USUAL[row];
    const share = clamp((pace - slower.speed) / (faster.speed - slower.speed), 0, 1);
    usual.exposure[at] = slower.exposure + share * (faster.exposure - slower.exposure);
    usual.waste[at] = slower.waste + share * (faster.waste - slower.waste);
  }
  return usual;
}

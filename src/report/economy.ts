import { clamp } from "../drive/units.js";
import { IDLING_SPEED, specificPower } from "../model/fuel.js";
import type { Burdens, Habit } from "../trip/summary.js";
import { engineActivity, type TripSeries } from "../trip/trip.js";
import { total } from "./habits.js";
import type { Powertrain } from "./powertrain.js";
import { CRUISE, capSpeed, levelSurges, slowEarlier, speedUpGently } from "./smoothing.js";
import type { Usual } from "./usual-driving.js";

type FuelHabit = Extract<Habit, "pace" | "surging" | "coasting" | "accelerating" | "idling">;

/** The engine should be off after this many seconds of a stop. */
const LONG_WAIT = 60;
/** Fuel counts as measured if it was logged for this share of the trip. The rest is estimated either way. */
const MEASURED_SHARE = 0.8;
/** The waste that is usual for a road costs a quarter of the points. */
const USUAL_BURDEN = 1 / 3;
/** Power counts as high from the first of these kW/t, and fully so from the second. */
const HIGH_POWER = [25, 35];
/** Ecology: the weight of wasted fuel, and the shares of the time idling and at high power that each cost half of the points. */
const WASTE_WEIGHT = 0.7;
const HALVING_IDLE = 0.5;
const HALVING_POWER = 0.15;

/** Each amount is in litres, or for an electric car in kWh. */
export interface Economy {
  amount: number;
  /** In each second; below 0 while a battery is won back. */
  used: Float64Array;
  /** The share of what a battery gave that it got back. */
  regenerated: number;
  isMeasured: boolean;
  /** What smooth driving over the same road would have used. */
  smoothAmount: number;
  /** For each habit, what it cost in each second. */
  waste: Record<FuelHabit, Float64Array>;
  idleSeconds: number;
  highPowerSeconds: number;
  burdens: { economy: Burdens; ecology: Burdens };
}

/** The acceleration at each place of a trip that is driven at these speeds. Each place is as long as a second of the real trip. */
export function accelerationsOf(speeds: Float64Array, series: TripSeries): Float64Array {
  const [times, metres] = [series.column("time"), series.column("speed")];
  const accelerations = new Float64Array(speeds.length);
  for (let at = 0; at < speeds.length; at++) {
    const before = at > 0 && times[at] - times[at - 1] < 2 ? at - 1 : at;
    const after = at + 1 < speeds.length && times[at + 1] - times[at] < 2 ? at + 1 : at;
    const slower = metres[at] > 0 ? speeds[at] / metres[at] : 1;
    if (after > before) accelerations[at] = (slower * (speeds[after] - speeds[before])) / (after - before);
  }
  return accelerations;
}

/** What is used at each place. A lower speed than the real one takes longer over it. */
function burn(speeds: Float64Array, series: TripSeries, powertrain: Powertrain, engineOn: Uint8Array): Float64Array {
  const accelerations = accelerationsOf(speeds, series);
  const metres = series.column("speed");
  const { standing, rate, workRate } = powertrain;
  return speeds.map((speed, at) => {
    const driven = metres[at];
    if (driven < IDLING_SPEED) return (engineOn[at] * standing) / 3600;
    const smoothed = Math.max(speed, IDLING_SPEED);
    // Time lost in traffic would have been spent waiting, so it costs the engine's running only on the open road.
    const later = (driven > CRUISE ? rate : workRate)(smoothed, accelerations[at]);
    return (rate(smoothed, accelerations[at]) + (driven / smoothed - 1) * later) / 3600;
  });
}

export function judgeEconomy(
  series: TripSeries,
  accelerations: Float64Array,
  usual: Usual,
  powertrain: Powertrain,
): Economy {
  const driven = series.column("speed");
  const capped = capSpeed(driven);
  const steady = levelSurges(capped);
  const coasted = slowEarlier(steady, driven);
  const smooth = speedUpGently(coasted, driven);
  // Both sides of the comparison come from the same formula, so its errors cancel.
  const { engineOn, isIdling } = followEngine(series, powertrain);
  const burns = [driven, capped, steady, coasted, smooth].map((speeds) => burn(speeds, series, powertrain, engineOn));
  const [estimated] = burns;
  const { used, isMeasured } = countUse(driven, powertrain.logged, estimated);
  const [amount, given] = [total(used), total(givenIn(used))];
  const scale = given / (total(givenIn(estimated)) || 1);
  const saved = (step: number) => burns[step].map((before, at) => scale * (before - burns[step + 1][at]));

  const idling = estimated.map((part, at) => scale * part * isIdling[at]);
  const waste = { pace: saved(0), surging: saved(1), coasting: saved(2), accelerating: saved(3), idling };
  const wasted = Object.entries(waste).map(([habit, list]) => [habit, Math.max(0, total(list))] as const);
  const usualWaste = scale * total(givenIn(burns[4]).map((part, at) => part * usual.waste[at])) || 1;
  const burdensAt = (weight: number) =>
    Object.fromEntries(wasted.map(([habit, part]) => [habit, (weight * USUAL_BURDEN * part) / usualWaste]));

  const [low, high] = HIGH_POWER;
  const highPower = driven.map((speed, at) =>
    clamp((specificPower(speed, accelerations[at]) - low) / (high - low), 0, 1),
  );
  const highPowerSeconds = total(highPower);
  const idleSeconds = total(isIdling);
  const ecology = burdensAt(WASTE_WEIGHT);
  ecology.idling += idleSeconds / (HALVING_IDLE * driven.length || 1);
  const atHighSpeed = total(highPower.filter((_, at) => driven[at] > CRUISE));
  ecology.pace += atHighSpeed / (HALVING_POWER * driven.length || 1);
  ecology.accelerating += (highPowerSeconds - atHighSpeed) / (HALVING_POWER * driven.length || 1);
  return {
    amount,
    used,
    regenerated: (given - amount) / (given || 1),
    isMeasured,
    smoothAmount: amount - total(wasted.map(([, part]) => part)),
    waste,
    idleSeconds,
    highPowerSeconds,
    burdens: { economy: burdensAt(1), ecology },
  };
}

const givenIn = (used: Float64Array) => used.map((part) => Math.max(0, part));

function countUse(speeds: Float64Array, rates: Float64Array, estimated: Float64Array) {
  // An app logs a PID that the car lacks as 0 throughout.
  const isLogged = rates.some((rate) => rate > 0) || speeds.every((speed) => speed < IDLING_SPEED);
  const logged = isLogged ? rates.filter((rate) => !Number.isNaN(rate)).length : 0;
  const used = estimated.map((amount, at) => (isLogged && !Number.isNaN(rates[at]) ? rates[at] / 3600 : amount));
  return { used, isMeasured: logged > 0 && logged >= MEASURED_SHARE * rates.length };
}

/** For each second, 1 or 0. An engine is taken to run through a usual wait, and beyond that only on evidence. */
function followEngine(series: TripSeries, { fuel }: Powertrain): { engineOn: Uint8Array; isIdling: Uint8Array } {
  const [speeds, rpms, engine] = [series.column("speed"), series.column("rpm"), engineActivity(series)];
  const [engineOn, isIdling] = [new Uint8Array(speeds.length), new Uint8Array(speeds.length)];
  for (let at = 0, waited = 0; at < speeds.length; at++) {
    waited = speeds[at] < IDLING_SPEED ? waited + 1 : 0;
    isIdling[at] = Number(waited > LONG_WAIT && fuel !== "electric" && engine[at] > 0);
    engineOn[at] = Number(isIdling[at] || (waited <= LONG_WAIT && (fuel === "electric" || rpms[at] !== 0)));
  }
  return { engineOn, isIdling };
}

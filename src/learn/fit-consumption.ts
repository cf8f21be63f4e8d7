import { present } from "../drive/channels.js";
import { clamp, roundTo } from "../drive/units.js";
import {
  type Consumption,
  effortOf,
  type Fuel,
  firingOf,
  IDLING_SPEED,
  measuredRate,
  TYPICAL_CONSUMPTION,
} from "../model/fuel.js";
import { type LearningSeries, SLOT } from "./table.js";
import { speedAt, wheelPowers } from "./work.js";

/** Fuel and speed are not logged at the same instants, so they are compared as sums over this many rows. */
const BLOCK_ROWS = 40;
const LEAST_BLOCKS = 6;
const LEAST_IDLE_ROWS = 20;
/** One motorway drive says little of the base rate, so it is drawn towards this multiple of idle, as by this many blocks. */
const BASE_PER_IDLE = 1.5;
const BASE_PRIOR_BLOCKS = 40;

/** Means over a stretch of driving. */
interface Block {
  firing: number;
  effort: number;
  rate: number;
}

/** Fits the car's consumption to the drives that logged fuel. Undefined if they are too few. */
export function fitConsumption(series: LearningSeries, fuel: Fuel): Consumption | undefined {
  const blocks: Block[] = [];
  const idleRates: number[] = [];
  if (!series.has("fuel") && !series.has("airflow")) return undefined;
  for (const [start, end] of series.logs()) gather(series, start, end, fuel, blocks, idleRates);
  if (blocks.length < LEAST_BLOCKS) return undefined;

  const idle =
    idleRates.length >= LEAST_IDLE_ROWS
      ? idleRates.reduce((sum, rate) => sum + rate) / idleRates.length
      : TYPICAL_CONSUMPTION.idle;
  const sum = (term: (block: Block) => number) => blocks.reduce((total, block) => total + term(block), 0);
  const firings = sum(({ firing }) => firing ** 2) + BASE_PRIOR_BLOCKS;
  const shared = sum(({ firing, effort }) => firing * effort);
  const efforts = sum(({ effort }) => effort ** 2);
  const byFiring = sum(({ firing, rate }) => firing * rate) + BASE_PRIOR_BLOCKS * BASE_PER_IDLE * idle;
  const byEffort = sum(({ effort, rate }) => effort * rate);
  const [litres, firing] = [sum(({ rate }) => rate), sum((block) => block.firing)];
  const base = clamp(
    (byFiring * efforts - byEffort * shared) / (firings * efforts - shared ** 2),
    0,
    (0.9 * litres) / firing,
  );
  // The total is what a report needs right, so effort takes up exactly the rest.
  const perEffort = (litres - base * firing) / sum(({ effort }) => effort);
  return perEffort > 0 && perEffort < 10
    ? { idle: roundTo(idle, 3), base: roundTo(base, 3), perEffort: roundTo(perEffort, 4) }
    : undefined;
}

function gather(
  series: LearningSeries,
  start: number,
  end: number,
  fuel: Fuel,
  blocks: Block[],
  idleRates: number[],
): void {
  const powers = wheelPowers(series, start, end);
  let block = { firing: 0, effort: 0, rate: 0 };
  let rows = 0;
  const own: Block[] = [];
  const standing: number[] = [];
  for (let row = start; row < end; row++) {
    const rate = measuredRate(fuel, present(series.at(row, SLOT.fuel)), present(series.at(row, SLOT.airflow)));
    const [speed, power] = [speedAt(series, row), powers[row - start]];
    if (rate === undefined || Number.isNaN(power)) continue;
    if (speed < IDLING_SPEED) {
      standing.push(rate);
      continue;
    }
    block.firing += firingOf(speed, power) / BLOCK_ROWS;
    block.effort += effortOf(power) / BLOCK_ROWS;
    block.rate += rate / BLOCK_ROWS;
    if (++rows % BLOCK_ROWS > 0) continue;
    own.push(block);
    block = { firing: 0, effort: 0, rate: 0 };
  }
  // An app logs a PID that the car lacks as 0 throughout.
  if (!own.some(({ rate }) => rate > 0)) return;
  for (const kept of own) blocks.push(kept);
  for (const rate of standing) idleRates.push(rate);
}

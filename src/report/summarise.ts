import { SEVERITY } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import { clockFrom } from "../drive/log.js";
import { KMH_PER_MPS, roundTo } from "../drive/units.js";
import { FUELS } from "../model/fuel.js";
import type { Model } from "../model/model.js";
import { fuelOf } from "../model/model.js";
import type { Used } from "../trip/energy.js";
import type { Burdens, ModeShare, ScoreName, TripSummary } from "../trip/summary.js";
import { SCORE_NAMES } from "../trip/summary.js";
import type { Trip } from "../trip/trip.js";
import { coach } from "./coaching.js";
import { accelerationsOf, judgeEconomy } from "./economy.js";
import { lossesOf, scoreOf, total } from "./habits.js";
import { powertrainOf } from "./powertrain.js";
import { judgeSafety } from "./safety.js";
import { usualAlong } from "./usual-driving.js";

const SHORTEST = { km: 1, seconds: 120 };
/** A logger that is too slow for most of a trip would flatter it. */
const LEAST_WATCHED = 0.5;
const PROFILE_POINTS = 300;
const MOST_MARKS = 300;

/** Rates a trip of a log, for a model's car. */
export function summarise(trip: Trip, log: Pick<Log, "id" | "facts">, model: Model, fuel = fuelOf(model)): TripSummary {
  const { id, series, alerts } = trip;
  const [times, speeds, levels] = [series.column("time"), series.column("speed"), series.column("level")];
  const accelerations = accelerationsOf(speeds, series);
  const usual = usualAlong(speeds);
  const safety = judgeSafety(trip, accelerations, usual);
  const powertrain = powertrainOf(series, accelerations, model, fuel);
  const unit = powertrain.fuel === "electric" ? "kWh" : "litres";
  const economy = judgeEconomy(series, accelerations, usual, powertrain);
  const burdens = { safety: safety.burdens, ...economy.burdens };

  const from = roundTo(series.start, 3);
  const km = total(speeds) / 1000 + trip.unseenKm;
  const seconds = times.length > 0 ? series.end + 1 - series.start : 0;
  const watchedSeconds = levels.filter((level) => level >= SEVERITY.safe).length;
  const isJudged = km >= SHORTEST.km && watchedSeconds >= Math.max(SHORTEST.seconds, LEAST_WATCHED * times.length);
  const score = (own: Burdens) => (isJudged ? Math.round(scoreOf(own)) : null);
  const byScore = <Value>(value: (own: Burdens) => Value) =>
    Object.fromEntries(SCORE_NAMES.map((name) => [name, value(burdens[name])])) as Record<ScoreName, Value>;
  const count = (wanted: string) => alerts.filter(({ level }) => level === wanted).length;
  const stride = Math.ceil(times.length / PROFILE_POINTS);

  return {
    id,
    file: log.id,
    started: clockFrom(log.facts?.started, false)(from),
    driver: log.facts?.driver,
    vehicle: log.facts?.vehicle,
    from,
    km: roundTo(km, 3),
    seconds: Math.round(seconds),
    [unit]: roundTo(economy.amount, 3),
    fuel: economy.isMeasured ? "measured" : "estimated",
    co2Kg: roundTo(Math.max(0, economy.amount) * FUELS[powertrain.fuel].co2, 3),
    ...(unit === "kWh" && { regenerated: roundTo(economy.regenerated, 3) }),
    scores: byScore(score),
    losses: byScore((own) => (isJudged ? shown(lossesOf(own)) : {})),
    safetyWithoutBends: score({ ...burdens.safety, bends: 0 }),
    [unit === "kWh" ? "smoothKWh" : "smoothLitres"]: roundTo(economy.smoothAmount, 3),
    idleSeconds: economy.idleSeconds,
    highPowerSeconds: Math.round(economy.highPowerSeconds),
    alerts: { unsafe: count("unsafe"), caution: count("caution") },
    topSpeed: roundTo(trip.topSpeed, 1),
    watched: {
      bends: roundTo(safety.bendsWatched, 2),
      time: roundTo(watchedSeconds / (seconds || 1), 2),
      refresh: roundTo(trip.refresh, 2),
    },
    modes: divideAmongModes(trip, economy.used, model, unit),
    coaching: isJudged ? coach(burdens, safety.demerits, economy.waste, times, unit) : [],
    profile: {
      speeds: [...times]
        .filter((_, at) => at % stride === 0)
        .map((time, point) => [Math.round(time), Math.round(KMH_PER_MPS * speeds[point * stride])]),
      alerts: alerts.slice(0, MOST_MARKS).map(({ raisedAt, speed, level }) => [raisedAt, speed, level === "unsafe"]),
    },
  };
}

/** Greatest first, and without those that round to nothing. */
function shown(losses: Burdens): Burdens {
  const rounded = Object.entries(losses).map(([habit, points]) => [habit, roundTo(points, 1)] as const);
  return Object.fromEntries(rounded.filter(([, points]) => points > 0).sort((a, b) => b[1] - a[1]));
}

/** How a trip's time and fuel divide among the modes, longest first. */
function divideAmongModes({ series }: Trip, used: Float64Array, { modes }: Model, unit: keyof Used): ModeShare[] {
  const shares = modes.map(({ name }) => ({ name, seconds: 0, amount: 0 }));
  series.column("mode").forEach((mode, at) => {
    if (!shares[mode]) return;
    shares[mode].seconds++;
    shares[mode].amount += used[at];
  });
  return shares
    .filter(({ seconds }) => seconds > 0)
    .map(({ amount, ...share }) => ({ ...share, [unit]: roundTo(amount, 3) }))
    .sort((a, b) => b.seconds - a.seconds);
}

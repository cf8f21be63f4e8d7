import { NOISE } from "../cluster/clustering.js";
import { takes } from "../cluster/parameters.js";
import type { Points } from "../cluster/points.js";
import { countOf, indicesUpTo } from "../cluster/points.js";
import { InputError } from "../drive/input-error.js";
import { AXES, SEVERITY } from "../drive/limits.js";
import type { Log } from "../drive/log.js";
import type { Mode, Model } from "../model/model.js";
import { MODEL_FORMAT, MODEL_VERSION, MOST_MODES, riskiestAxis } from "../model/model.js";
import { inheritedHabits, inheritedHazards } from "../model/prior.js";
import { baselineOf } from "./baseline.js";
import { clusterCommon } from "./common.js";
import type { Lesson } from "./examples.js";
import { markLessons, weightsWith } from "./examples.js";
import { fitConsumption } from "./fit-consumption.js";
import { fitDraw } from "./fit-draw.js";
import type { Method } from "./method.js";
import { ModeStatistics } from "./mode-statistics.js";
import { ModesInTraining, modesOf } from "./modes.js";
import type { OnProgress } from "./progress.js";
import { clusterRare } from "./rare.js";
import type { Space } from "./space.js";
import { pointsOf, spaceOfDriving } from "./space.js";
import { LearningSeries } from "./table.js";
import { type LearnOptions, type Task, taskOf } from "./task.js";

/** Rare driving gets a mode once there are this many rows of it. */
const LEAST_ROWS = 4;
/** An inherited mode takes in the rare driving within this many standard deviations. */
const INHERITED_REACH = 2.5;
/** Of a chosen number of modes, up to this share are inherited, and as many are of rare driving. */
const RARE_SHARE = 0.25;

/** Learns the car and its modes. The same logs and seed give the same model. */
export async function learn(logs: readonly Log[], options: LearnOptions = {}): Promise<Model> {
  return solve(await taskOf(logs, options), options.onProgress);
}

export function solve({ driving: given, verdicts, options }: Task, onProgress?: OnProgress): Model {
  const { algorithm = "kmeans", fuel, prior = true, ...parameters } = options;
  const driving = { ...given, series: LearningSeries.revived(given.series) };
  const { series, car, features } = driving;
  const ownLogs = series.logs().length - verdicts.length;
  const lessons = series
    .logs()
    .slice(ownLogs)
    .map(([start, end], at): Lesson => ({ start, end, verdict: verdicts[at] }));
  const space = spaceOfDriving(driving);
  const rows = indicesUpTo(series.length);
  const points = { ...pointsOf(series, rows, space), weights: weightsWith(lessons, series.length) };
  const hazards = prior ? inheritedHazards(features, space.overall) : [];
  const method = { ...parameters, algorithm, k: takes(algorithm, "k") ? options.k : undefined };

  const training = findModes(series, points, space, hazards, method, onProgress);
  if (hazards.length > 0 && method.k === undefined) {
    const { all } = training;
    const habits = inheritedHabits({ features, modes: all.map((own) => own.toMode([])) }, space.overall);
    all.push(...ModeStatistics.from(habits.slice(0, MOST_MODES - all.length), space));
  }
  training.countChanges();
  markLessons(training.owners, lessons);
  const modes = modesOf(inReadingOrder(training.all), space);
  const consumption = fitConsumption(series, fuel ?? "petrol");
  const draw = (fuel ?? "electric") === "electric" ? fitDraw(series) : undefined;
  return {
    format: MODEL_FORMAT,
    version: MODEL_VERSION,
    features,
    car,
    ...(fuel && { fuel }),
    ...(consumption && { consumption }),
    ...(draw && { fuel: "electric", draw }),
    baseline: baselineOf(series, series.logs().slice(0, ownLogs), { features, modes }),
    modes,
  };
}

/** Common driving is clustered first. What that leaves goes to an inherited mode that explains it, or is clustered in turn. */
function findModes(
  series: LearningSeries,
  points: Points,
  space: Space,
  hazards: Mode[],
  method: Method,
  onProgress?: OnProgress,
) {
  const { k, seed } = method;
  const share = Math.floor(RARE_SHARE * (k ?? 0));
  const inherited = k === undefined ? hazards : earliestHazards(hazards, share);
  const attempt = (rare: number | undefined) => {
    const common = clusterCommon(
      points,
      { ...method, k: k && k - inherited.length - (rare ?? 0) },
      onProgress,
      rare === 0 ? Infinity : undefined,
    );
    const groups = Array.from({ length: countOf(common.centres) + 1 }, (): number[] => []);
    common.labels.forEach((label, row) => {
      groups[label - NOISE].push(row);
    });
    const [outliers, ...clusters] = groups;
    const training = new ModesInTraining(series, space, ModeStatistics.from(inherited, space));
    const room = MOST_MODES - inherited.length - clusters.length;
    if (clusters.length === 0)
      throw new InputError("this method calls all the driving noise. Try other parameters, or another method");
    if (room < 0)
      throw new InputError(`that makes ${MOST_MODES - room} modes, and a model may have ${MOST_MODES}. Ask for fewer`);
    const rares = clusterRare(series, training.absorb(outliers, INHERITED_REACH), space, { k: rare, room, seed });
    const kept = rares.filter(({ length }) => length >= (k === undefined ? LEAST_ROWS : 1));
    for (const rows of [...clusters, ...kept]) if (rows.length > 0) training.add(rows);
    return training;
  };
  if (k === undefined) return attempt(undefined);
  const first = attempt(share);
  // The modes that rare driving had no use for go to common driving.
  return first.all.length < k && share > 0 ? attempt(0) : first;
}

/** Unsafe modes of each axis in turn. The least risky come first, as they lie where a hazard begins. */
function earliestHazards(modes: readonly Mode[], count: number): Mode[] {
  const sorted = modes.filter(({ verdict }) => verdict === "unsafe").sort((a, b) => a.risk - b.risk);
  const turnOf = (mode: Mode) => sorted.filter((other) => riskiestAxis(other) === riskiestAxis(mode)).indexOf(mode);
  const rankOf = (mode: Mode) => AXES.length * turnOf(mode) + AXES.indexOf(riskiestAxis(mode));
  return sorted.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, count);
}

/** Safe modes by rising speed, and then the others by rising risk. */
function inReadingOrder(all: readonly ModeStatistics[]): ModeStatistics[] {
  const rankOf = ({ learnedVerdict, typical, risk }: Mode) =>
    learnedVerdict === "safe" ? typical.speed : 1000 * (SEVERITY[learnedVerdict] + risk);
  const ranks = new Map(all.map((own) => [own, rankOf(own.toMode([]))]));
  return all.toSorted((a, b) => (ranks.get(a) as number) - (ranks.get(b) as number));
}

// Words for what a mode's members do. They decide nothing.
import type { Feature, MotionFeature } from "../model/features.js";
import { definitionOf } from "../model/features.js";
import type { Mode } from "../model/model.js";
import { LONGEST_NAME, numbered, riskiestAxis } from "../model/model.js";

/** Below this many km/h, on average, a car stands. */
export const STANDING_SPEED = 5;

/** Each with the mean km/h from which a mode is called so. */
const PACES = [
  ["Motorway", 100],
  ["Country", 60],
  ["Town", 22],
  ["Crawling", STANDING_SPEED],
  ["Standing", 0],
] as const;

type Means = Partial<Record<MotionFeature, number>>;

function describeHazard(mode: Mode, { lateral = 0, longitudinal = 0, rise = 0 }: Means): string {
  const isUnsafe = mode.learnedVerdict === "unsafe";
  const axis = riskiestAxis(mode);
  if (axis === "accelerating") return isUnsafe ? "Hard acceleration" : "Brisk acceleration";
  if (lateral >= 3 && longitudinal <= -2.5) return "Braking in a bend";
  if (axis === "braking") return isUnsafe ? "Hard braking" : "Firm braking";
  if (rise >= 7) return "Wrenching the wheel";
  if (rise >= 2) return isUnsafe ? "Turning in too fast" : "Turning in briskly";
  return lateral >= 7 ? "Very fast bend" : isUnsafe ? "Fast bend" : "Brisk bend";
}

function describeHabit({ typical }: Mode, means: Means): string {
  const { lateral = 0, longitudinal, rise = 0, steering = 0, throttle } = means;
  const { speed } = typical;
  const [pace] = PACES.find(([, from]) => speed >= from) ?? PACES[4];
  const traits: [words: string, holds: boolean][] = [
    ["quick steering", rise >= 2],
    [speed < 35 ? "turning" : "in a bend", lateral >= 1 || steering >= 60],
    ["braking", (longitudinal ?? 0) <= -1.2],
    ["slowing", (longitudinal ?? 0) <= -0.4],
    [speed < 35 ? "pulling away" : "speeding up", (longitudinal ?? 0) >= 0.4],
    ["heavy pedal", (throttle ?? 0) >= 45],
    ["coasting", pace !== "Standing" && (throttle ?? Infinity) < 7 && (longitudinal ?? -1) < -0.15],
    ["steady", speed >= 22 && longitudinal !== undefined],
  ];
  const [trait] = traits.find(([, holds]) => holds) ?? [];
  return trait ? `${pace}, ${trait}` : pace;
}

/** Names the modes that have no name. Of two that would be called the same, the rarer says how it differs. */
export function nameModes(
  modes: readonly Mode[],
  { features, scales }: { features: readonly Feature[]; scales: number[] },
): Mode[] {
  const taken = new Map(modes.flatMap((mode) => (mode.name ? [[mode.name, mode] as const] : [])));
  const names = new Map<Mode, string>();
  for (const mode of modes.filter(({ name }) => !name).sort((a, b) => b.seconds - a.seconds)) {
    const means = Object.fromEntries(features.map((feature, at) => [feature, mode.mean[at]]));
    const plain = mode.learnedVerdict === "safe" ? describeHabit(mode, means) : describeHazard(mode, means);
    const namesake = taken.get(plain);
    const differences = features
      .map((feature, at) => ({ feature, by: (mode.mean[at] - (namesake ?? mode).mean[at]) / scales[at] }))
      .sort((a, b) => Math.abs(b.by) - Math.abs(a.by))
      .map(({ feature, by }) => definitionOf(feature)[by > 0 ? "higher" : "lower"]);
    const choices = [plain, `${plain}, ${differences[0]}`, `${plain}, ${differences.slice(0, 2).join(", ")}`];
    const name = choices.find((own) => !taken.has(own) && own.length <= LONGEST_NAME) ?? numbered(plain, taken);
    taken.set(name, mode);
    names.set(mode, name);
  }
  return modes.map((mode) => ({ ...mode, name: names.get(mode) ?? mode.name }));
}

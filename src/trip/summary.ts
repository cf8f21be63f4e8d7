import type { LogFacts } from "../drive/log.js";
import type { Used } from "./energy.js";

/** How one trip was driven. */
export interface TripSummary extends Omit<LogFacts, "recording">, Used {
  id: string;
  /** Its log. */
  file: string;
  /** Which trip of its log it is, from 1, and of how many, once the log has been read to its end. */
  trip?: number;
  trips?: number;
  /** Seconds from the log's first row to the trip's. */
  from: number;
  km: number;
  seconds: number;
  fuel: "measured" | "estimated";
  /** At the tailpipe. */
  co2Kg: number;
  /** The share of what an electric car's battery gave that it got back. */
  regenerated?: number;
  /** From 0 to 100, or null where the trip is too short or too sparse to judge. */
  scores: Record<ScoreName, number | null>;
  /** The points that each habit cost each score. */
  losses: Record<ScoreName, Burdens>;
  /** Safety as it would be if bends had not been watched. */
  safetyWithoutBends: number | null;
  smoothLitres?: number;
  smoothKWh?: number;
  idleSeconds: number;
  highPowerSeconds: number;
  alerts: { unsafe: number; caution: number };
  /** In km/h. */
  topSpeed: number;
  /**
   * Shares of the trip: of its distance with bends watched, and of its time with any data. `refresh` is the usual seconds
   * between readings of the speed.
   */
  watched: { bends: number; time: number; refresh?: number };
  modes: ModeShare[];
  coaching: Tip[];
  /** Only when compared with a reference model. */
  departures?: Departure[];
  /** What that model is called. */
  reference?: string;
  /** The largest share of its time for which one of the reference's own drives was as far from it. */
  baseline?: number;
  /** The speed in km/h at up to 300 moments, and the alerts, to draw. */
  profile: { speeds: [number, number][]; alerts: [time: number, speed: number, isUnsafe: boolean][] };
}

/** The part of a trip that was spent in one mode. */
export interface ModeShare extends Used {
  name: string;
  seconds: number;
}

/** The part of a summary that a ranking needs, and that a fleet keeps of each trip. */
export type TripTotals = Pick<TripSummary, "driver" | "km" | "seconds" | keyof Used | "scores" | "watched">;

export function totalsOf({ km, seconds, litres, kWh, scores, watched }: TripTotals): TripTotals {
  return { km, seconds, litres, kWh, scores, watched };
}

/** The habits for which a drive loses points, each with what the page calls it and what a coach would say. */
export const HABITS = {
  bends: { title: "Fast bends", advice: "Slow down before bends, and steer smoothly through them" },
  braking: { title: "Hard braking", advice: "Leave more room, so that you need not brake hard" },
  accelerating: { title: "Hard acceleration", advice: "Gather speed more gently" },
  speeding: { title: "Too fast", advice: "Slow down on fast roads, and keep to the speed limit" },
  marked: { title: "Marked modes", advice: "Keep out of the ways of driving that are marked in the model" },
  pace: { title: "High speed", advice: "Cruise a little slower on the motorway" },
  surging: { title: "Uneven speed", advice: "Hold a steady speed, and do not speed up only to slow again" },
  coasting: { title: "Late slowing", advice: "Lift off earlier, and let the car roll" },
  idling: { title: "Idling", advice: "Switch the engine off at long stops" },
} as const;
export type Habit = keyof typeof HABITS;

/** Where an electric car's driver needs other words. */
export const ELECTRIC_ADVICE: Partial<Record<Habit, string>> = {
  coasting: "Lift off earlier, as rolling saves more than the motor can win back",
  surging: "Hold a steady speed, as the motor wins back only part of what speeding up took",
};

export const SCORE_NAMES = ["safety", "economy", "ecology"] as const;
export type ScoreName = (typeof SCORE_NAMES)[number];

/** How much each habit weighs on a score. Their sum is 1 where half of the points are lost. */
export type Burdens = Partial<Record<Habit, number>>;

/** One change, where it would have mattered most, and what it would save. */
export interface Tip extends Used {
  habit: Habit;
  advice: string;
  /** Seconds from the log's first row. */
  moments: number[];
  /** The points that each score would gain from this change alone. */
  points: Record<ScoreName, number>;
}

/** A stretch in which a drive was in none of a reference model's safe modes. */
export interface Departure {
  from: number;
  to: number;
  /** The nearest of those modes, at the worst moment, and what differed most from it over the stretch. */
  mode: string;
  what: string;
  /** From all of them, in standard deviations. */
  distance: number;
}

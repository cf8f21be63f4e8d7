import type { SensorChannel } from "../drive/channels.js";
import { CHANNEL_NAMES, CHANNELS } from "../drive/channels.js";
import { isSilence, startClock, tick } from "../drive/clock.js";
import type { LogFacts } from "../drive/log.js";
import { accept, type Sensor, startSensor } from "../drive/sensor.js";
import { roundTo } from "../drive/units.js";
import type { Candidate } from "./lexicon/candidate.js";
import { quoteSome } from "./quote.js";
import type { ParsedLog } from "./read-log.js";

/** A channel's readings as logged, before cleaning, in the native log's unit. */
export interface ChannelReport {
  source: string;
  /** As the log states it. */
  unit?: string;
  why: string;
  samples: number;
  min: number;
  max: number;
  /** Readings a second, and how many of those are fresh, where a logger repeats them. */
  rate?: number;
  freshRate?: number;
}

export interface Inspection extends LogFacts {
  format: string;
  duration: number;
  clock: string;
  channels: Partial<Record<SensorChannel, ChannelReport>>;
  /** The stretches with no speed: how many, how long in all, and the longest few. */
  gaps: { count: number; seconds: number; longest: { at: number; seconds: number }[] };
  skippedRows: number;
}

/** How one channel's readings came. */
interface Timing extends Pick<ChannelReport, "samples" | "min" | "max"> {
  sensor: Sensor;
  readings: number;
  seconds: number;
  /** The logarithms of the refresh time, added up at each change. */
  refreshSum: number;
  changes: number;
}

const SHOWN_GAPS = 5;

export async function inspect(log: ParsedLog): Promise<Inspection> {
  const channels = CHANNEL_NAMES.slice(1) as SensorChannel[];
  const timings = channels.map(
    (): Timing => ({
      sensor: startSensor(),
      readings: 0,
      seconds: 0,
      refreshSum: 0,
      changes: 0,
      samples: 0,
      min: Infinity,
      max: -Infinity,
    }),
  );
  const gaps: Inspection["gaps"] = { count: 0, seconds: 0, longest: [] };
  const clock = startClock();
  for await (const batch of log.batches) {
    const { chooser, completer } = log.parser;
    const served = [...channels.keys()].filter(
      (at) => completer.sourceOf(channels[at]) || chooser.candidates.some(({ slot }) => slot === at + 1),
    );
    for (const sample of batch) {
      const order = tick(clock, sample.time);
      if (order === "past" || order === "ahead") continue;
      for (const at of served) {
        const reading = sample[channels[at]];
        const gap = reading === undefined ? 0 : addReading(timings[at], clock.now, reading);
        if (gap > 0 && channels[at] === "speed") addGap(gaps, clock.now - gap, gap);
      }
    }
  }

  const [{ sensor: speed }] = timings;
  if (isSilence(clock.now - speed.heardAt, speed.interval)) addGap(gaps, speed.heardAt, clock.now - speed.heardAt);

  const { chooser, completer, reader, skipped } = log.parser;
  const reports = channels.flatMap((channel, at) => {
    const chosen = chooser.chosen[at + 1];
    const source = completer.sourceOf(channel);
    const { samples, min, max } = timings[at];
    const found = chosen
      ? choiceOf(chosen, chooser.candidates)
      : source && { source, why: "derived", samples, min, max };
    return found ? [[channel, reportOn(channel, found, timings[at])] as const] : [];
  });
  const { format = "", clock: clockName = "" } = reader ?? {};
  return {
    format,
    duration: roundTo(clock.now, 3),
    channels: Object.fromEntries(reports),
    clock: clockName,
    ...log.facts,
    gaps,
    skippedRows: skipped?.count ?? 0,
  };
}

/** Gives the length of the gap that this reading ends, or 0. */
function addReading(timing: Timing, time: number, reading: number): number {
  const { sensor } = timing;
  const silence = time - (sensor.live ? sensor.heardAt : 0);
  const isGap = isSilence(silence, sensor.interval);
  if (sensor.live && !isGap) {
    timing.readings++;
    timing.seconds += silence;
  }
  accept(sensor, time, reading);
  timing.samples++;
  timing.min = Math.min(timing.min, reading);
  timing.max = Math.max(timing.max, reading);
  if (sensor.changedAt === time && sensor.refresh > 0) {
    timing.refreshSum += Math.log(sensor.refresh);
    timing.changes++;
  }
  return isGap ? silence : 0;
}

function addGap(gaps: Inspection["gaps"], at: number, seconds: number): void {
  gaps.count++;
  gaps.seconds = roundTo(gaps.seconds + seconds, 3);
  gaps.longest = [...gaps.longest, { at: roundTo(at, 3), seconds: roundTo(seconds, 3) }]
    .sort((a, b) => b.seconds - a.seconds)
    .slice(0, SHOWN_GAPS);
}

function choiceOf(chosen: Candidate, all: readonly Candidate[]): ChannelReport {
  const { source, recognition, mapped, samples, min, max } = chosen;
  const rivals = all
    .filter((other) => other !== chosen && other.slot === chosen.slot && other.samples > 0)
    .map((rival) => rival.source.name);
  const what = mapped ? "named with --map" : (recognition.meaning?.what ?? "a name and unit that fit");
  const why = rivals.length > 0 ? `${what}, preferred to ${quoteSome(rivals, 2)}` : what;
  return { source: source.name, samples, min, max, unit: recognition.unit?.replace(/\uFFFD|Â°/g, "°"), why };
}

function reportOn(channel: SensorChannel, found: ChannelReport, timing: Timing): ChannelReport {
  const { readings, seconds, refreshSum, changes } = timing;
  const decimals = CHANNELS[channel].isPosition ? 7 : 2;
  const rate = seconds > 0 ? readings / seconds : undefined;
  return {
    ...found,
    min: roundTo(found.min, decimals),
    max: roundTo(found.max, decimals),
    rate: rate && roundTo(rate, 2),
    freshRate: rate && changes > 0 ? roundTo(Math.min(rate, Math.exp(-refreshSum / changes)), 2) : undefined,
  };
}

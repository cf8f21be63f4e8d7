// Drives made for one purpose each, and the shortest way to judge them.
import { prepare } from "../../src/classify/setup.js";
import { startTrip } from "../../src/classify/state.js";
import { finish, step } from "../../src/classify/step.js";
import { normal, seededRandom } from "../../src/cluster/random.js";
import { lateralDemand, TYPICAL_CAR } from "../../src/drive/car.js";
import { CHANNEL_NAMES } from "../../src/drive/channels.js";
import { estimateMotion, startMotion } from "../../src/drive/estimate.js";
import { headerLine, sampleLine } from "../../src/drive/native-log.js";
import { simulate } from "../../src/simulate/simulate.js";

/** Samples for `seconds` at `rate`, with the readings that `at(time)` gives. */
export function sampled(seconds, rate, at) {
  return Array.from({ length: Math.floor(seconds * rate) + 1 }, (_, row) => ({ time: row / rate, ...at(row / rate) }));
}

/** A function of time through [time, value] corners, straight between them and level outside. */
export function ramp(...corners) {
  return (time) => {
    const next = corners.findIndex(([at]) => at > time);
    if (next <= 0) return corners.at(next)[1];
    const [[from, low], [to, high]] = [corners[next - 1], corners[next]];
    return low + ((high - low) * (time - from)) / (to - from);
  };
}

export const steeringFor = (lateral, speed) => lateral / lateralDemand(TYPICAL_CAR, speed, 1);

/** A drive at one speed, whose wheel asks for `lateral(time)`. */
export const bend = (seconds, rate, speed, lateral) =>
  sampled(seconds, rate, (time) => ({ speed, steering: steeringFor(lateral(time), speed) }));

/** Seeded noise of a given spread. */
export function noiseOf(seed) {
  const random = seededRandom(seed);
  return (spread) => spread * normal(random);
}

/** Adds the positions of a drive due north, as a receiver with a metre of error gives them. */
export function withPositions(samples, noise = noiseOf(1)) {
  let metres = 0;
  return samples.map((sample, row) => {
    const before = samples[row - 1] ?? sample;
    metres += (((sample.speed + before.speed) / 2) * (sample.time - before.time)) / 3.6;
    return { ...sample, latitude: 48 + (metres + noise(0.7)) / 111_195, longitude: 11 };
  });
}

export const simulated = (options) => [...simulate(options).samples];
export const tripOf = (samples) => ({ id: "test", batches: [samples] });

export function csvOf(samples) {
  const channels = CHANNEL_NAMES.filter((channel) => samples.some((sample) => sample[channel] !== undefined));
  return headerLine(channels) + samples.map((sample) => sampleLine(sample, channels)).join("");
}

export function motionsOf(samples, state = startMotion()) {
  return samples.map((sample) => estimateMotion(state, sample, TYPICAL_CAR));
}

export function assess(samples, settings) {
  const setup = prepare(settings);
  const state = startTrip();
  const assessments = samples.map((sample) => step(state, sample, setup));
  const events = [...assessments.flatMap(({ alerts }) => alerts), ...finish(state)];
  return { assessments, events, alerts: events.filter((alert) => alert.clearedAt !== null) };
}

export const alertsOf = (samples, settings) => assess(samples, settings).alerts;
export const unsafeOf = (samples, settings) => alertsOf(samples, settings).filter(({ level }) => level === "unsafe");

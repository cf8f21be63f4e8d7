import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/cluster/random.js";
import { lateralFromSteering, TYPICAL_CAR } from "../../src/drive/car.js";
import { droppedReadings, startMotion } from "../../src/drive/estimate.js";
import { motionsOf, ramp, sampled, simulated } from "../support/drives.js";

const at = (motions, time) => motions.find((motion) => motion.time >= time);
const steepest = (motions) => Math.max(...motions.map(({ longitudinal = 0 }) => Math.abs(longitudinal)));
const without = (samples, ...channels) =>
  samples.map((sample) => ({ ...sample, ...Object.fromEntries(channels.map((channel) => [channel, undefined])) }));

describe("the car", () => {
  test("3 m/s² takes about 110° of wheel at 30 km/h and 12° at 130", () => {
    expect(lateralFromSteering(TYPICAL_CAR, 30, 110)).toBeCloseTo(3, 1);
    expect(lateralFromSteering(TYPICAL_CAR, 130, -12)).toBeCloseTo(-3, 1);
  });

  test("tyres saturate", () => expect(lateralFromSteering(TYPICAL_CAR, 100, 160)).toBe(10));
});

describe("the speed's slope", () => {
  test.each([0.3, 1, 3, 10, 100])("is right at %f Hz", (rate) => {
    const motions = motionsOf(sampled(30, rate, (time) => ({ speed: 200 - 1.5 * 3.6 * time })));
    expect(at(motions, 20).longitudinal).toBeCloseTo(-1.5, 2);
  });

  test("is not fooled by whole km/h", () => {
    const motions = motionsOf(sampled(60, 10, (time) => ({ speed: Math.round(50.5 + 0.2 * Math.sin(9 * time)) })));
    expect(steepest(motions)).toBeLessThan(0.5);
  });

  test.each([
    [10, 0.9],
    [1, 3.5],
  ])("is taken between fresh readings, at %i rows a second and a reading every %f s", (rate, refresh) => {
    const speed = ramp([10, 130], [25, 130 - 2 * 3.6 * 15]);
    const motions = motionsOf(sampled(30, rate, (time) => ({ speed: Math.round(speed(time - (time % refresh))) })));
    expect(at(motions, 22).longitudinal).toBeLessThan(-1.6);
    expect(steepest(motions)).toBeLessThan(2.6);
  });

  test("means nothing when pulling away", () => {
    expect(steepest(motionsOf(sampled(6, 1, (time) => ({ speed: [0, 0, 1, 9, 22, 23, 24][time] }))))).toBeLessThan(1);
  });

  test("ignores the stale first value after a gap", () => {
    const before = sampled(10, 1, (time) => ({ speed: 90 + time }));
    const after = [100, 85, 84, 83].map((speed, row) => ({ time: 40 + row, speed }));
    expect(steepest(motionsOf([...before, ...after]))).toBeLessThan(0.5);
  });

  test("does not take a wheel that grips again for braking", () => {
    const speeds = [8, 9, 10, 11, 26, 39, 15, 12, 9];
    const motions = motionsOf(speeds.map((speed, time) => ({ time, speed })));
    expect(Math.min(...motions.map(({ longitudinal = 0 }) => longitudinal))).toBeGreaterThan(-2);
  });
});

describe("faulty readings", () => {
  const cruise = (time) => ({ speed: 60 + Math.sin(time), steering: Math.sin(2 * time) });

  test.each([
    ["speed", 0],
    ["speed", 255],
    ["speed", 655.35],
    ["steering", 3276.7],
    ["steering", 300],
  ])("one %s of %f is dropped and counted", (channel, wild) => {
    for (const rate of [1, 10, 100]) {
      const samples = sampled(20, rate, cruise);
      samples[10 * rate][channel] = wild;
      const state = startMotion();
      const motions = motionsOf(samples, state);
      expect(droppedReadings(state)).toEqual({ [channel]: 1 });
      expect(steepest(motions)).toBeLessThan(0.5);
      expect(Math.max(...motions.map(({ lateral = 0 }) => Math.abs(lateral)))).toBeLessThan(0.5);
    }
  });

  test("a channel that falls silent becomes missing, not 0", () => {
    const motions = motionsOf(sampled(20, 10, (time) => (time < 10 ? cruise(time) : { speed: 60 })));
    expect(at(motions, 11).bendSource).toBe("steering");
    expect(at(motions, 13)).toMatchObject({ steering: undefined, lateral: undefined, bendSource: undefined });
  });

  test("a wheel frozen for a minute of changing speed becomes missing", () => {
    const motions = motionsOf(sampled(90, 10, (time) => ({ speed: 40 + time / 2, steering: 7 })));
    expect(at(motions, 50).steering).toBeDefined();
    expect(at(motions, 70).steering).toBeUndefined();
  });

  test("an off-centre wheel is centred while driving", () => {
    const motions = motionsOf(sampled(300, 10, (time) => ({ speed: 120, steering: 8 + Math.sin(time) })));
    expect(Math.abs(at(motions, 250).lateral)).toBeLessThan(0.35);
  });

  test("the pedal's rest is found, and a pedal that never moves is missing", () => {
    const pedal = ramp([5, 14], [6, 49]);
    expect(at(motionsOf(sampled(9, 10, (time) => ({ speed: 50, throttle: pedal(time) }))), 8).throttle).toBe(50);
    expect(at(motionsOf(sampled(9, 10, () => ({ speed: 50, throttle: 0 }))), 8).throttle).toBeUndefined();
  });
});

describe("the clock", () => {
  const timesOf = (stamps) => motionsOf(stamps.map((time) => ({ time, speed: 50 }))).map(({ time }) => time);
  const steady = (from) => Array.from({ length: 30 }, (_, row) => from + row);
  const lastFive = (...stamps) => timesOf([...steady(1000), ...stamps]).slice(-5);

  test("counts from the first row", () => expect(timesOf([1.7e9, 1.7e9 + 0.1, 1.7e9 + 0.2])).toEqual([0, 0.1, 0.2]));
  test("passes midnight", () => expect(timesOf([86398, 86399, 0, 1])).toEqual([0, 1, 2, 3]));
  test("stands still on rows sent again", () => expect(lastFive(1028, 1029, 1030, 1031)).toEqual([29, 29, 29, 30, 31]));
  test("carries on when it is set back", () => expect(lastFive(5, 6, 7, 8)).toEqual([29, 29, 31, 32, 33]));
  test("keeps a real gap", () => expect(lastFive(1500, 1501, 1502, 1503)).toEqual([29, 500, 501, 502, 503]));

  test("outlives one wild timestamp, early or late", () => {
    expect(lastFive(0, 1031, 1032, 1033).slice(2)).toEqual([31, 32, 33]);
    expect(lastFive(9e9, 1031, 1032, 1033).slice(2)).toEqual([31, 32, 33]);
  });
});

describe("bends", () => {
  const truth = simulated({ route: "country", style: "aggressive", logger: "full", seconds: 300, episodes: 2 });

  test.each([
    ["yaw", []],
    ["steering", ["yaw", "lateral"]],
    ["lateral", ["steering", "yaw"]],
    ["lateral", ["steering", "yaw", "heading"]],
    ["heading", ["steering", "yaw", "lateral"]],
  ])("are watched by %s, lacking %j", (source, lacking) => {
    const motions = motionsOf(without(truth, ...lacking));
    const errors = motions.map(({ lateral = 0 }, row) => Math.abs(lateral - truth[row].lateral)).slice(1000);
    expect(motions.at(-1).bendSource).toBe(source);
    expect(errors.reduce((sum, error) => sum + error) / errors.length).toBeLessThan(0.4);
  });

  test.each([
    ["gravity on its lateral axis", ({ lateral }) => ({ lateral: lateral + 9.8 })],
    ["its axes swapped", ({ lateral, longitudinal }) => ({ lateral: longitudinal, longitudinal: lateral })],
    ["readings in g", ({ lateral, longitudinal }) => ({ lateral: lateral / 9.8, longitudinal: longitudinal / 9.8 })],
  ])("are not watched by an accelerometer with %s", (_, spoil) => {
    const phone = without(truth, "steering", "yaw", "heading").map((sample) => ({ ...sample, ...spoil(sample) }));
    expect(motionsOf(phone).at(-1).lateral).toBeUndefined();
  });

  test("an inverted accelerometer is turned the right way", () => {
    const motions = motionsOf(without(truth, "steering", "yaw").map((row) => ({ ...row, lateral: -row.lateral })));
    expect(
      motions.slice(1000).reduce((sum, { lateral }, row) => sum + lateral * truth[row + 1000].lateral, 0),
    ).toBeGreaterThan(1000);
  });

  test("one bad GPS fix is no bend, even across north", () => {
    const heading = (time) => (time === 10 ? 25 : (359.8 + 0.4 * (time % 2)) % 360);
    const motions = motionsOf(sampled(20, 1, (time) => ({ speed: 80, heading: heading(time) })));
    expect(Math.max(...motions.map(({ lateral = 0 }) => Math.abs(lateral)))).toBeLessThan(0.3);
  });
});

test("any readings at all give finite Motion, and state that survives JSON", async () => {
  const reading = fc.option(fc.oneof(fc.double(), fc.integer({ min: -50, max: 300 })), { nil: undefined });
  const names = ["speed", "throttle", "steering", "lateral", "longitudinal", "yaw", "heading", "rpm"];
  const readings = fc.record(Object.fromEntries(names.map((name) => [name, reading])));
  await fc.assert(
    fc.property(fc.array(readings, { minLength: 50, maxLength: 200 }), fc.nat(), (rows, seed) => {
      const random = seededRandom(seed);
      let time = 0;
      const state = startMotion();
      const samples = rows.map((row) => {
        time += random() < 0.05 ? 100 * (random() - 0.5) : random() - 0.1;
        return { ...row, time };
      });
      const numbers = motionsOf(samples, state)
        .flatMap(Object.values)
        .filter((value) => typeof value === "number");
      expect(numbers.every(Number.isFinite)).toBe(true);
      expect(JSON.stringify(state)).not.toContain("null");
    }),
  );
});

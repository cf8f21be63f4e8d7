// Faults that real cars and loggers have, each at several rates and speeds.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openLog } from "../../src/index.js";
import {
  alertsOf,
  assess,
  noiseOf,
  ramp,
  sampled,
  simulated,
  steeringFor,
  unsafeOf,
  withPositions,
} from "../support/drives.js";

const grid = (rates, speeds) => rates.flatMap((rate) => speeds.map((speed) => [rate, speed]));
const kindsOf = (samples) => unsafeOf(samples).map(({ kind }) => kind);
const levelsBetween = (samples, from, to) =>
  new Set(
    assess(samples)
      .assessments.filter(({ motion }) => motion.time >= from && motion.time <= to)
      .map(({ level }) => level),
  );

/** The readings of `from` are repeated until `to`. */
function held(samples, from, to) {
  const last = samples.findLast(({ time }) => time <= from);
  return samples.map((sample) => (sample.time > from && sample.time < to ? { ...last, time: sample.time } : sample));
}

describe.each(grid([1, 5, 20], [45, 80, 130]))("at %i Hz and %i km/h", (rate, cruise) => {
  const drive = (speedAt, more = () => ({})) => {
    const noise = noiseOf(rate + cruise);
    return sampled(120, rate, (time) => ({
      speed: speedAt(time) && speedAt(time) + noise(0.3 / rate),
      ...more(time, noise),
    }));
  };

  test("a logger that freezes is no data, and its thaw raises nothing", () => {
    const samples = held(
      drive(ramp([40, cruise], [80, cruise - 30]), (_, noise) => ({ rpm: Math.round(2000 + noise(30)) })),
      30,
      90,
    );
    expect(levelsBetween(samples, 38, 89)).toEqual(new Set(["no-data"]));
    expect(levelsBetween(samples, 93, 120)).toEqual(new Set(["safe"]));
    expect(alertsOf(samples)).toEqual([]);
  });

  test.each([2, 3, 4.5, 10])("a stall of %f s in gentle slowing raises nothing", (seconds) => {
    const slowing = drive(ramp([30, cruise], [30 + (cruise - 12) / 6, 12])).map((row) => ({
      ...row,
      speed: Math.round(row.speed),
    }));
    expect(unsafeOf(held(slowing, 31, 31 + seconds))).toEqual([]);
  });

  test("a tunnel of zeros is no data, and the fixes after it raise nothing", () => {
    const shareAt = (time) => (time <= 30 ? 1 : ([0.35, 0.7][Math.floor(time - 60)] ?? Number(time > 60)));
    const samples = drive((time) => cruise * shareAt(time));
    expect(levelsBetween(samples, 35, 59)).toEqual(new Set(["no-data"]));
    expect(levelsBetween(samples, 66, 120)).toEqual(new Set(["safe"]));
    expect(unsafeOf(samples)).toEqual([]);
  });

  test.each([25, -25])("fixes that are %i km/h off, beside steady positions, raise nothing", (error) => {
    const samples = withPositions(drive(() => cruise));
    expect(
      unsafeOf(samples.map((row) => (row.time >= 50 && row.time < 53 ? { ...row, speed: row.speed + error } : row))),
    ).toEqual([]);
  });

  test("a hard stop is caught, with or without positions", () => {
    const samples = drive(ramp([50.3, cruise + 30], [50.3 + (cruise + 30) / 25, 0]));
    expect([kindsOf(samples), kindsOf(withPositions(samples))]).toEqual([["braking"], ["braking"]]);
  });
});

test.each([
  [[80, 80, 80, 55, 30, 30, 30]],
  [[80, 80, 80, 60, 40, 40, 40]],
  [[50, 50, 50, 25, 0, 0, 0]],
  [[78, 79, 80, 80, 80, 66, 41, 41, 41, 41]],
])("at 1 Hz, a hard stop between constant speeds is caught: %j", (speeds) => {
  expect(kindsOf(speeds.map((speed, time) => ({ time, speed })))).toEqual(["braking"]);
});

describe.each(grid([5, 10, 50], [50, 100]))("with an accelerometer, at %i Hz and %i km/h", (rate, cruise) => {
  test.each([0, 1.5])("locked wheels are an emergency stop, after surges of %f m/s²", (surge) => {
    const noise = noiseOf(3);
    const stopAt = 60 + cruise / 3.6 / 8;
    const samples = sampled(90, rate, (time) =>
      time <= 60
        ? {
            speed: Math.round(cruise + 3.6 * surge * (10 / Math.PI) * Math.sin((Math.PI * time) / 10)),
            longitudinal: surge * Math.cos((Math.PI * time) / 10) + noise(0.1),
          }
        : { speed: 0, longitudinal: (time < stopAt ? -8 : 0) + noise(0.1) },
    );
    expect(unsafeOf(samples)).toMatchObject([{ kind: "braking", raisedAt: expect.closeTo(60.5, 0) }]);
  });
});

describe.each(grid([2, 10, 50], [50, 80, 120]))("with a yaw rate, at %i Hz and %i km/h", (rate, speed) => {
  const loadAt = (peak) => (time) => peak * ramp([20, 0], [24, 1], [30, 1], [34, 0])(time % 60);
  const drive = (peak, steeringOf, yawOf = (yaw) => yaw) => {
    const noise = noiseOf(2);
    return sampled(120, rate, (time) => {
      const load = loadAt(peak)(time);
      const yaw = yawOf(((load / (speed / 3.6)) * 180) / Math.PI + noise(0.15));
      return { speed: speed + noise(0.05), yaw, steering: steeringOf(steeringFor(load, speed) + noise(0.1), time) };
    });
  };

  test.each([
    ["slow", (angle) => 2.2 * angle],
    ["slow and inverted", (angle) => -2.2 * angle],
    ["stuck", (angle, time) => (time > 10 ? steeringFor(6, speed) : angle)],
  ])("%s steering makes no gentle bend unsafe", (_, steeringOf) =>
    expect(unsafeOf(drive(2.4, steeringOf))).toEqual([]),
  );

  test.each([
    ["quick steering", (angle) => 0.55 * angle],
    ["steering in radians", (angle) => angle / 57.3],
    ["dead steering", () => 0],
    ["a yaw rate in radians", (angle) => angle, (yaw) => yaw / 57.3],
    ["a yaw rate that is stuck", (angle) => angle, () => 0.5],
  ])("%s hides no fast bend", (_, steeringOf, yawOf) =>
    expect(kindsOf(drive(5.6, steeringOf, yawOf))).toEqual(["cornering", "cornering"]),
  );

  test("steering that the yaw rate contradicts is said to be set aside", () => {
    const { assessments } = assess(drive(2.4, (angle, time) => (time > 10 ? steeringFor(6, speed) : angle)));
    expect(assessments.at(-1).motion).toMatchObject({ setAside: "steering", bendSource: "yaw" });
  });
});

describe.each([5, 10, 50])("with steering alone, at %i Hz", (rate) => {
  const drive = (angleAt) => {
    const noise = noiseOf(4);
    return sampled(90, rate, (time) => ({
      speed: 80 + noise(0.05),
      steering: angleAt(time, 3 * Math.sin(time / 4) + noise(0.2)),
    }));
  };
  test.each([
    ["runs from 0 to 360", (_, angle) => (angle + 360) % 360],
    ["leaps and sticks", (time, angle) => (time > 40 ? 45 : angle)],
  ])("an angle that %s raises nothing", (_, angleAt) => expect(unsafeOf(drive(angleAt))).toEqual([]));
});

describe("however readings are grouped into rows", () => {
  /** Each reading of a row goes into one of three rows, 0.1 ms apart. */
  const regroup = (samples, choices) =>
    samples.flatMap(({ time, ...readings }, row) => {
      const parts = [{}, {}, {}];
      Object.entries(readings).forEach(([channel, value], at) => {
        if (value !== undefined) parts[choices[(7 * row + at) % choices.length]][channel] = value;
      });
      return parts
        .filter((part) => Object.keys(part).length > 0)
        .map((part, at) => ({ time: time + at / 1e4, ...part }));
    });

  test("the alerts are the same", async () => {
    const options = fc.record({
      seed: fc.nat(99),
      rate: fc.constantFrom(1, 10, 50),
      logger: fc.constantFrom("can", "obd", "full"),
    });
    await fc.assert(
      fc.property(options, fc.array(fc.nat(2), { minLength: 2, maxLength: 40 }), (own, choices) => {
        const samples = simulated({ route: "country", style: "aggressive", seconds: 90, episodes: 4, ...own });
        expect(alertsOf(regroup(samples, choices))).toEqual(alertsOf(samples));
      }),
    );
  });

  test("so are those of a recording", async () => {
    const samples = [];
    for await (const batch of openLog("recordings/country-aggressive.csv").batches) samples.push(...batch);
    expect(alertsOf(regroup(samples, [0, 1, 2]))).toEqual(alertsOf(samples));
  });
});

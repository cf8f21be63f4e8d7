import { describe, expect, test } from "vitest";
import { LIMIT_PRESETS } from "../../src/drive/limits.js";
import { learn } from "../../src/learn/learn.js";
import { BUILT_IN_MODEL } from "../../src/model/built-in.js";
import { alertsOf, assess, bend, ramp, sampled, simulated, tripOf, unsafeOf } from "../support/drives.js";

const fastBend = ramp([5, 0], [8, 6], [12, 6], [14, 0]);
const braking = (rate, speed = ramp([10, 110], [13, 35])) => sampled(20, rate, (time) => ({ speed: speed(time) }));
const withVerdict = (name, verdict) => ({
  ...BUILT_IN_MODEL,
  modes: BUILT_IN_MODEL.modes.map((mode) => (mode.name === name ? { ...mode, verdict } : mode)),
});

describe("cornering", () => {
  test("is warned of before the load reaches the limit", () => {
    const [alert, ...others] = alertsOf(bend(20, 50, 80, fastBend));
    expect(alert).toMatchObject({ level: "unsafe", kind: "cornering" });
    expect(alert.raisedAt).toBeLessThan(7.25 - 0.5);
    expect(others).toEqual([]);
  });

  test("is not anticipated at a town corner", () => {
    expect(alertsOf(bend(10, 50, 25, ramp([2, 0], [2.8, 3], [5, 3], [6, 0])))).toEqual([]);
  });

  test("a load that hovers at the limit is one alert", () => {
    const alerts = unsafeOf(bend(60, 10, 70, (time) => (time < 55 ? 4.5 + 0.6 * Math.sin(2 * time) : 0)));
    expect(alerts).toHaveLength(1);
  });

  test("brisk driving gets a caution, which ends where it turns unsafe", () => {
    const alerts = alertsOf(bend(40, 10, 70, ramp([2, 0], [14, 3.7], [20, 3.7], [24, 6], [28, 6], [29, 0])));
    expect(alerts.map(({ level }) => level)).toEqual(["caution", "unsafe"]);
    expect(alerts[0].clearedAt).toBe(alerts[1].raisedAt);
  });

  test.each([
    ["km/h", 1],
    ["mph", 1.609344],
  ])("the advised speed, in %s, brings the bend under the limit", (units, kmh) => {
    const [{ advice }] = unsafeOf(bend(10, 1, 100, ramp([2, 0], [3, 2.5], [4, 6])), { units });
    const advised = Number(advice.match(/^Slow to (\d*[05])$/)[1]) * kmh;
    expect(6 * (advised / 100) ** 2).toBeLessThan(4.5);
    expect(advised).toBeGreaterThan(60);
  });

  test("near the tyres' limit the advice is gentle, and to straighten only once the wheel unwinds", () => {
    const { assessments } = assess(bend(20, 50, 80, ramp([2, 0], [4, 9], [10, 9], [13, 0])));
    const adviceAt = (from, to) => new Set(assessments.slice(50 * from, 50 * to).map(({ advice }) => advice));
    expect(adviceAt(6, 10)).toEqual(new Set(["Ease off"]));
    expect(adviceAt(10, 13)).toContain("Straighten gently");
  });

  test("a slalom becomes one swerving alert", () => {
    const alerts = unsafeOf(bend(30, 50, 70, (time) => (time > 5 && time < 25 ? 6 * Math.sin(2 * (time - 5)) : 0)));
    expect(alerts.map(({ kind }) => kind)).toEqual(["cornering", "swerving"]);
  });
});

describe("braking", () => {
  test.each([1, 10, 100])("is one unsafe alert at %i Hz", (rate) => {
    expect(unsafeOf(braking(rate))).toMatchObject([{ kind: "braking", advice: "Leave more room" }]);
  });

  test("gets no advice until it is over", () => {
    const { assessments } = assess(braking(10));
    expect(assessments[125]).toMatchObject({ level: "unsafe", advice: undefined });
    expect(assessments[165]).toMatchObject({ level: "safe", advice: "Leave more room" });
  });
});

describe("limits", () => {
  const moderate = bend(40, 10, 70, ramp([2, 0], [22, 3.9], [30, 3.9], [34, 0]));

  test("a wet road turns a brisk bend unsafe", () => {
    expect(unsafeOf(moderate)).toEqual([]);
    expect(unsafeOf(moderate, { limits: LIMIT_PRESETS.wet })).toMatchObject([{ cause: "limit" }]);
  });

  test.each(Object.keys(LIMIT_PRESETS))("%s limits leave calm driving in peace", (preset) => {
    expect(alertsOf(simulated({ route: "country" }), { limits: LIMIT_PRESETS[preset] })).toEqual([]);
  });

  test("speeding needs a top speed", () => {
    const drive = sampled(90, 10, (time) => ({ speed: ramp([0, 80], [40, 120], [80, 80])(time) }));
    expect(alertsOf(drive)).toEqual([]);
    const alerts = alertsOf(drive, { limits: { ...LIMIT_PRESETS.dry, topSpeed: 100 } });
    expect(alerts.map(({ level, kind, advice }) => `${level} ${kind}: ${advice}`)).toEqual([
      "caution speeding: Slow to 100",
      "unsafe speeding: Slow to 100",
      "caution speeding: Slow to 100",
    ]);
  });

  test("a model of calm drives still warns, and finds the driving unfamiliar", async () => {
    const model = await learn([tripOf(simulated({}))]);
    const { alerts, assessments } = assess(bend(20, 10, 80, fastBend), { model });
    expect(alerts).toMatchObject([{ level: "unsafe", cause: "limit" }]);
    expect(assessments[100].unfamiliar).toBe(true);
    expect(alertsOf(bend(20, 10, 80, fastBend), { model, modesOnly: true })).toEqual([]);
  });

  test("no verdict can relax them", () => {
    expect(unsafeOf(braking(10), { model: withVerdict("Hard braking", "safe") })).toMatchObject([{ cause: "limit" }]);
  });
});

describe("modes", () => {
  test("warn by themselves", () => {
    expect(unsafeOf(bend(20, 10, 80, fastBend), { modesOnly: true })).toMatchObject([
      { cause: "mode", mode: "Fast bend" },
    ]);
  });

  test("a user's verdict on an everyday mode raises an alert", () => {
    const drive = sampled(30, 10, () => ({ speed: 125 }));
    expect(alertsOf(drive, { model: withVerdict("Motorway", "caution") })).toMatchObject([
      { level: "caution", kind: "speeding", cause: "mode", mode: "Motorway" },
    ]);
  });

  test("memberships sum to 1, and are shared at a border", () => {
    const { assessments } = assess(sampled(400, 2, (time) => ({ speed: 40 + time / 10 })));
    for (const { memberships } of assessments) expect(memberships.reduce((sum, part) => sum + part)).toBeCloseTo(1, 9);
    expect(assessments.some(({ memberships }) => Math.max(...memberships) < 0.7)).toBe(true);
    expect([...new Set(assessments.map(({ mode }) => mode))]).toEqual(["Town", "Country"]);
  });

  test("labels hardly depend on the sample rate", () => {
    const labels = (rate) =>
      assess(simulated({ rate }))
        .assessments.filter((_, row) => row % rate === 0)
        .map(({ mode }) => mode);
    const [slow, fast] = [labels(1), labels(50)];
    expect(slow.filter((mode, second) => mode === fast[second]).length / slow.length).toBeGreaterThan(0.95);
  });

  test("unfamiliar driving is not by itself unsafe", () => {
    const last = assess(sampled(10, 10, () => ({ speed: 320 }))).assessments.at(-1);
    expect(last).toMatchObject({ unfamiliar: true, level: "safe" });
  });
});

describe("no data", () => {
  test("is the level while speed is missing, and it ends any alert", () => {
    const drive = bend(20, 10, 80, ramp([2, 0], [5, 6])).map((row) => (row.time > 10 ? { time: row.time } : row));
    const { assessments, alerts } = assess(drive);
    expect(assessments.at(-1)).toMatchObject({ level: "no-data", mode: undefined });
    expect(alerts[0].clearedAt).toBeLessThanOrEqual(12);
  });

  test("an alert does not stretch over a gap", () => {
    const drive = [...bend(10, 10, 80, ramp([2, 0], [5, 6])), { time: 500, speed: 50, steering: 0 }];
    expect(unsafeOf(drive)).toMatchObject([{ clearedAt: 10 }]);
  });
});

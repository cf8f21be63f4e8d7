import { describe, expect, test } from "vitest";
import { LIMIT_PRESETS } from "../../src/drive/limits.js";
import { learn } from "../../src/learn/learn.js";
import { BUILT_IN_MODEL } from "../../src/model/built-in.js";
import { alertsOf, assess, bend, ramp, sampled, simulated, tripOf, unsafeOf } from "../support/drives.js";

const fastBend = ramp([5, 0], [8, 6], [12, 6], [14, 0]);
const braking = (rate, speed = ramp([10, 110], [13, 35])) => sampled(20, rate, (time) => ({ speed: speed(time) }));
const changed = (change) => ({
  ...BUILT_IN_MODEL,
  modes: BUILT_IN_MODEL.modes.map((mode) => ({ ...mode, ...change(mode) })),
});
const allSafe = changed(() => ({ verdict: "safe" }));
const modeOf = (samples) => assess(samples).assessments.at(-1).mode;

describe("cornering", () => {
  test("is warned of before the load reaches the limit", () => {
    const [alert, ...others] = unsafeOf(bend(20, 50, 80, fastBend));
    expect(alert).toMatchObject({ kind: "cornering", cause: "mode" });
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

  test("stricter limits advise no higher speed for a bend that is still tightening", () => {
    const drive = bend(10, 50, 75, ramp([2, 0], [4, 6]));
    const advisedWith = (name) => Number(unsafeOf(drive, { limits: LIMIT_PRESETS[name] })[0].advice.match(/\d+/));
    expect(advisedWith("dry")).toBeGreaterThan(0);
    for (const name of ["wet", "van", "truck", "snow"])
      expect(advisedWith(name), name).toBeLessThanOrEqual(advisedWith("dry"));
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
    expect(unsafeOf(moderate, { limits: LIMIT_PRESETS.wet })).toMatchObject([{ kind: "cornering" }]);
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

  test("they alone warn where a model knows no hazard, and only once the load is there", async () => {
    const model = await learn([tripOf(simulated({}))], { prior: false });
    const { alerts, assessments } = assess(bend(20, 10, 80, fastBend), { model });
    expect(alerts.at(-1)).toMatchObject({ level: "unsafe", cause: "limit", load: expect.closeTo(4.6, 0.3) });
    expect(assessments[100].unfamiliar).toBe(true);
    expect(alertsOf(bend(20, 10, 80, fastBend), { model, modesOnly: true })).toEqual([]);
  });

  test("they are the cause wherever they alone would raise the alert", () => {
    const sudden = bend(10, 1, 100, ramp([2, 0], [3, 2.2], [4, 6]));
    expect(unsafeOf(sudden)).toMatchObject([{ cause: "limit" }]);
    expect(unsafeOf(sudden, { modesOnly: true })).toMatchObject([{ cause: "mode" }]);
  });

  test("no verdict can relax them", () => {
    expect(unsafeOf(braking(10), { model: allSafe })).toMatchObject([{ cause: "limit" }]);
  });
});

describe("modes", () => {
  test("warn by themselves", () => {
    expect(unsafeOf(bend(20, 10, 80, fastBend), { modesOnly: true })).toMatchObject([
      { cause: "mode", mode: "Turning in too fast" },
    ]);
  });

  test.each(Object.keys(LIMIT_PRESETS))("warn well before the %s limit", (preset) => {
    const limits = LIMIT_PRESETS[preset];
    const drive = bend(20, 20, 80, ramp([5, 0], [7, 1.5 * limits.cornering], [12, 1.5 * limits.cornering], [14, 0]));
    const [early, late] = [BUILT_IN_MODEL, allSafe].map((model) => unsafeOf(drive, { model, limits })[0]);
    expect([early.cause, late.cause]).toEqual(["mode", "limit"]);
    expect(late.raisedAt - early.raisedAt).toBeGreaterThan(0.4);
  });

  test("say no more than the user lets them", () => {
    const model = changed(({ verdict }) => ({ verdict: verdict === "unsafe" ? "caution" : "safe" }));
    expect(alertsOf(bend(20, 10, 80, fastBend), { model, modesOnly: true })).toMatchObject([{ level: "caution" }]);
  });

  test.each([0, 125])("a marked mode at %i km/h raises an alert with its name, or the user's advice", (speed) => {
    const drive = sampled(30, 10, () => ({ speed }));
    const mode = modeOf(drive);
    const alertsWith = (mark) => alertsOf(drive, { model: changed(({ name }) => name === mode && mark) });
    expect(alertsWith({ verdict: "caution" })).toMatchObject([
      { level: "caution", kind: "mode", cause: "mode", mode, advice: mode },
    ]);
    expect(alertsWith({ verdict: "unsafe", advice: "Not here" })).toMatchObject([
      { level: "unsafe", advice: "Not here" },
    ]);
  });

  test("memberships sum to 1, and are shared at a border", () => {
    const { assessments } = assess(sampled(400, 2, (time) => ({ speed: 60 + time / 10, throttle: 15 })));
    for (const { memberships } of assessments) expect(memberships.reduce((sum, part) => sum + part)).toBeCloseTo(1, 9);
    expect(assessments.some(({ memberships }) => Math.max(...memberships) < 0.7)).toBe(true);
    expect(new Set(assessments.map(({ mode }) => mode)).size).toBe(2);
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
    const last = assess(sampled(10, 10, () => ({ speed: 400 }))).assessments.at(-1);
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

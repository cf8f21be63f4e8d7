import { describe, expect, test } from "vitest";
import { prepare } from "../../src/classify/setup.js";
import { LIMIT_PRESETS } from "../../src/drive/limits.js";
import { learn } from "../../src/learn/learn.js";
import { progressIn } from "../../src/report/progress.js";
import { rankDrivers } from "../../src/report/ranking.js";
import { reportOn } from "../../src/report/report.js";
import { SCORE_NAMES } from "../../src/trip/summary.js";
import { assess, ramp, sampled, simulated, tripOf } from "../support/drives.js";

const setup = prepare();
const reportsOf = (samples, options) => reportOn(tripOf(samples), setup, options);
const reportOf = async (samples, options) => (await reportsOf(samples, options))[0];
const drive = (options) => simulated({ seconds: 900, ...options });
const delayed = (samples, seconds) => samples.map((sample) => ({ ...sample, time: sample.time + seconds }));
const cruise = (seconds, readings) => sampled(seconds, 1, () => ({ speed: 72, ...readings }));

describe.each(["parking", "traffic", "town", "country", "motorway", "mixed"])("on the %s route", (route) => {
  test.each([1, 2])("calm beats aggressive, and 1 Hz scores as 10 Hz does (seed %i)", async (seed) => {
    const scoresOf = async (style, rate) => (await reportOf(drive({ route, style, rate, seed }))).scores;
    const [calm, aggressive] = [await scoresOf("calm", 10), await scoresOf("aggressive", 10)];
    const [slowCalm, slowAggressive] = [await scoresOf("calm", 1), await scoresOf("aggressive", 1)];
    for (const name of SCORE_NAMES) {
      expect(calm[name], name).toBeGreaterThan(aggressive[name]);
      expect(Math.abs(calm[name] - slowCalm[name]), name).toBeLessThanOrEqual(5);
      expect(Math.abs(aggressive[name] - slowAggressive[name]), name).toBeLessThanOrEqual(5);
    }
  });
});

test("a logged fuel rate is summed, air flow stands in for it with petrol, and CO₂ follows the fuel", async () => {
  const logged = await reportOf(cruise(600, { fuel: 6 }), { fuel: "diesel" });
  expect(logged).toMatchObject({ km: 12, litres: 1, fuel: "measured", co2Kg: 2.65 });
  const breathing = cruise(600, { airflow: (6 * 14.7 * 740) / 3600 });
  expect(await reportOf(breathing)).toMatchObject({ litres: 1, fuel: "measured", co2Kg: 2.35 });
  expect((await reportOf(breathing, { fuel: "diesel" })).fuel).toBe("estimated");
  expect((await reportOf(cruise(600, { fuel: 0 }))).fuel).toBe("estimated");
});

test("a long gap adds no distance or fuel, and a short one is bridged", async () => {
  const withGap = (seconds) =>
    reportOf([...cruise(300, { fuel: 6 }), ...delayed(cruise(300, { fuel: 6 }), 300 + seconds)]);
  expect(await withGap(200)).toMatchObject({ km: 12, litres: 1 });
  expect((await withGap(10)).km).toBeCloseTo(12.2);
});

test("a log is split at its long stops", async () => {
  const speedAt = ramp([0, 50], [300, 50], [330, 0], [1200, 0], [1230, 50], [1500, 50]);
  const reports = await reportsOf(sampled(1500, 1, (time) => ({ speed: speedAt(time) })));
  expect(reports.map(({ trip }) => trip)).toEqual([1, 2]);
  for (const { seconds } of reports) expect(seconds).toBeLessThan(340);
});

describe("parking is no part of a trip", () => {
  const speedAt = ramp([0, 0], [20, 0], [50, 50], [570, 50], [600, 0]);
  const errand = (readings) => sampled(610, 1, (time) => ({ speed: speedAt(time), ...readings }));
  const parked = (seconds, readings) => sampled(seconds, 1, () => ({ speed: 0, ...readings }));
  const expectErrands = (reports, count) => {
    expect(reports.length).toBe(count);
    for (const { seconds, watched, idleSeconds } of reports) {
      expect(Math.abs(seconds - 600)).toBeLessThan(30);
      expect([watched.time > 0.98, idleSeconds]).toEqual([true, 0]);
    }
  };

  test.each([[{}], [{ rpm: 900 }]])("between two drives, where the log is silent, with %j", async (readings) =>
    expectErrands(await reportsOf([...errand(readings), ...delayed(errand(readings), 36_000)]), 2),
  );

  test("between two drives, where the engine is off", async () => {
    const running = errand({ rpm: 900 });
    const samples = [...running, ...delayed(parked(7000, { rpm: 0 }), 611), ...delayed(running, 7612)];
    expectErrands(await reportsOf(samples), 2);
  });

  test("before the drive, even for days", async () =>
    expectErrands(await reportsOf([...parked(200_000), ...delayed(errand(), 200_001)]), 1));

  test("unless the engine runs through it", async () => {
    const report = await reportOf([...parked(1200, { rpm: 900 }), ...delayed(errand({ rpm: 900 }), 1201)]);
    expect(report.idleSeconds).toBeGreaterThan(1100);
  });
});

test("an alert that a long gap cuts off stays with its own trip", async () => {
  const speedAt = ramp([0, 90], [200, 90], [203, 20]);
  const crash = sampled(202, 10, (time) => ({ speed: speedAt(time) }));
  const reports = await reportsOf([...crash, ...delayed(cruise(300), 5000)]);
  expect(reports.map(({ alerts }) => alerts.unsafe)).toEqual([1, 0]);
});

test("a drive too short to judge gets no score and no coaching", async () => {
  expect(await reportOf(cruise(30))).toMatchObject({ km: 0.6, scores: { safety: null, economy: null }, coaching: [] });
});

test("a logger too slow to see hard braking gets no score, but its distance counts", async () => {
  const everyTenSeconds = await reportOf(sampled(900, 0.1, () => ({ speed: 72 })));
  expect(everyTenSeconds).toMatchObject({ km: 18, scores: { safety: null } });
  expect((await reportOf(sampled(900, 0.3, () => ({ speed: 72 })))).scores.safety).toBe(100);
});

test("the losses add up to the missing points, and coaching points at the moment", async () => {
  const speedAt = ramp([0, 80], [200, 80], [203, 15], [240, 80]);
  const { scores, losses, coaching } = await reportOf(sampled(400, 10, (time) => ({ speed: speedAt(time) })));
  for (const name of SCORE_NAMES) {
    const lost = Object.values(losses[name]).reduce((sum, points) => sum + points, 0);
    expect(Math.abs(scores[name] + lost - 100)).toBeLessThan(1);
  }
  expect(coaching[0].habit).toBe("braking");
  expect(Math.abs(coaching[0].moments[0] - 201)).toBeLessThan(3);
  expect(coaching[0].points.safety).toBe(100 - scores.safety);
});

test("a long wait is idling, unless the engine is off", async () => {
  const speedAt = ramp([0, 50], [200, 50], [230, 0], [530, 0], [560, 50]);
  const waiting = (rpm) => sampled(700, 1, (time) => ({ speed: speedAt(time), rpm: speedAt(time) > 0 ? 1800 : rpm }));
  const [running, off] = [await reportOf(waiting(800)), await reportOf(waiting(0))];
  expect(running.idleSeconds).toBeGreaterThan(230);
  expect(off.idleSeconds).toBeLessThan(5);
  const unknown = await reportOf(sampled(700, 1, (time) => ({ speed: speedAt(time) })));
  expect(unknown).toMatchObject({ idleSeconds: 0, scores: { ecology: expect.closeTo(off.scores.ecology, -1) } });
  expect(running.scores.ecology).toBeLessThan(off.scores.ecology - 20);
});

test("a car that cannot watch bends is marked, and erases nobody's bends from a ranking", async () => {
  const [wild, calm] = [drive({ route: "country", style: "aggressive", episodes: 9 }), drive({ route: "country" })];
  const standings = rankDrivers([
    { ...(await reportOf(wild)), driver: "wild" },
    { ...(await reportOf(calm.map(({ time, speed }) => ({ time, speed })))), driver: "blind" },
    { ...(await reportOf(calm.filter((_, row) => row % 20 === 0))), driver: "slow" },
  ]);
  const of = (name) => standings.find(({ driver }) => driver === name);
  expect([of("wild"), of("blind"), of("slow")].map(({ unwatched }) => unwatched)).toEqual([
    [],
    ["bends"],
    ["brief events"],
  ]);
  expect(of("wild").scores.safety).toBe((await reportOf(wild)).scores.safety);
});

test("sustained speed costs points from about 130 km/h, and the top speed is given", async () => {
  const reports = await Promise.all([125, 150, 200].map((speed) => reportOf(cruise(600, { speed }))));
  expect(reports.map(({ topSpeed }) => topSpeed)).toEqual([125, 150, 200]);
  const [legal, fast, wild] = reports.map(({ scores }) => scores.safety);
  expect([legal, fast < 90, wild < 40]).toEqual([100, true, true]);
});

test.each([10, 30, 60])(
  "a tracker that reports every %i s gives distance and speeding, and is never safe",
  async (seconds) => {
    const samples = sampled(1800, 1 / seconds, (time) => ({ speed: time > 600 && time < 900 ? 120 : 72 }));
    const limits = { ...LIMIT_PRESETS.dry, topSpeed: 100 };
    const [report] = await reportOn(tripOf(samples), prepare({ limits }));
    expect(report).toMatchObject({
      km: expect.closeTo(36 + (48 * (300 - seconds)) / 3600, 1),
      alerts: { unsafe: 1 },
      watched: { refresh: expect.closeTo(seconds, -1) },
    });
    expect(assess(samples).assessments.at(-1).level).toBe("no-data");
  },
);

test("a logger that starts its clock again has started another trip", async () => {
  expect(await reportsOf([...drive({ seconds: 300 }), ...drive({ seconds: 300, seed: 2 })])).toHaveLength(2);
});

test.each([1e4, 1e9, 1e16, -1e16, 1e300])("a timestamp of %d, in any row, costs that row alone", async (wild) => {
  const samples = drive({ seconds: 200, rate: 2, route: "country" });
  const { km } = await reportOf(samples);
  for (const row of [0, 1, 200, 400]) {
    const spoiled = samples.with(row, { ...samples[row], time: wild });
    expect(await reportsOf(spoiled)).toMatchObject([{ km: expect.closeTo(km, 1) }]);
    expect((await learn([tripOf(spoiled)])).modes.length).toBeGreaterThan(0);
  }
});

test("a trend follows the dates, not the order of the files", async () => {
  const on = async (started, style) => ({ ...(await reportOf(drive({ route: "town", style }))), started });
  const [{ earlier, later }] = progressIn([
    await on("2024-05-02T08:00:00", "calm"),
    await on("2024-05-01T08:00:00", "aggressive"),
  ]);
  expect(later.safety).toBeGreaterThan(earlier.safety + 20);
});

test("a long stretch too fast is called so, though it ends in hard braking", async () => {
  const against = await learn([tripOf(drive({ route: "motorway", style: "calm" }))]);
  const speedAt = ramp([0, 200], [60, 200], [64, 120]);
  const { departures } = await reportOf(
    sampled(65, 10, (time) => ({ speed: speedAt(time) })),
    { against },
  );
  expect(departures.map(({ what }) => what)).toEqual(["faster"]);
});

test("an aggressive pupil leaves a calm instructor's modes, and a calm one hardly does", async () => {
  const against = await learn([tripOf(drive({ route: "country", style: "calm", seconds: 1800 }))]);
  const countOf = async (style) => (await reportOf(drive({ route: "country", style }), { against })).departures.length;
  expect(await countOf("aggressive")).toBeGreaterThan(5 + 3 * (await countOf("calm")));
});

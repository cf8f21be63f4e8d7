import { readdirSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { concat, from, lastValueFrom, throwError, toArray } from "rxjs";
import { describe, expect, test } from "vitest";
import {
  classify,
  finish,
  finishedAlerts,
  isAlert,
  openLog,
  prepare,
  samplesOf,
  startTrip,
  step,
} from "../../src/index.js";
import { readLog } from "../../src/ingest/read-log.js";
import { assess, csvOf, simulated } from "../support/drives.js";

const alertsIn = (trip) => lastValueFrom(samplesOf(trip).pipe(classify(), finishedAlerts(), toArray()));
const raised = (alerts) =>
  alerts.map((alert) => ({ ...alert, clearedAt: null })).sort((a, b) => a.raisedAt - b.raisedAt);

describe.each(["can", "obd", "full"])("a drive by the %s logger", (logger) => {
  const samples = simulated({ route: "country", style: "aggressive", seconds: 200, episodes: 6, logger });
  const whole = assess(samples);
  const bytes = Buffer.from(csvOf(samples));
  const row = fc.integer({ min: 1, max: samples.length - 1 });

  test("raises alerts", () => expect(whole.alerts.length).toBeGreaterThan(1));

  test("cut off at any point, raises the same alerts up to there", async () => {
    await fc.assert(
      fc.property(row, async (end) => {
        const cut = await alertsIn(readLog("cut", () => [Buffer.from(csvOf(samples.slice(0, end + 1)))]));
        const { time } = samples[end];
        expect(raised(cut)).toEqual(raised(whole.alerts.filter(({ raisedAt }) => raisedAt <= time)));
        expect(cut.filter(({ clearedAt }) => clearedAt < time)).toEqual(
          whole.alerts.filter(({ clearedAt }) => clearedAt < time),
        );
      }),
    );
  });

  test("split into any chunks, raises the same alerts", async () => {
    await fc.assert(
      fc.property(fc.array(fc.nat(bytes.length), { maxLength: 300 }), async (cuts) => {
        const ends = [...cuts.sort((a, b) => a - b), bytes.length];
        const chunks = ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
        expect(await alertsIn(readLog("chunks", () => chunks))).toEqual(whole.alerts);
      }),
      { numRuns: 20 },
    );
  });

  test("resumed from serialised state at every sample, gives the same assessments", () => {
    const setup = prepare();
    let state = startTrip();
    const resumed = samples.map((sample) => {
      state = JSON.parse(JSON.stringify(state));
      return step(state, sample, setup);
    });
    expect(JSON.stringify(resumed)).toBe(JSON.stringify(whole.assessments));
    expect([...resumed.flatMap(({ alerts }) => alerts), ...finish(state)]).toEqual(whole.events);
  });
});

test("state does not grow with the trip", () => {
  const [setup, state] = [prepare(), startTrip()];
  const sizes = simulated({ seconds: 1800, rate: 50, episodes: 20 }).map((sample, row) => {
    step(state, sample, setup);
    return row % 500 === 0 ? JSON.stringify(state).length : 0;
  });
  expect(sizes.reduce((most, size) => Math.max(most, size))).toBeLessThan(8000);
});

test("a source that fails has its standing alert cleared first", async () => {
  const samples = simulated({ route: "country", seconds: 30, episodes: 1 }).slice(0, 90);
  const alerts = [];
  const run = concat(
    from(samples),
    throwError(() => new Error("unplugged")),
  )
    .pipe(classify())
    .forEach((event) => {
      if (isAlert(event)) alerts.push(event);
    });
  await expect(run).rejects.toThrow("unplugged");
  expect(alerts.at(-1)).toMatchObject({ level: "unsafe", clearedAt: 8.9 });
});

describe("the recordings", () => {
  const names = readdirSync("recordings").filter((name) => name.endsWith(".csv"));

  test.each(names)("%s raises an unsafe alert in its staged episodes, and in nothing else", async (name) => {
    const labels = readdirSync("recordings").find((other) => other === name.replace(".csv", ".episodes.json"));
    const episodes = labels ? JSON.parse(readFileSync(`recordings/${labels}`, "utf8")) : [];
    const unsafe = (await alertsIn(openLog(`recordings/${name}`))).filter(({ level }) => level === "unsafe");
    const during = (alert, { start, end }) => alert.raisedAt >= start && alert.raisedAt <= end + 1;
    const overlaps = (alert, { start, end }) => alert.clearedAt >= start && alert.raisedAt <= end + 1;
    expect(
      episodes.filter((episode) => !unsafe.some((alert) => alert.kind === episode.kind && overlaps(alert, episode))),
    ).toEqual([]);
    if (!/aggressive|racing/.test(name)) {
      expect(unsafe.filter((alert) => !episodes.some((episode) => during(alert, episode)))).toEqual([]);
    }
  });
});

test("a sample with a log's column names is refused, and not taken for silence", () =>
  expect(() => step(startTrip(), { time_s: 1, speed_kmh: 48 }, prepare())).toThrow("{ time: 12.5, speed: 48 }"));

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, modewatch, scratch, succeed } from "../support/command.js";
import { parseTable } from "../support/faults.js";
import { describeWithShared, SHARED } from "../support/needs.js";

const FOLDER = join(SHARED, "cases");
const EXPECTED = join(FOLDER, "expected.json");
const cases = existsSync(EXPECTED) ? Object.entries(JSON.parse(readFileSync(EXPECTED, "utf8"))) : [["cases", {}]];

const reportOn = async (log) => jsonLines(await succeed(["report", "--json", ...log]));

/** For each key of expected.json, what holds a log to it. */
const CHECKS = {
  async unsafe(log, expected) {
    const alerts = jsonLines(await succeed(["alerts", "--json", ...log])).filter(({ level }) => level === "unsafe");
    const between = (from, to) => expect.toSatisfy((time) => time >= from && time <= to, `${from} to ${to}`);
    expect(alerts).toMatchObject(expected.map(([kind, from, to]) => ({ kind, raisedAt: between(from, to) })));
    await succeed(["learn", ...log, "-o", scratch("model.json")]);
  },
  async refuse(log, word) {
    expect(await modewatch(["alerts", ...log])).toMatchObject({ status: 2, stderr: expect.stringContaining(word) });
  },
  async noData(log, [from, to]) {
    const { rows } = parseTable(await succeed(["classify", ...log]));
    const levels = rows.filter(([time]) => time >= from && time <= to).map((row) => row[2]);
    expect(new Set(levels)).toEqual(new Set(["no-data"]));
  },
  async duration(log, seconds) {
    const { duration } = JSON.parse(await succeed(["inspect", "--json", ...log]));
    expect(Math.abs(duration - seconds)).toBeLessThanOrEqual(1);
  },
  km: async (log, km) => expect(Math.abs((await reportOn(log))[0].km / km - 1)).toBeLessThanOrEqual(0.1),
  trips: async (log, count) => expect(await reportOn(log)).toHaveLength(count),
  safetyAtMost: async (log, most) => expect((await reportOn(log))[0].scores.safety).toBeLessThanOrEqual(most),
  ecologyAtLeast: async (log, least) => expect((await reportOn(log))[0].scores.ecology).toBeGreaterThanOrEqual(least),
};

describeWithShared("hard cases", () => {
  test.each(cases)("%s", async (name, { what: _, args = [], ...expected }) => {
    const log = [join(FOLDER, name), ...args.map((arg) => (arg.endsWith(".dbc") ? join(FOLDER, arg) : arg))];
    for (const [key, value] of Object.entries(expected)) await CHECKS[key](log, value);
  });
});

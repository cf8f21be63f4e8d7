import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, modewatch, scratch, serve, succeed } from "../support/command.js";
import { describeWithShared, SHARED } from "../support/needs.js";

const FOLDER = join(SHARED, "formats");
const EXPECTED = join(FOLDER, "expected.json");
const logs = existsSync(EXPECTED)
  ? Object.entries(JSON.parse(readFileSync(EXPECTED, "utf8")))
  : [["logs", { channels: { speed: { max: 1 } } }]];
const argsOf = (name, { args }) => [
  join(FOLDER, name),
  ...args.map((arg) => (arg.endsWith(".dbc") ? join(FOLDER, arg) : arg)),
];
const ON_A_TRACK = /race|vbo|motec/;

describeWithShared("real exports", () => {
  test.each(logs)("%s is read as expected", async (name, expected) => {
    const { status, stdout, stderr } = await modewatch(["inspect", "--json", ...argsOf(name, expected)]);
    if (expected.refuse) {
      expect([status, ...stderr.trim().split("\n")]).toEqual([2, expect.stringMatching(/no speed.*--map speed=/)]);
      return;
    }
    expect(status, stderr).toBe(0);
    const { format, duration, channels } = JSON.parse(stdout);
    expect(format).toBe(expected.format);
    if (expected.duration !== null) expect(duration).toBeCloseTo(expected.duration, 0);
    for (const channel of ["speed", "throttle", "steering"]) {
      const { source, min, max } = expected.channels[channel] ?? {};
      expect(channels[channel]).toEqual(
        source && expect.objectContaining({ source, min: expect.closeTo(min, 1.5), max: expect.closeTo(max, 1.5) }),
      );
    }
  });

  const moving = logs.filter(([, { channels }]) => channels?.speed.max > 0);

  test.each(moving)("%s can be learned from, judged and replayed", async (name, expected) => {
    const args = argsOf(name, expected);
    expect(await succeed(["learn", ...args, "-o", scratch("model.json")])).toContain("safe");
    const unsafe = jsonLines(await succeed(["alerts", "--json", ...args])).filter(({ level }) => level === "unsafe");
    if (!ON_A_TRACK.test(name)) expect(unsafe).toEqual([]);
    if (name === "torque-race-track.csv")
      expect(unsafe.filter(({ kind }) => kind === "cornering").length).toBeGreaterThan(5);
    expect((await fetch((await serve(["replay", ...args])).url)).status).toBe(200);
  });
});

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BUILT_IN_MODEL } from "../../src/index.js";
import { jsonLines, modewatch, scratch, serve, succeed } from "../support/command.js";

const DEMO = "recordings/demo.csv";
const demoText = readFileSync(DEMO, "utf8");
const QUIET = ["--port", "0", "--no-open"];

test("every command explains itself", async () => {
  const names = [...(await succeed(["--help"])).matchAll(/^ {2}([a-z]+) \[options\]/gm)].map((match) => match[1]);
  expect(names).toEqual(
    expect.arrayContaining(["demo", "learn", "classify", "alerts", "replay", "monitor", "simulate"]),
  );
  for (const name of names) expect(await succeed([name, "--help"])).toContain(`Usage: modewatch ${name}`);
});

test("a simulated drive can be learned from, and judged by its own model", async () => {
  const [log, model, labels] = [scratch("drive.csv"), scratch("model.json"), scratch("labels.json")];
  await succeed(["simulate", "--route", "country", "--episodes", "2", "-o", log, "--labels", labels]);
  expect(await succeed(["learn", log, "-o", model])).toMatch(
    /^Mode +Speed +Throttle +Time +Risk +Verdict\n.*Hard braking [^\n]* unsafe/s,
  );
  const alerts = jsonLines(await succeed(["alerts", "--json", log, "--model", model]));
  const kinds = JSON.parse(readFileSync(labels, "utf8")).map(({ kind }) => kind);
  expect(alerts.filter(({ level }) => level === "unsafe").map(({ kind }) => kind)).toEqual(kinds);
});

test("classify prints a row a sample, in which a mode's name stays text", async () => {
  const modes = BUILT_IN_MODEL.modes.map((mode) =>
    mode.name === "Town, steady" ? { ...mode, name: '=A1,"x"' } : mode,
  );
  const model = scratch("model.json", JSON.stringify({ ...BUILT_IN_MODEL, modes }));
  const rows = (await succeed(["classify", "-", "--model", model], demoText)).trim().split("\n");
  expect(rows).toHaveLength(demoText.trim().split("\n").length);
  expect(rows[0]).toMatch(/^time_s,mode,level,/);
  expect(rows[21]).toMatch(/^1,"'=A1,""x""",safe,/);
});

test("what could not be read or watched is remarked on", async () => {
  const { status, stderr } = await modewatch(["alerts", "-"], "time_s,speed_kmh\n0,50\n1,oops\n2,655.35\n3,51\n");
  expect(status).toBe(0);
  expect(stderr).toMatch(/skipped 1 bad row, first at line 3.*1 of speed.*no steering: bends are not watched/s);
});

test("units and a top speed are the user's", async () => {
  const alerts = jsonLines(await succeed(["alerts", DEMO, "--json", "--units", "mph", "--top-speed", "50"]));
  expect(alerts.find(({ kind }) => kind === "speeding")).toMatchObject({
    advice: "Slow to 50",
    speed: expect.closeTo(80.5, -0.3),
  });
});

describe("monitor", () => {
  test("prints each alert twice, as `alerts` finds it, and records a drive that replays alike", async () => {
    const folder = scratch("drives");
    const printed = jsonLines(await succeed(["monitor", "-", "--json", "--record", folder, ...QUIET], demoText));
    const alerts = await succeed(["alerts", DEMO, "--json"]);
    expect(printed.filter(({ clearedAt }) => clearedAt !== null)).toEqual(jsonLines(alerts));
    expect(printed).toHaveLength(2 * jsonLines(alerts).length);
    expect(await succeed(["alerts", join(folder, readdirSync(folder)[0]), "--json"])).toBe(alerts);
  });

  test("warns while its input is open, and ends the trip on Ctrl-C", async () => {
    const running = await serve(["monitor", "-", "--json"]);
    running.child.stdin.write(demoText.split("\n").slice(0, 180).join("\n"));
    await expect.poll(() => running.stdout).toContain('"clearedAt":null');
    running.child.kill("SIGINT");
    expect(await running.exited).toBe(0);
    expect(jsonLines(running.stdout).at(-1).clearedAt).toBeGreaterThan(8);
  });

  test("--adapt updates the model as `learn --update` does", async () => {
    const [adapted, updated] = ["a.json", "b.json"].map((name) => scratch(name, JSON.stringify(BUILT_IN_MODEL)));
    await succeed(["monitor", "-", "--adapt", "--model", adapted, ...QUIET], demoText);
    await succeed(["learn", DEMO, "--update", updated]);
    expect(JSON.parse(readFileSync(adapted, "utf8"))).not.toEqual(BUILT_IN_MODEL);
    expect(readFileSync(adapted, "utf8")).toBe(readFileSync(updated, "utf8"));
  });
});

describe("bad input gets one line and status 2", () => {
  const log = scratch("precious.csv", demoText);
  test.each([
    ["it is empty", ["alerts", scratch("empty.csv", "")]],
    [
      "not UTF-8 text",
      ["classify", scratch("binary.csv", Buffer.from([137, 80, 78, 71, 13, 10, 26, 10, 0, 0, 0, 13]))],
    ],
    [":1: no speed column", ["learn", scratch("rpm.csv", "time_s,engine_rpm\n0,800\n"), "-o", scratch("m.json")]],
    ["no such file", ["replay", scratch("absent.csv"), ...QUIET]],
    ["is a folder", ["alerts", "recordings"]],
    ["not valid JSON", ["alerts", DEMO, "--model", scratch("cut.json", '{"format":\n')]],
    ["no such file", ["learn", DEMO, "-o", join(scratch("absent"), "m.json")]],
    ["will not be replaced", ["learn", DEMO, "-o", log]],
    ["unknown option", ["alerts", DEMO, "--jsno"]],
    ["unknown command", ["alert"]],
    ["whole number from 1 to 64", ["learn", DEMO, "-o", scratch("m.json"), "-k", "many"]],
    ["--adapt needs --model", ["monitor", "-", "--adapt", ...QUIET]],
  ])("%s", async (words, args) => {
    const { status, stdout, stderr } = await modewatch(args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
    expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(words)]);
  });

  test("a port that is in use", async () => {
    const { url } = await serve(["monitor", "-"]);
    const { status, stderr } = await modewatch(["replay", DEMO, "--no-open", "--port", new URL(url).port]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("is in use")]);
  });
});

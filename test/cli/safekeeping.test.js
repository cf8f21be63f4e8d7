// Nothing of the user's is lost to another writer, or shown to another user.
import { linkSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { BUILT_IN_MODEL, loadModel, openLog, prepare, reportOn } from "../../src/index.js";
import { COMMAND, modewatch, runNode, scratch, serve, succeed } from "../support/command.js";

const [DEMO, TOWN] = ["recordings/demo.csv", "recordings/town-calm.csv"];
const newModel = () => scratch("model.json", JSON.stringify(BUILT_IN_MODEL));
const secondsIn = async (path) => (await loadModel(path)).modes.reduce((sum, { seconds }) => sum + seconds, 0);

test("updates at the same time all count", async () => {
  const model = newModel();
  const before = await secondsIn(model);
  await Promise.all([1, 2, 3].map(() => succeed(["learn", TOWN, "--update", model, "--half-life", "1e6"])));
  expect(await secondsIn(model)).toBeGreaterThan(before + 2.5 * 900);
});

test("a model that is learned anew during --adapt is kept, and taught the drive", async () => {
  const model = newModel();
  const monitor = await serve(["monitor", "-", "--model", model, "--adapt"]);
  await succeed(["learn", TOWN, "-o", model]);
  const [learned, before] = [await loadModel(model), await secondsIn(model)];
  monitor.child.stdin.end(readFileSync(DEMO));
  expect(await monitor.exited).toBe(0);
  expect((await loadModel(model)).modes.slice(0, learned.modes.length)).toMatchObject(
    learned.modes.map(({ name, verdict }) => ({ name, verdict })),
  );
  expect(await secondsIn(model)).toBeGreaterThan(before + 50);
});

test("a save on the page keeps an edit in the file", async () => {
  const model = newModel();
  const socket = io((await serve(["replay", DEMO, "--model", model])).url);
  onTestFinished(() => socket.close());
  const edit = (index, change) => BUILT_IN_MODEL.modes.with(index, { ...BUILT_IN_MODEL.modes[index], ...change });
  writeFileSync(model, JSON.stringify({ ...BUILT_IN_MODEL, modes: edit(1, { verdict: "caution" }) }));
  expect(await socket.emitWithAck("command", { type: "edit", modes: edit(2, { name: "City" }) })).toMatchObject({
    ok: true,
  });
  expect((await loadModel(model)).modes.slice(1, 3)).toMatchObject([{ verdict: "caution" }, { name: "City" }]);
});

test.each([
  ["report", "--against"],
  ["report", "--model"],
  ["report", "--dbc"],
  ["compare", "--dbc"],
  ["learn", "--dbc"],
  ["cluster", "--init"],
])("%s does not write over its %s, by any name", async (command, flag) => {
  const [input, alias] = [scratch("input", "precious"), scratch("alias")];
  linkSync(input, alias);
  const { status, stderr } = await modewatch([command, DEMO, flag, input, "-o", alias]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("will not be replaced")]);
});

test("nor over a log that lacks only its unit", async () => {
  const { stderr } = await modewatch(["learn", DEMO, "-o", scratch("log.csv", "time_s,speed\n0,5\n1,6\n")]);
  expect(stderr).toContain("will not be replaced");
});

test("a log can be read twice", async () => {
  const log = openLog(DEMO);
  const first = await reportOn(log, prepare());
  expect([first[0].km > 2, await reportOn(log, prepare())]).toEqual([true, first]);
});

test("a drive is recorded, for its owner alone, where a folder cannot be synced", async () => {
  const noSync = scratch(
    "no-sync.cjs",
    'require("fs").fsyncSync = () => { throw Object.assign(new Error(), { code: "EINVAL" }); };',
  );
  const folder = scratch("drives");
  await runNode(
    ["-r", noSync, COMMAND, "monitor", "-", "--port", "0", "--no-open", "--record", folder],
    readFileSync(DEMO),
  );
  const files = readdirSync(folder).map((name) => statSync(join(folder, name)));
  expect(files.map(({ mode, size }) => [mode & 0o777, size > 50_000])).toEqual([[0o600, true]]);
});

test.each([
  ["fleet", "alerts", "--nats", "127.0.0.1:1", "--nast=nats://ana:hunter2@127.0.0.1"],
  ["fleet", "alerts", "--nats", "127.0.0.1:1", "--password=hunter2"],
  ["monitor", "push", "--limits", "ana:hunter2@127.0.0.1"],
  ["alerts", "mqtt://ana:hunter2@127.0.0.1/cars"],
  ["mqtt://ana:hunter2@127.0.0.1/cars"],
])("a password is not echoed by %s %s", async (...args) => {
  const { status, stderr } = await modewatch(args);
  expect([status, stderr]).toEqual([2, expect.not.stringContaining("hunter2")]);
});

test("simulate replaces its own earlier drive, and no other log", async () => {
  const [own, real] = [scratch("own.csv"), scratch("real.csv", "time_s,speed_kmh,driver\n0,5,Ana\n")];
  const statusOf = async (...flags) => (await modewatch(["simulate", "--seconds", "5", ...flags])).status;
  expect([await statusOf("-o", own), await statusOf("-o", own, "--no-gps")]).toEqual([0, 0]);
  expect([await statusOf("-o", real), await statusOf("--labels", real)]).toEqual([2, 2]);
});

test("two cars that set off together, and drive as far and as long, are two trips", async () => {
  const logOf = (sign) => {
    const rows = Array.from(
      { length: 300 },
      (_, time) => `${1.8e9 + time},${50 + sign * 15 * Math.sin((Math.PI * time) / 30)}`,
    );
    return scratch("car.csv", `time_s,speed_kmh\n${rows.join("\n")}\n`);
  };
  expect((await modewatch(["logbook", "add", logOf(1), logOf(-1)])).stderr).toMatch(/Added 2 trips/);
});

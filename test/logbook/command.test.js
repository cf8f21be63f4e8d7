import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { COMMAND, scratch, startProcess } from "../support/command.js";
import { csvOf } from "../support/drives.js";
import { newUser } from "../support/user.js";
import { driveFrom } from "./scenarios.js";

const DEMO = "recordings/demo.csv";
const logsOf = (count) =>
  Array.from({ length: count }, (_, seed) => scratch(`drive-${seed}.csv`, csvOf(driveFrom(40.1 + seed, seed + 1))));
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

test("a monitor's trip is kept as it was judged, even when the monitor is killed", async () => {
  const user = newUser();
  const monitor = await user.serve(["monitor", "-", "--json", "--top-speed", "60", "--driver", "Ana"]);
  monitor.child.stdin.write(readFileSync(DEMO));
  await expect.poll(async () => (await user.trips())[0]?.seconds).toBe(150);
  monitor.child.kill("SIGKILL");
  await monitor.exited;
  const [{ id, driver }] = await user.trips();
  const expected = await user.json("alerts", DEMO, "--top-speed", "60");
  expect(expected.some(({ kind }) => kind === "speeding")).toBe(true);
  expect([driver, await user.json("logbook", "alerts", id)]).toMatchObject([
    "Ana",
    expected.sort((a, b) => a.raisedAt - b.raisedAt),
  ]);
  await user.succeed("logbook", "add", DEMO);
  expect(await user.trips()).toHaveLength(1);
});

test("a recording that is away when its trip is made private loses its positions once it is back", async () => {
  const [user, stick] = [newUser(), scratch("stick")];
  const monitor = await user.serve(["monitor", "-", "--record", stick]);
  monitor.child.stdin.end(csvOf(driveFrom(47.1, 1)));
  await monitor.exited;
  const [{ id }] = await user.trips();
  renameSync(stick, `${stick}-away`);
  await expect(user.succeed("logbook", "private", id)).rejects.toThrow("is missing");
  renameSync(`${stick}-away`, stick);
  await user.trips();
  expect(readFileSync(filesIn(stick)[0], "utf8")).not.toMatch(/47\.1\d{4}/);
});

test("a recording of the first release is picked up, and left as it is", async () => {
  const user = newUser();
  const [original, path] = [
    "test/fixtures/version-1/recording.csv",
    join(user.folder, "drives/2026-01-01T00-00-00Z.csv"),
  ];
  cpSync(original, path);
  const [{ km, driver }] = await user.json("report", original);
  expect(await user.trips()).toMatchObject([{ km, driver }]);
  expect(readFileSync(path)).toEqual(readFileSync(original));
});

test("a kill at any moment loses no trip and no note, and leaves no half trip", async () => {
  const [user, logs] = [newUser(), logsOf(12)];
  await user.succeed("logbook", "add", logs[0]);
  const [first] = await user.trips();
  const [alert] = await user.json("logbook", "alerts", first.id);
  await user.succeed("logbook", "excuse", alert.id, "--note", "a deer");
  let known = [first.id];
  for (let wait = 150; wait < 900; wait += 75) {
    const killed = [user.start(["logbook", "add", ...logs]), user.start(["logbook", "private", first.id])];
    await sleep(wait);
    for (const { child } of killed) child.kill("SIGKILL");
    await Promise.all(killed.map(({ exited }) => exited));
    const trips = await user.trips();
    expect(trips.map(({ id }) => id)).toEqual(expect.arrayContaining(known));
    expect(trips.filter(({ seconds }) => seconds !== 150)).toEqual([]);
    known = trips.map(({ id }) => id);
  }
  await user.succeed("logbook", "add", ...logs);
  expect([(await user.trips()).length, readdirSync(join(user.folder, "added")).length]).toEqual([12, 12]);
  expect((await user.json("logbook", "alerts", first.id))[0].note).toBe("a deer");
});

test("processes that work at once add each trip once, and lose no note", async () => {
  const [user, logs] = [newUser(), logsOf(6)];
  await Promise.all([logs, logs.toReversed(), logs].map((own) => user.succeed("logbook", "add", ...own)));
  const trips = await user.trips();
  const alerts = await user.json("logbook", "alerts", trips[0].id);
  await Promise.all(alerts.map(({ id }) => user.succeed("logbook", "excuse", id, "--note", id)));
  expect(trips).toHaveLength(6);
  expect((await user.json("logbook", "alerts", trips[0].id)).map(({ note }) => note)).toEqual(
    alerts.map(({ id }) => id),
  );
});

test.each([
  ["a recording", 64],
  ["the database", 8],
])("no room for %s is said, and costs nothing that was stored", async (_, kilobytes) => {
  const [user, logs] = [newUser(), logsOf(2)];
  await user.succeed("logbook", "add", logs[0]);
  const before = await user.trips();
  const log = kilobytes > 8 ? logs[1] : scratch("short.csv", csvOf(driveFrom(50, 9).slice(0, 30)));
  const limited = `ulimit -f ${kilobytes}; exec "$@"`;
  const full = startProcess("bash", ["-c", limited, "-", process.execPath, COMMAND, "logbook", "add", log], {
    env: { ...process.env, ...user.env },
  });
  expect([await full.exited, full.stderr]).toEqual([1, expect.stringContaining("no room")]);
  expect([await user.trips(), readdirSync(join(user.folder, "added")).length]).toEqual([before, 1]);
});

test("a deleted trip leaves no bytes behind, and the logbook is its owner's alone", async () => {
  const user = newUser();
  await user.succeed("logbook", "add", scratch("secret-errand.csv", csvOf(driveFrom(67.1, 99))), "--driver", "Zebedee");
  const [{ id }] = await user.trips();
  const [alert] = await user.json("logbook", "alerts", id);
  await user.succeed("logbook", "excuse", alert.id, "--note", "a moose");
  await user.succeed("logbook", "add", ...logsOf(10));
  const traces = () => {
    const bytes = Buffer.concat(filesIn(user.folder).map((path) => readFileSync(path)));
    return [id, "secret-errand", "Zebedee", "a moose", `${alert.latitude}`].filter((text) => bytes.includes(text));
  };
  expect(traces()).toHaveLength(5);
  await user.succeed("logbook", "delete", id);
  expect([traces(), (await user.trips()).length]).toEqual([[], 10]);
  expect(filesIn(user.folder).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test("a logbook of schema 1 opens whole, and a newer one is refused", async () => {
  const user = newUser();
  mkdirSync(user.folder, { recursive: true });
  execFileSync("tar", ["-xzf", "test/fixtures/logbook-1.tar.gz", "-C", user.folder]);
  const trips = await user.trips();
  expect(trips).toMatchObject([
    { driver: "Bo", isPrivate: true },
    { driver: "Ana", isPrivate: false },
  ]);
  expect((await user.json("logbook", "alerts", trips[1].id))[0]).toMatchObject({ excused: true, note: "a deer" });
  expect(await user.succeed("logbook", "export", trips[1].id, "--format", "gpx")).toContain("<trkpt");
  await user.succeed("logbook", "judge", trips[0].id);

  new DatabaseSync(join(user.folder, "logbook.db")).exec("PRAGMA user_version = 99");
  expect(await user.run("logbook", "list")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("newer modewatch"),
  });
});

test("kept settings hold for every command, until a flag says otherwise", async () => {
  const user = newUser();
  const model = scratch("mine.json");
  await user.succeed("learn", "recordings/town-calm.csv", "-o", model);
  const flags = ["--model", model, "--limits", "wet", "--units", "mph", "--top-speed", "45"];
  const [plain, flagged] = [await user.json("alerts", DEMO), await user.json("alerts", DEMO, ...flags)];
  expect(await user.succeed("settings", ...flags)).toContain("Limits: wet · Top speed: 45 mph");
  expect(await user.json("alerts", DEMO)).toEqual(flagged);
  expect(
    await user.json("alerts", DEMO, ..."--model built-in --limits dry --units km/h --top-speed none".split(" ")),
  ).toEqual(plain);
  expect((await user.run("settings", "--model", DEMO)).status).toBe(2);

  writeFileSync(join(user.folder, "settings.json"), "{");
  expect((await user.run("alerts", DEMO)).stderr).toContain("settings --reset");
  await user.succeed("settings", "--reset");
  expect(await user.json("alerts", DEMO)).toEqual(plain);
});

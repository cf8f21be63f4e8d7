// A slip on the command line must cost the user nothing that they have kept.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BEND, careful, driveAlong } from "../roads/maps.js";
import { modewatch, scratch } from "../support/command.js";
import { csvOf } from "../support/drives.js";
import { newUser } from "../support/user.js";

const LOG = scratch("drive.csv", csvOf(driveAlong(BEND, careful)));

async function expectSpared(path, user, ...args) {
  const before = readFileSync(path);
  expect(await user.run(...args, "-o", path)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("will not be replaced"),
  });
  expect(readFileSync(path)).toEqual(before);
}

test("a report does not replace the roads that judge it, whether named or kept", async () => {
  const [user, roads] = [newUser(), scratch("home.roads")];
  await user.succeed("roads", LOG, "-o", roads);
  await expectSpared(roads, user, "report", LOG, "--roads", roads);
  await user.succeed("settings", "--roads", roads);
  await expectSpared(roads, user, "report", LOG);
});

test("roads do not replace the DBC file", async () => {
  const dbc = scratch("car.dbc", "BO_ 256 CAR: 8 X\n");
  await expectSpared(dbc, newUser(), "roads", LOG, "--dbc", dbc);
});

test("a driver's name that is too long to keep is refused, and the settings still open", async () => {
  const user = newUser();
  await user.succeed("settings", "--units", "mph", "--driver", "x".repeat(200));
  expect(await user.run("settings", "--driver", "y".repeat(201))).toMatchObject({ status: 2 });
  expect(await user.succeed("settings")).toMatch(/mph.*Driver: x{200}/);
});

test("simulate replaces its own drives, and not a real log with the same columns", async () => {
  const [own, plain] = [scratch("own.csv"), scratch("plain.csv")];
  const simulate = async (path, ...flags) =>
    (await modewatch(["simulate", "--seconds", "9", "-o", path, ...flags])).status;
  expect([await simulate(own), await simulate(own, "--seed", "2", "--no-gps")]).toEqual([0, 0]);
  expect([await simulate(plain, "--no-gps"), await simulate(plain, "--no-gps")]).toEqual([0, 0]);
  const text = "time_s,speed_kmh,throttle_pct,steering_deg\n0,31,12,1\n1,32,12,2\n";
  const real = scratch("real.csv", text);
  expect([await simulate(real, "--no-gps"), readFileSync(real, "utf8")]).toEqual([2, text]);
});

test.each([
  ["a log with no speed", "time_s,engine_rpm\n0,800\n1,900\n"],
  ["a log with no time", "speed_kmh,rpm\n30,900\n31,950\n"],
  ["a model", readFileSync("src/model/built-in.json", "utf8")],
  ["a DBC file", 'VERSION ""\n\nBO_ 256 WHEELS: 3 X\n'],
  ["a logbook", "SQLite format 3\0"],
])("no other output replaces %s", async (_, text) => {
  const path = scratch("kept", text);
  const { status } = await modewatch(["simulate", "--seconds", "9", "-o", path]);
  expect([status, readFileSync(path, "utf8")]).toEqual([2, text]);
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/cluster/random.js";
import { scratch, succeed } from "../support/command.js";
import { changeSteering, keepColumns, lostAndRepeatedRows, wildReadings } from "../support/faults.js";
import { describeWithShared } from "../support/needs.js";
import { DRIVES, drivesFolder, halfOfDrives, modelOf, readTruth, score, scoreAfresh } from "./scoring.js";

const FLAWLESS = { hazards: 27, caught: 27, falseUnsafe: 0 };

const CALM = ["road/seat-06-normal.csv", "road/seat-22-normal.csv", "road/seat-30-normal.csv"];
const modelFlag = async (...paths) => ["--model", await modelOf(...paths)];

function makeFaultyDrives(seed) {
  const random = seededRandom(seed);
  return drivesFolder({
    change(table, group) {
      const steered = changeSteering(table, (angle) => (group === "road" ? 8 : 0) - angle);
      return lostAndRepeatedRows(wildReadings(steered, random), random);
    },
  });
}

const faultyFolders = [];
const faultyDrives = (seed) => (faultyFolders[seed] ??= makeFaultyDrives(seed));

describeWithShared("warnings on the real drives", () => {
  test.each([
    ["the built-in model", () => [], -0.3],
    ["a model of three calm drives", () => modelFlag(...CALM), -0.3],
    ["a model of racing", () => modelFlag("track/ferrari-01.csv"), 0],
  ])("%s is early and quiet, and misses nothing, even with faulty sensors", async (_, flagsOf, latest) => {
    const flags = await flagsOf();
    const figures = await score(DRIVES, ...flags);
    expect(figures).toMatchObject(FLAWLESS);
    expect(figures.lateralDelaySeconds).toBeLessThanOrEqual(latest);
    expect(figures.brakingDelaySeconds).toBeLessThanOrEqual(0.1);
    expect(figures.unsafePer100Km).toBeLessThanOrEqual(0.4);
    expect(figures.cautionsPer100Km).toBeLessThanOrEqual(5);
    expect(await score(faultyDrives(1), ...flags)).toMatchObject(FLAWLESS);
  });

  test("a process for each drive gets the same figures as one process for all", async () => {
    expect(await scoreAfresh(DRIVES)).toEqual(await score(DRIVES));
  });

  test.each([2, 3, 4, 5, 6, 7])("nor do other faults matter (seed %i)", async (seed) => {
    expect(await score(faultyDrives(seed))).toMatchObject(FLAWLESS);
  });

  test.each([0, 1])(
    "modes alone carry the warning, on drives and laps that they did not learn from (half %i)",
    async (half) => {
      const model = await modelOf(halfOfDrives(1 - half));
      const unseen = halfOfDrives(half);
      const figures = await score(unseen, "--modes-only", "--model", model);
      expect(figures).toMatchObject({ caught: figures.hazards, falseUnsafe: 0 });
      expect(figures.hazards).toBeGreaterThan(10);
      expect(figures.lateralDelaySeconds).toBeLessThanOrEqual(-0.5);
      expect(figures.brakingDelaySeconds).toBeLessThanOrEqual(0);

      const allSafe = scratch(
        "safe.json",
        readFileSync(model, "utf8").replace(/"verdict": "\w+"/g, '"verdict": "safe"'),
      );
      const byLimits = await score(unseen, "--model", allSafe);

      expect(byLimits.lateralDelaySeconds - figures.lateralDelaySeconds).toBeGreaterThanOrEqual(0.4);
    },
  );

  test("speed and steering alone show the unsafe corners, and lose none of the racing", async () => {
    const drives = Object.keys(readTruth()).filter((name) => /kia|ferrari/.test(name));
    const path = scratch("model.json");
    await succeed(["learn", ...drives.map((name) => join(DRIVES, name)), "--features", "speed,steering", "-o", path]);
    const { modes } = JSON.parse(readFileSync(path, "utf8"));
    const corners = modes.filter(({ verdict, leadsTo }) => verdict === "unsafe" && leadsTo.cornering.risk > 0.3);
    expect(corners.some(({ mean: [speed, steering] }) => speed > 70 && steering > 20)).toBe(true);
    expect(modes.reduce((sum, { risk, seconds }) => sum + risk * seconds, 0)).toBeGreaterThan(150);
  });

  test.each([
    ["as it is", (table) => table],
    ["in radians", (table) => changeSteering(table, (angle) => angle / 57.3)],
    [
      "left out",
      (table) =>
        keepColumns(
          table,
          table.header.filter((name) => name !== "steering_deg"),
        ),
    ],
  ])("with the steering %s, the track cars' accelerometers catch their hazards", async (_, change) => {
    const folder = drivesFolder({
      keep: (name) => name.startsWith("track"),
      source: (name) => name.replace("track", "measured"),
      change,
    });
    expect(await score(folder)).toMatchObject({ hazards: 26, caught: 26, falseUnsafe: 0 });
  });
});

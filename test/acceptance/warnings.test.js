import { expect, test } from "vitest";
import { seededRandom } from "../../src/cluster/random.js";
import { changeSteering, keepColumns, lostAndRepeatedRows, wildReadings } from "../support/faults.js";
import { describeWithShared } from "../support/needs.js";
import { DRIVES, drivesFolder, modelOf, readTruth, score } from "./scoring.js";

const FLAWLESS = { hazards: 27, caught: 27, falseUnsafe: 0 };

function faultyDrives(seed) {
  const random = seededRandom(seed);
  return drivesFolder({
    change(table, group) {
      const steered = changeSteering(table, (angle) => (group === "road" ? 8 : 0) - angle);
      return lostAndRepeatedRows(wildReadings(steered, random), random);
    },
  });
}

describeWithShared("warnings on the real drives", () => {
  test("the built-in model is early, quiet and misses nothing", async () => {
    const figures = await score(DRIVES);
    expect(figures).toMatchObject(FLAWLESS);
    expect(figures.lateralDelaySeconds).toBeLessThanOrEqual(-0.5);
    expect(figures.brakingDelaySeconds).toBeLessThanOrEqual(0.1);
    expect(figures.unsafePer100Km).toBeLessThanOrEqual(0.7);
    expect(figures.cautionsPer100Km).toBeLessThanOrEqual(5);
    expect(figures.cautionsPer100Km).toBeGreaterThan(2);
  });

  test("drives without staged events are quieter still", async () => {
    const figures = await score(
      drivesFolder({ keep: (name) => /^road/.test(name) && !/braking|acceleration/.test(name) }),
    );
    expect(figures.unsafePer100Km).toBeLessThanOrEqual(0.4);
  });

  test.each(["road", "track/ferrari-01.csv"])("a model of %s misses nothing and is never false", async (drives) => {
    expect(await score(DRIVES, "--model", await modelOf(drives))).toMatchObject(FLAWLESS);
  });

  test.each([1, 2, 3, 4, 5, 6, 7])("faulty sensors change neither (seed %i)", async (seed) => {
    expect(await score(faultyDrives(seed))).toMatchObject(FLAWLESS);
  });

  test("nor do they with a model of racing", async () => {
    expect(await score(faultyDrives(1), "--model", await modelOf("track/ferrari-01.csv"))).toMatchObject(FLAWLESS);
  });

  test("modes alone catch nine hazards in ten", async () => {
    const figures = await score(DRIVES, "--modes-only", "--model", await modelOf("road", "track"));
    expect(figures.caught).toBeGreaterThanOrEqual(0.9 * 27);
    expect(figures.falseUnsafe).toBeLessThanOrEqual(2);
  });

  test("modes alone do so on drives that they did not learn from", async () => {
    const names = Object.keys(readTruth());
    const total = { caught: 0, falseUnsafe: 0 };
    for (const half of [0, 1]) {
      const model = await modelOf(...names.filter((_, index) => index % 2 !== half));
      const figures = await score(
        drivesFolder({ keep: (_, index) => index % 2 === half }),
        "--modes-only",
        "--model",
        model,
      );
      total.caught += figures.caught;
      total.falseUnsafe += figures.falseUnsafe;
    }
    expect(total.caught).toBeGreaterThanOrEqual(0.9 * 27);
    expect(total.falseUnsafe).toBeLessThanOrEqual(2);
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

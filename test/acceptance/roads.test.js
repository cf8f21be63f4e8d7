import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, modewatch, scratch, succeed } from "../support/command.js";
import { describeWithShared, SHARED } from "../support/needs.js";
import { scoreRoads } from "./scoring.js";

const ROADS = join(SHARED, "roads");

describeWithShared("roads", () => {
  test.each([
    ["earlier", { inTime: 0.85, lead: 2, needless: 2 }],
    ["map", { inTime: 0.7, lead: 1.7, needless: 3 }],
  ])("warnings from %s come in time, and seldom without need", async (knowledge, target) => {
    const figures = await scoreRoads(ROADS, knowledge);
    expect(figures.inTime / figures.hazards).toBeGreaterThanOrEqual(target.inTime);
    expect(figures.leadSeconds).toBeGreaterThanOrEqual(target.lead);
    expect(figures.needlessPer100Km).toBeLessThanOrEqual(target.needless);
    if (knowledge !== "map") return;
    expect(figures.limitRight).toBeGreaterThanOrEqual(0.95);
    expect(figures.limitWrong).toBeLessThanOrEqual(0.02);
  });

  test("the real drives raise no unsafe warning of a bend", async () => {
    const truth = Object.entries(JSON.parse(readFileSync(join(ROADS, "truth.json"), "utf8")));
    const real = truth.filter(([name]) => /^(bellevue|rotterdam)/.test(name));
    expect(real.length).toBeGreaterThan(1);
    for (const [name, { map, earlier }] of real) {
      const roads = scratch("real.roads");
      await succeed(["roads", ...(map ?? earlier).map((source) => join(ROADS, source)), "-o", roads]);
      const { stdout } = await modewatch(["alerts", join(ROADS, name), "--roads", roads, "--json"]);
      expect(jsonLines(stdout).filter(({ kind, level }) => kind === "bend-ahead" && level === "unsafe")).toEqual([]);
    }
  });

  test("a PBF extract that is cut short is refused", async () => {
    const cut = scratch("cut.osm.pbf", readFileSync(join(ROADS, "liechtenstein.osm.pbf")).subarray(0, 100_000));
    const refusal = await modewatch(["roads", cut, "-o", scratch("cut.roads")]);
    expect(refusal).toMatchObject({ status: 2, stderr: expect.stringContaining("cut short") });
  });
});

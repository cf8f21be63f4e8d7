import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, scratch, succeed } from "../support/command.js";
import { describeWithShared, SHARED } from "../support/needs.js";

const expectedIn = (folder) => Object.entries(JSON.parse(readFileSync(join(SHARED, folder, "expected.json"), "utf8")));
const reportOn = async (...args) => jsonLines(await succeed(["report", "--json", ...args]))[0];

describeWithShared("other makes", () => {
  test("each make's speed, steering and pedal are found", async () => {
    for (const [make, { args, channels }] of expectedIn("cars")) {
      const [log, dbc] = ["log.gz", "dbc"].map((kind) => join(SHARED, `cars/${make}.${kind}`));
      const found = JSON.parse(await succeed(["inspect", "--json", log, "--dbc", dbc, ...args])).channels;
      for (const [channel, [min, max]] of Object.entries(channels)) {
        const error = Math.max(Math.abs(found[channel].min - min), Math.abs(found[channel].max - max));
        expect(error, `${make} ${channel}`).toBeLessThanOrEqual(1);
      }
    }
  });
});

describeWithShared("an electric car", () => {
  const trips = () =>
    expectedIn("phones").flatMap(([name, { kWh }]) => (kWh ? { file: join(SHARED, "phones", name), kWh } : []));
  const rewritten = (file, cellsOf) => {
    const rows = readFileSync(file, "latin1").trim().split(/\r?\n/);
    return scratch("trip.csv", rows.map((row, at) => cellsOf(row.split(";"), at === 0).join(";")).join("\n"));
  };

  test("its measured energy is within 3%, whatever the current's sign, with no litres or idling", async () => {
    expect(trips()).toHaveLength(4);
    for (const { file, kWh } of trips()) {
      const report = await reportOn(file);
      expect(Math.abs(report.kWh / kWh - 1), file).toBeLessThan(0.03);
      expect(report).toMatchObject({ fuel: "measured", co2Kg: 0, idleSeconds: 0 });
      expect([report.litres, report.regenerated > 0.05]).toEqual([undefined, true]);
    }
    const [{ file }] = trips();
    const turned = rewritten(file, (cells, isHeader) => (isHeader ? cells : cells.with(8, -cells[8])));
    expect((await reportOn(turned)).kWh).toBe((await reportOn(file)).kWh);
    expect(await succeed(["report", file])).not.toMatch(/litre|fuel|CO₂|idl/i);
  });

  test("learned from three trips, the fourth's energy is estimated within 10% at the median", async () => {
    const errors = [];
    for (const { file, kWh } of trips()) {
      const model = scratch("i3.json");
      await succeed(["learn", ...trips().flatMap((own) => (own.file === file ? [] : own.file)), "-o", model]);
      const report = await reportOn(
        rewritten(file, (cells) => cells.slice(0, 2)),
        "--model",
        model,
      );
      expect(report.fuel).toBe("estimated");
      errors.push(Math.abs(report.kWh / kWh - 1));
    }
    errors.sort((a, b) => a - b);
    expect((errors[1] + errors[2]) / 2).toBeLessThan(0.1);
  });

  test("a hybrid, whose battery does little of the work, is reported in litres", async () => {
    const hybrid = rewritten(trips()[0].file, (cells, isHeader) => (isHeader ? cells : cells.with(8, cells[8] / 4)));
    expect(await reportOn(hybrid)).toMatchObject({ litres: expect.any(Number), fuel: "estimated" });
  });

  test("a ranking keeps litres and kWh apart", async () => {
    const text = await succeed(["report", trips()[0].file, "recordings/demo.csv"]);
    expect(text).toMatch(/Litres +L\/100 km +kWh +kWh\/100 km/);
    expect(text).toMatch(/phones .* - +- +1\.3 +17\.\d/);
  });
});

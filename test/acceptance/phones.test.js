import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { jsonLines, modewatch, scratch, succeed } from "../support/command.js";
import { parseTable } from "../support/faults.js";
import { describeWithShared, SHARED } from "../support/needs.js";
import { score } from "./scoring.js";

const FOLDER = join(SHARED, "phones");
const unsafeIn = async (...log) =>
  jsonLines(await succeed(["alerts", "--json", ...log])).filter(({ level }) => level === "unsafe");

function rowsOf(text) {
  const { header, rows } = parseTable(text.replace(/"[^"]*"/g, ""));
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, Number.parseFloat(cells[at])])));
}

describeWithShared("real phones and GPS loggers", () => {
  test("each export gives its distance or its refusal, and no unsafe alert", async () => {
    for (const [name, { km, refuse }] of Object.entries(
      JSON.parse(readFileSync(join(FOLDER, "expected.json"), "utf8")),
    )) {
      const { status, stdout, stderr } = await modewatch(["report", "--json", join(FOLDER, name)]);
      if (refuse) {
        expect([status, stderr]).toEqual([2, expect.stringContaining(refuse)]);
        continue;
      }
      const [trip] = jsonLines(stdout);
      expect(Math.abs(trip.km / km - 1), name).toBeLessThan(0.06);
      expect(trip.alerts.unsafe, name).toBe(0);
    }
  });

  test("drives of positions alone raise no unsafe alert", async () => {
    for (const name of ["bellevue", "rotterdam-1", "rotterdam-2", "rotterdam-3"])
      expect(await unsafeIn(join(SHARED, `roads/${name}.csv`))).toEqual([]);
  });

  test("an iPhone feels what the car's own sensors do", async () => {
    const phone = rowsOf(await succeed(["classify", join(FOLDER, "sensorlog-bmw.csv")]));
    const car = rowsOf(readFileSync(join(SHARED, "drives/measured/bmw-01.csv"), "utf8"));
    const carAt = (time) => car.find(({ time_s }) => time_s >= time) ?? car.at(-1);
    const rootMeanSquare = (errorOf) => {
      const errors = phone.map(errorOf).filter(Number.isFinite);
      expect(errors.length).toBeGreaterThan(0.9 * phone.length);
      return Math.hypot(...errors) / Math.sqrt(errors.length);
    };
    // The car counts right as positive.
    expect(rootMeanSquare((row) => row.lateral_mps2 + carAt(row.time_s).lateral_acceleration_mps2)).toBeLessThan(0.45);
    expect(
      rootMeanSquare((row) => Math.abs(row.lateral_mps2) - Math.abs(carAt(row.time_s).lateral_acceleration_mps2)),
    ).toBeLessThan(0.4);
    const slopeAt = (time) => (carAt(time + 0.5).speed_kmh - carAt(time - 0.5).speed_kmh) / 3.6;
    expect(rootMeanSquare((row) => row.longitudinal_mps2 - slopeAt(row.time_s))).toBeLessThan(0.45);
  });

  test("a mounted phone catches every hazard in time, with none false", async () => {
    const figures = await score(join(FOLDER, "mounted"));
    expect(figures).toMatchObject({ caught: figures.hazards, falseUnsafe: 0 });
    expect(figures.lateralDelaySeconds).toBeLessThanOrEqual(0.1);
    expect(figures.brakingDelaySeconds).toBeLessThanOrEqual(0.2);
  });

  test("an unpacked export is one log, by itself and among others", async () => {
    const zip = join(FOLDER, "mounted/s90-step-steer.zip");
    const folder = scratch("exports");
    mkdirSync(join(folder, "drive"), { recursive: true });
    for (const [name, bytes] of Object.entries(unzipSync(readFileSync(zip))))
      writeFileSync(join(folder, "drive", name), bytes);
    expect(await unsafeIn(join(folder, "drive"))).toEqual(await unsafeIn(zip));
    expect(jsonLines(await succeed(["report", "--json", folder]))).toMatchObject([{ file: join(folder, "drive") }]);
  });
});

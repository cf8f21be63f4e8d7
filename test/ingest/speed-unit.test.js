import { describe, expect, test } from "vitest";
import { ramp, sampled, withPositions } from "../support/drives.js";
import { parse } from "./parsing.js";

const speedAt = ramp([0, 0], [5, 0], [25, 90], [60, 110], [70, 30], [120, 60]);
const WITNESSES = {
  "the positions": ["lat,lon", ({ latitude, longitude }) => `${latitude},${longitude}`],
  "the odometer": ["Odometer (km)", ({ latitude }) => (5000 + Math.floor((latitude - 48) * 1111.95) / 10).toFixed(1)],
  "another speed": ["GPS Speed (mph)", ({ time }) => (0.97 * speedAt(Math.floor(time) - 1)) / 1.609344],
};

describe.each([
  ["km/h", 1],
  ["mph", 1.609344],
  ["knots", 1.852],
  ["m/s", 3.6],
])("a speed in %s that states no unit", (unit, factor) => {
  test.each(Object.keys(WITNESSES).flatMap((name) => [0.2, 1, 10].map((rate) => [name, rate])))(
    "is settled by %s, at %f Hz",
    (name, rate) => {
      const [header, cellsOf] = WITNESSES[name];
      const drive = withPositions(sampled(150, rate, (time) => ({ speed: speedAt(time) })));
      const rows = drive.map((row) => `${row.time},${row.speed / factor},${cellsOf(row)}\n`);
      const { samples, remarks } = parse(`Time (s),Vehicle speed,${header}\n${rows.join("")}`);
      expect(remarks).toEqual([expect.stringContaining(`by ${name} it is in ${unit}`)]);
      expect(samples).toHaveLength(drive.length);
      expect(Math.max(...samples.map(({ speed }) => speed))).toBeCloseTo(110, 5);
    },
  );
});

test.each([
  ["nothing else", "time_s,speed", ""],
  ["positions that never move", "time_s,speed,lat,lon", ",0,0"],
])("a speed with no unit and %s is refused, with the choices", (_, header, cells) => {
  const text = `${header}\n${sampled(100, 1, () => ({}))
    .map(({ time }) => `${time},20${cells}\n`)
    .join("")}`;
  expect(() => parse(text)).toThrow(/no unit.*km\/h, mph, m\/s, knots.*--map speed=speed:km\/h/);
  expect(parse(text, { map: ["speed=speed:m/s"] }).samples[9].speed).toBe(72);
});

test("a steering angle with no unit is left out until its size shows degrees", () => {
  const steeringOf = (...angles) =>
    parse(`time_s,speed_kmh,steering\n${angles.map((angle, at) => `${at},50,${angle}\n`).join("")}`);
  expect(steeringOf(0.1, 40, 2).samples.map(({ steering }) => steering)).toEqual([undefined, 40, 2]);
  expect(steeringOf(0.1, 0.7).remarks).toEqual([expect.stringContaining("may be in radians")]);
});

test("signals with their own times and rates come out in order, whichever ends first", () => {
  const rows = ["0,10,0,50", "2,12,1,51", ",,2,52", ",,3,53"].join("\n");
  const { samples } = parse(`Time (s),Throttle (%),Time (s),Speed (km/h)\n${rows}\n`);
  expect(samples.map(({ time, speed, throttle }) => [time, speed ?? throttle]).join(" ")).toBe(
    "0,10 0,50 1,51 2,12 2,52 3,53",
  );
});

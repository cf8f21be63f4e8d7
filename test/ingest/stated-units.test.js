import { describe, expect, test } from "vitest";
import { jsonLines, modewatch, scratch, succeed } from "../support/command.js";
import { dbcOf, framesOf, speed } from "./bus.js";

/** A table with a row for each whole number below `count`. */
const tableOf = (header, count, cellsAt) =>
  scratch("log.csv", [header, ...Array.from({ length: count }, (_, row) => cellsAt(row)), ""].join("\n"));
const inspect = async (...args) => JSON.parse(await succeed(["inspect", "--json", ...args]));

describe("a time as large as a count since 1970", () => {
  const countingFrom = (name, first, step) => tableOf(`${name},speed_kmh`, 101, (row) => [first + row * step, 50]);

  test.each([
    ["Time (us)", 1.2e9, 1e5, []],
    ["Time (ms)", 2e9, 100, []],
    ["uptime", 2e12, 1e8, ["--map", "time=uptime:ns"]],
  ])("keeps the unit given for %s, and is no date", async (name, first, step, flags) => {
    const { duration, started } = await inspect(countingFrom(name, first, step), ...flags);
    expect({ duration, started }).toEqual({ duration: 10, started: undefined });
  });

  test.each(["Time (ms)", "Time (s)"])("is a date in milliseconds under %s", async (name) => {
    expect(await inspect(countingFrom(name, 1.7e12, 100))).toMatchObject({
      duration: 10,
      started: "2023-11-14T22:13:20.000Z",
    });
  });
});

describe("a heading with no unit", () => {
  /** A bend of 6.4 m/s², for 8 s. */
  const radiansAt = (second) => 1 + 0.33 * Math.min(Math.max(second - 60, 0), 8) + 0.002 * Math.sin(second);
  const driveWith = (headingAt) =>
    tableOf("time_s,speed_kmh,heading", 100, (second) => [second, 70 + Math.sin(second), headingAt(second)]);
  const FAST_BEND = [{ level: "unsafe", kind: "cornering" }];

  test("that may be in radians watches no bends, until its unit is given", async () => {
    const log = driveWith(radiansAt);
    const { stderr } = await modewatch(["alerts", log]);
    expect(stderr).toContain('left out "heading", as it has no unit, and may be in radians');
    expect(stderr).toContain("bends are not watched");
    expect(jsonLines(await succeed(["alerts", log, "--json", "--map", "heading=heading:rad"]))).toMatchObject(
      FAST_BEND,
    );
  });

  test("is in degrees if it is too large for radians", async () => {
    const log = driveWith((second) => 57.3 * radiansAt(second));
    expect(jsonLines(await succeed(["alerts", log, "--json"]))).toMatchObject(FAST_BEND);
  });

  test("is worth no remark if it is 0 throughout", async () => {
    expect((await modewatch(["alerts", driveWith(() => 0)])).stderr).not.toContain("radians");
  });
});

test("a yaw rate that is mapped with no unit is not taken as degrees a second in silence", async () => {
  const log = tableOf("time_s,speed_kmh,gz", 100, (row) => [row / 10, 70, 0.3 * Math.sin(row / 20)]);
  const remarksWith = async (mapping) => (await modewatch(["inspect", log, "--map", mapping])).stderr;
  expect(await remarksWith("yaw=gz")).toMatch(/"gz" has no unit, and is taken as deg\/s.*--map yaw=gz:rad\/s/);
  expect(await remarksWith("yaw=gz:rad/s")).toBe("");
});

describe("--map power=VOLTS*AMPS", () => {
  /** At 400 V, this is from 4 to 36 kW. */
  const amps = (time) => 50 + 40 * Math.cos((2 * Math.PI * time) / 20);
  const POWER = { min: expect.closeTo(4, 1), max: expect.closeTo(36, 1) };
  const table = () =>
    tableOf("time_s,speed_kmh,U,I,Pack (mV),Drawn (mA)", 300, (row) => {
      const time = row / 10;
      return [time, speed(time), 400, amps(time), 400_000, 1000 * amps(time)];
    });

  test.each(["U*I", "Pack*Drawn"])("multiplies the columns %s, each in its own unit", async (product) => {
    expect((await inspect(table(), "--map", `power=${product}`)).channels.power).toMatchObject(POWER);
  });

  test.each(["Typo*I", "U*Typo"])("refuses %s, of which one factor is absent", async (product) => {
    expect(await modewatch(["inspect", table(), "--map", `power=${product}`])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`no column "${product}" for --map power`),
    });
  });

  const BUS = [
    [0x100, "CAR", ["VEHICLE_SPEED", "16+", "0.01,0", "km/h", speed]],
    [0x101, "PACK", ["U", "16+", "0.1,0", "V", () => 400], ["I", "16-", "0.1,0", "A", amps]],
    [0x102, "SHUNT", ["J", "16-", "0.1,0", "A", amps]],
    [0x103, "DRIVE", ["P", "16+", "0.01,0", "kW", (time) => 0.4 * amps(time)], ["TAKES", "1+", "1,0", "", () => 1]],
  ];
  const powerOnBus = async (formula) => {
    const [log, dbc] = [scratch("bus.log", framesOf(BUS)), scratch("car.dbc", dbcOf(BUS))];
    return (await inspect(log, "--dbc", dbc, "--map", `power=${formula}`)).channels.power;
  };

  test.each(["U*I", "PACK.U*SHUNT.J"])("multiplies the CAN signals %s", async (product) => {
    expect(await powerOnBus(product)).toMatchObject(POWER);
  });

  test("takes a second signal of one bit for the sign of the first", async () => {
    expect(await powerOnBus("P*TAKES")).toMatchObject({ source: "P*TAKES", samples: 601 });
  });
});

import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recognise } from "../../src/ingest/lexicon/recognise.js";
import { BUILT_IN_MODEL } from "../../src/model/built-in.js";
import { formatModel } from "../../src/model/model.js";
import { modewatch, succeed } from "../support/command.js";
import { DBC, LOGS, parse, readingsOf } from "./parsing.js";

const EXPECTED = [
  [0, 36],
  [0.5, 72],
];

describe.each(Object.entries(LOGS))("%s", (format, text) => {
  test("is told by its content, with any line end", () => {
    for (const end of ["\n", "\r\n", "\r"]) {
      const parsed = parse(text.replaceAll("\n", end), { dbc: DBC });
      expect([parsed.format, readingsOf(parsed), parsed.remarks]).toEqual([format, EXPECTED, []]);
    }
  });

  test("gives the same samples however its bytes are split", async () => {
    const crlf = text.replaceAll("\n", "\r\n");
    await fc.assert(
      fc.property(fc.array(fc.nat(), { maxLength: 60 }), (cuts) => {
        expect(parse(crlf, { dbc: DBC, cuts })).toEqual(parse(crlf, { dbc: DBC }));
      }),
      { numRuns: 25 },
    );
  });
});

test.each([
  [
    "speed",
    "Fahrzeuggeschwindigkeit|Vitesse du véhicule|Vitesse du v\uFFFDhicule|Velocidad del vehículo|Velocità veicolo|Velocidade do veículo|Voertuigsnelheid|Rychlost vozidla|Скорость автомобиля|VehicleSpeed|speed_mph|vCar|GPS Speed",
  ],
  [
    "throttle",
    "Drosselklappenstellung|Position du papillon des gaz|Posición del pedal del acelerador|Położenie przepustnicy|Положение дроссельной заслонки|TPS|Accelerator pedal position D",
  ],
  ["latitude", "Latitude|GPS Lat|latitude_deg"],
  ["longitude", "long|lon (°)|GPS Longitude"],
  ["rpm", "Motordrehzahl|Régime moteur|Engine Speed|Obroty silnika|RPM"],
  ["steering", "Lenkradwinkel|Steering Wheel Angle (deg)|STEER_ANGLE"],
  [
    undefined,
    "Average speed|Speed limit|Wind Speed|Turbine speed|Steering_wheel_speed|Brake pedal|Lap Time|0-100kph Time(s)|Commanded throttle actuator|Throttle (V)",
  ],
])("names that mean %s", (channel, names) => {
  expect(names.split("|").filter((name) => recognise({ name })?.meaning?.channel !== channel)).toEqual([]);
});

describe("times", () => {
  test.each([
    ["1700000000000", "1700000000500"],
    ["1700000000000000000", "1700000000500000000"],
    ["23:59:59.8", "00:00:00.3"],
    ["11:59:59,8 AM", "12:00:00,3 PM"],
    ["59:59.8", "00:00.3"],
    ["2024-03-31T01:59:59.8+01:00", "2024-03-31T03:00:00.3+02:00"],
    ["01/02/2024 23:59:59.8", "02/02/2024 00:00:00.3"],
    ["01/02/2024 23:59:59.8", "01/03/2024 00:00:00.3"],
    ["31-Mär-2024 23:59:59.8", "01-Apr-2024 00:00:00.3"],
    ["31-окт.-2024 23:59:59.8", "01-нояб.-2024 00:00:00.3"],
    ["5000", "5500"],
    ["2026-03-29 01:59:59.8", "2026-03-29 03:00:00.3"],
    ["2026-10-25 02:59:59.8", "2026-10-25 02:00:00.3"],
    ["1500 ms", "2000 ms"],
  ])("%s to %s is half a second", (first, second) => {
    expect(readingsOf(parse(`time;speed (km/h)\n${first};36\n${second};72\n`))).toEqual(EXPECTED);
  });

  test("a start date is kept only where it is beyond doubt", () => {
    const started = (date) => parse(`time,speed_kmh\n${date} 10:00:00,1\n`).facts.started;
    expect([started("13/02/2024"), started("01/02/2024")]).toEqual(["2024-02-13T10:00:00.000", undefined]);
  });
});

describe("choosing among columns", () => {
  test("a PID that is 0 throughout loses to one that lives, and a plain name beats another unit's", () => {
    const parsed = parse(
      "time,[TCM] Vehicle speed (km/h),Vehicle speed (km/h),Accelerator pedal (%),Throttle position (%)\n0,30,36,0,15\n0.5,70,72,0,20\n",
    );
    expect([readingsOf(parsed), readingsOf(parsed, "throttle")]).toEqual([
      EXPECTED,
      [
        [0, 15],
        [0.5, 20],
      ],
    ]);
  });

  test("a header that comes again may have other columns", () => {
    expect(readingsOf(parse("Time (s),Speed (km/h)\n0,36\nRPM,Time (s),Speed (mph)\n900,0.5,44.74\n"))).toEqual(
      EXPECTED,
    );
  });

  test("a doubtful channel is left out, with a remark", () => {
    const parsed = parse("time,speed_kmh,steer_angle_raw\n0,36,5\n0.5,72,6\n");
    expect([readingsOf(parsed), readingsOf(parsed, "steering")]).toEqual([EXPECTED, []]);
    expect(parsed.remarks).toEqual([expect.stringContaining("--map steering=steer_angle_raw:deg")]);
  });

  test("a steering wheel's heater is not offered as the steering", () =>
    expect(parse("time,speed_kmh,steering_wheel_heater\n0,36,0\n0.5,72,1\n").remarks).toEqual([]));

  test("a COBB Accessport's pedal is taken before its throttle plate", () => {
    const text = "Time (sec),Throttle Pos (%),Accel Position (%),Vehicle Speed (mph)\n0,9,20,30\n0.5,12,30,31\n";
    expect(readingsOf(parse(text), "throttle")).toEqual([
      [0, 20],
      [0.5, 30],
    ]);
  });

  test("a time of day that is packed into one number has no gap at the full minute", () => {
    const stamps = Array.from({ length: 900 }, (_, at) => new Date(45_505_300 + 100 * at).toISOString().slice(11, 23));
    const text = `time,speed_kmh\n${stamps.map((stamp) => `${stamp.replace(/\D/g, "")},36\n`).join("")}`;
    expect(readingsOf(parse(text)).map(([time]) => time)).toEqual(stamps.map((_, at) => at / 10));
  });

  test("a count of seconds keeps a gap that looks like such a leap", () => {
    const times = Array.from({ length: 200 }, (_, at) => 1000 + at).filter((time) => time < 1060 || time >= 1100);
    for (const name of ["time_s", "Time (s)"])
      expect(readingsOf(parse(`${name},speed_kmh\n${times.join(",36\n")},36\n`)).at(-1)).toEqual([199, 36]);
  });

  test("a model is refused as one", () =>
    expect(() => parse(formatModel(BUILT_IN_MODEL))).toThrow(/this is a .*model/));

  test.each([
    "time,speed_a,speed_b\n0,36,1\n0.5,72,1\n",
    "time,speed,speed\n0,36,1\n0.5,72,1\n",
    "time_a,time_b,speed_kmh\n0,1,36\n0.5,9,72\n",
    "time,speed_kmh\n0,36\n20,72\n",
    "time,speed\n0,36\n0.5,72\n",
  ])("%j is refused, with a --map that settles it", (text) => {
    let message;
    try {
      parse(text);
    } catch (error) {
      message = error.message;
    }
    const [, mapping] = message.match(/^log(?::1)?: .*--map '?([^']+)'?$/);
    expect(readingsOf(parse(text, { map: [mapping] })).map(([, speed]) => speed)).toEqual([36, 72]);
  });

  test("--map names any column, in any unit, or leaves a channel out", () => {
    const parsed = parse("a,b,throttle\n0,10,5\n500,20,6\n", { map: ["time=a:ms", "speed=B:m/s", "throttle=none"] });
    expect([readingsOf(parsed), readingsOf(parsed, "throttle")]).toEqual([EXPECTED, []]);
    expect(() => parse(LOGS.native, { map: ["speed=Nope"] })).toThrow('no column "Nope"');
  });
});

describe("gzip", () => {
  test("reads as the plain file does", async () => {
    expect(await succeed(["inspect", "-"], gzipSync(LOGS.torque))).toBe(await succeed(["inspect", "-"], LOGS.torque));
  });

  test("a bomb is refused", async () => {
    const { status, stderr } = await modewatch(
      ["inspect", "-"],
      gzipSync(LOGS.native + `#${" ".repeat(5000)}\n`.repeat(20_000)),
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining("times its size")]);
  });
});

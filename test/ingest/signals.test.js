import * as fc from "fast-check";
import { expect, test } from "vitest";
import { dbcOf, framesOf, pedal, speed, steering, yaw } from "./bus.js";
import { parse, readingsOf } from "./parsing.js";

const read = (messages, options) => parse(framesOf(messages), { dbc: dbcOf(messages), ...options });

function rangeOf(parsed, channel) {
  const values = readingsOf(parsed, channel).map(([, value]) => value);
  return values.length > 0 ? [Math.round(Math.min(...values)), Math.round(Math.max(...values))] : undefined;
}

const kmh = (name, value) => [name, "16+", "0.01,0", "km/h", value];
const degrees = (name, value) => [name, "16-", "0.1,0", "deg", value];
const SPEED = [1, "ABS", kmh("VehicleSpeed", speed)];
const YAW = [2, "ESP", ["YawRate", "16-", "0.01,0", "deg/s", yaw]];
const size = (time) => Math.abs(steering(time));
const isRight = (time) => Number(steering(time) < 0);
const times = (factor, value) => (time) => factor * value(time);

const DECOYS = [
  [10, "ACC_HUD", kmh("PCM_SPEED", (time) => 100 + time)],
  [11, "NAV", kmh("GPS_Speed")],
  [12, "DASH", kmh("CAR_SPEED")],
  [13, "TEMPOMAT", kmh("Vorgabe", (time) => (time < 9 ? 130 : 120))],
  [14, "FRONT_SENSOR", kmh("LeadSpeed", (time) => 90 - time)],
  [15, "GEARBOX", kmh("TargetVehicleSpeed", times(1.3, speed))],
  [16, "PARK", degrees("SteeringAngleReq", times(3, steering))],
  [17, "EPS", ["STEER_ANGLE", "16+", "0.1,-780", "deg"], ["YAW_RATE", "10+", "0.25,-125", "deg/s"]],
];

test("look-alikes are passed over, in whatever order the messages come", async () => {
  const real = [
    [1, "ENGINE", kmh("XMISSION_SPEED", speed)],
    [2, "STEERING_ALT", degrees("ANGLE", steering)],
  ];
  await fc.assert(
    fc.property(fc.shuffledSubarray([...DECOYS, ...real], { minLength: 10 }), (messages) => {
      const parsed = read(messages);
      expect(["speed", "steering", "yaw"].map((channel) => rangeOf(parsed, channel))).toEqual([
        [60, 80],
        [-20, 20],
        undefined,
      ]);
      expect(parsed.remarks).toEqual([]);
    }),
    { numRuns: 15 },
  );
});

test("a speed is found by its unit alone", () => {
  expect(rangeOf(read([...DECOYS, [1, "CLU11", kmh("CF_Vanz", speed)]]), "speed")).toEqual([60, 80]);
});

test("a German speed is no wind speed", () =>
  expect(
    rangeOf(
      read([[1, "Kombi_1", kmh("Windgeschw", times(2, speed)), kmh("Geschwindigkeit__Kombi_1_", speed)]]),
      "speed",
    ),
  ).toEqual([60, 80]));

test("wheels that agree outvote a better name, and are averaged without the one that is dead", () => {
  const wheels = [kmh("FL", times(1.02, speed)), kmh("FR", times(0.98, speed)), kmh("RL", speed), kmh("RR")];
  const parsed = read([
    [1, "ABS", kmh("VehicleSpeed", times(0.5, speed))],
    [2, "Wheel_Speeds", ...wheels],
  ]);
  expect(rangeOf(parsed, "speed")).toEqual([60, 80]);
});

test("two unclear speeds that disagree are refused, and a set speed is not offered", () => {
  const messages = [
    DECOYS[3].with(
      2,
      kmh("Vorgabe", () => 130),
    ),
    [1, "M", kmh("A", speed), kmh("B", times(2, speed))],
  ];
  expect(() => read(messages)).toThrow('the speed may be "M.A", "M.B". Name it, as in --map speed=M.A');
});

test("a car that stands has a speed of 0, and its real one once it pulls away", () => {
  const parsed = read([...DECOYS, [1, "ABS", kmh("ESP_v_Signal", (time) => Math.max(0, 4 * (time - 10)))]]);
  const readings = readingsOf(parsed);
  expect(readings.filter(([time]) => time < 10).every(([, value]) => value === 0)).toBe(true);
  expect([readings[0][0] < 1, rangeOf(parsed, "speed")]).toEqual([true, [0, 80]]);
});

test("an angle with no telling name is the steering only if the yaw rate bears it out", () => {
  const angles = [
    3,
    "M",
    degrees("Slope", (time) => time),
    degrees("Axle", times(1 / 16, steering)),
    degrees("BLW", steering),
  ];
  expect(rangeOf(read([SPEED, YAW, angles]), "steering")).toEqual([-20, 20]);
  expect(rangeOf(read([SPEED, angles]), "steering")).toBeUndefined();
});

test.each([
  ["LW1_LRW", "LW1_LRW_Sign"],
  ["LWI_Lenkradwinkel", "LWI_VZ_Lenkradwinkel"],
  ["Lenkradwinkel", "Vorzeichen_des_Lenkradwink"],
  ["STEER_ANGLE", "STEER_DIRECTION"],
])("%s takes its sign from %s", (angle, sign) => {
  const other = ["SteerRateSign", "1+", "1,0", "", () => 1];
  const messages = [
    SPEED,
    [3, "M", other, [angle, "15+", "0.1,0", "Unit_DegreOfArc", size], [sign, "1+", "1,0", "", isRight]],
  ];
  expect(rangeOf(read(messages), "steering")).toEqual([-20, 20]);
});

test("an angle with no sign is left out until --map names its sign bit", () => {
  const messages = [
    SPEED,
    [3, "M", ["SteeringAngle", "15+", "0.1,0", "deg", size], ["Bit7", "1+", "1,0", "", isRight]],
  ];
  const parsed = read(messages);
  expect([rangeOf(parsed, "steering"), parsed.remarks]).toEqual([undefined, [expect.stringContaining("SIGNAL*BIT")]]);
  expect(rangeOf(read(messages, { map: ["steering=SteeringAngle*Bit7"] }), "steering")).toEqual([-20, 20]);
});

test.each([
  ["percent", ["P002_Com_rAPP", "8+", "0.5,0", "%", pedal], [10, 60]],
  ["percent by its scale", ["AccPedal", "8+", "0.4,0", "", pedal], [10, 60]],
  ["percent by its stated range", ["ACCELERATOR_PEDAL", "8+", "1,0", "", pedal, 100], [10, 60]],
  ["a fraction by its scale", ["GAS_PEDAL", "8+", "0.005,0", "", times(0.01, pedal), 1], [10, 60]],
  ["raw counts", ["PEDAL_GAS", "8+", "1,0", "", times(1.5, pedal), 255], undefined],
  ["raw counts under an editor's default range", ["GAS_PEDAL", "8+", "1,0", "", pedal, 1], undefined],
  ["raw counts that are called percent", ["PEDAL_GAS", "12+", "1,0", "%", times(40, pedal), 255], undefined],
  ["the brake's", ["BrakePedalPos", "8+", "0.4,0", "%", pedal], undefined],
])("a pedal in %s", (_, signal, range) => expect(rangeOf(read([SPEED, [3, "M", signal]]), "throttle")).toEqual(range));

test("a yaw rate with no unit is taken once the steering bears out the unit that its scale suggests", () => {
  const wheel = [3, "SAS11", degrees("SAS_Angle", steering)];
  const sensor = (value) => [2, "ESP12", ["YAW_RATE", "13+", "0.01,-40.95", "", value]];
  expect(rangeOf(read([SPEED, wheel, sensor(yaw)]), "yaw")).toEqual([-7, 7]);
  expect(rangeOf(read([SPEED, wheel, sensor(times(Math.PI / 180, yaw))]), "yaw")).toBeUndefined();
});

test("a truck's message is known by its PGN, and two senders of it are kept apart", () => {
  const from = (id, value) => [id, "CCVS1", ["WheelBasedVehicleSpeed", "16+", "0.00390625,0", "km/h", value]];
  const senders = [from(0x18fef131, () => 255.996), from(0x18fef117, () => 0), from(0x0cfef100, speed)];
  const parsed = parse(framesOf(senders), { dbc: dbcOf([from(0x18fef1fe)]) });
  expect([rangeOf(parsed, "speed"), readingsOf(parsed).length]).toEqual([[60, 80], 601]);
});

test("a car's long id is not taken for another that differs only in its sender", () => {
  const message = (id, value) => [id, "ABS", kmh("VehicleSpeed", value)];
  const frames = framesOf([message(0x10210041, times(2, speed)), message(0x10210040, speed)]);
  expect(rangeOf(parse(frames, { dbc: dbcOf([message(0x10210040)]) }), "speed")).toEqual([60, 80]);
});

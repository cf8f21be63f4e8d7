import { expect, test } from "vitest";
import { parseDbc } from "../../src/index.js";
import { decoderFor } from "../../src/ingest/formats/can/decoder.js";
import peer from "../fixtures/can-peer.json";
import { DBC, LOGS, parse, readingsOf } from "./parsing.js";

test("signals decode as in canmatrix: both byte orders, signed, float, multiplexed and CAN FD", () => {
  const messages = [...parseDbc(peer.dbc).values()];
  expect(peer.frames.length).toBeGreaterThan(150);
  for (const { message: name, data, values } of peer.frames) {
    const message = messages.find((own) => own.name === name);
    const bytes = Buffer.from(data, "hex");
    const decoded = message.signals.map((signal) => [signal.name, decoderFor(message, signal)(bytes, bytes.length)]);
    expect(Object.fromEntries(decoded.filter(([, value]) => !Number.isNaN(value)))).toEqual(
      Object.fromEntries(
        Object.entries(values).map(([signal, value]) => [
          signal,
          expect.toSatisfy((ours) => Math.abs(ours - value) <= 1e-12 * (1 + Math.abs(value))),
        ]),
      ),
    );
  }
});

const FD = ["00 00 00 00 00 00 00 00 00 00 02 00", "03 00 00 00 00 00 00 00 00 00 14 80"];
const fd = (line) => FD.map((data, at) => `${line(1.5 + at / 10, data)}\n`).join("");

test.each([
  ["candump", LOGS.candump + fd((time, data) => `(${time}) can0 18FEF1FE##1${data.replaceAll(" ", "")}`)],
  [
    "candump's columns",
    ` (1.0)  can0  0B4   [2]  0E 10\n${fd((time, data) => ` (${time})  can0  18FEF1FE  [12]  ${data}`)}`,
  ],
  ["ASC", LOGS.asc + fd((time, data) => ` ${time} CANFD 1 Rx 18FEF1FEx Wheel 1 0 9 12 ${data} 0 0`)],
  ["GVRET", LOGS.gvret + fd((time, data) => `${1e6 * time},18FEF1FE,true,Rx,0,12,${data.replaceAll(" ", ",")}`)],
])("%s carries CAN FD with an extended id, and a separate sign bit is applied", (_, text) => {
  const steering = (map) => readingsOf(parse(text, { dbc: DBC, map }), "steering");
  expect(steering([])).toEqual([
    [0.5, 1],
    [0.6, -10],
  ]);
  expect(steering(["steering=WHEEL.SteeringAngle+Fine"])).toEqual([
    [0.5, 1],
    [0.6, -10.3],
  ]);
});

test("a value that the DBC file describes as a fault is no reading", () => {
  const dbc = `BO_ 180 ABS: 4 X
 SG_ VehicleSpeed : 7|16@0+ (0.01,0) [0|0] "km/h" X
 SG_ SteeringAngle : 23|16@0- (0.1,0) [0|0] "deg" X
VAL_ 180 VehicleSpeed 0 "Init" 7200 "Default" 20000 "SNA" ;
VAL_ 180 SteeringAngle 65535 "Signal not available" ;`;
  const frames = ["00000010", "1C20FFFF", "4E20FFFE"].map((data, time) => `(${time}.0) can0 0B4#${data}\n`);
  const parsed = parse(frames.join(""), { dbc });
  expect(parsed.samples.slice(1, 4).map(({ speed, steering }) => [speed, steering])).toEqual([
    [0, 1.6],
    [72, undefined],
    [undefined, -0.2],
  ]);
});

test("ASC may be decimal, and timed from frame to frame", () => {
  const text = "base dec  timestamps relative\n 1.0 1 180 Rx d 2 14 16\n 0.2 1 ErrorFrame\n 0.3 1 180 Rx d 2 28 32\n";
  expect(readingsOf(parse(text, { dbc: DBC }))).toEqual([
    [0, 36],
    [0.5, 72],
  ]);
});

test("a message is taken from one bus, and not from an extended id of the same number", () => {
  const text = "(1.0) can0 0B4#0E10\n(1.1) can1 0B4#2710\n(1.2) can0 000000B4#FFFF\n(1.5) can0 0B4#1C20\n";
  expect(readingsOf(parse(text, { dbc: DBC }))).toEqual([
    [0, 36],
    [0.5, 72],
  ]);
  expect(readingsOf(parse(text, { dbc: DBC, bus: "can1" }))).toEqual([[0.1, 100]]);
});

test.each([
  ["--dbc", LOGS.candump, undefined],
  ["candump -L", "  can0  0B4   [2]  0E 10\n", DBC],
  ["candump -L", " (2021-09-12 10:00:00.123456)  can0  0B4   [2]  0E 10\n", DBC],
  ["pauses in place of times", " (000.010021)  can0  0B4   [2]  0E 10\n".repeat(200), DBC],
  ["a number for its id", "base hex\n 1.0 1 Other Rx d 2 0E 10\n", DBC],
  ["no frame holds a speed", "(1.0) can0 123#00\n", DBC],
  ["DBC:2: cannot read the signal", LOGS.candump, "BO_ 1 A: 8 X\n SG_ B : 0|8\n"],
])("a refusal says what is needed: %s", (words, text, dbc) => expect(() => parse(text, { dbc })).toThrow(words));

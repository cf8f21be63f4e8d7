// CAN signals that are named like a channel, but are of another part of the car.
import { expect, test } from "vitest";
import { scratch, succeed } from "../support/command.js";
import { dbcOf, framesOf, pedal, speed, steering } from "./bus.js";

const CAR = [0x100, "CAR", ["VEHICLE_SPEED", "16+", "0.01,0", "km/h", speed]];
const pedalIn = (id, message, signal) => [id, message, [signal, "16+", "0.01,0", "%", pedal]];

async function channelsOn(...messages) {
  const [log, dbc] = [scratch("bus.log", framesOf([CAR, ...messages])), scratch("car.dbc", dbcOf([CAR, ...messages]))];
  return JSON.parse(await succeed(["inspect", log, "--dbc", dbc, "--json"])).channels;
}

test.each(["BRAKE", "CLUTCH_1"])("a plain pedal in the message %s is not the throttle", async (message) => {
  const { throttle } = await channelsOn(pedalIn(0x101, message, "PEDAL_POSITION"), pedalIn(0x102, "ECM", "THROTTLE"));
  expect(throttle.source).toBe("ECM.THROTTLE");
});

test("a pedal that is called the accelerator's is the throttle in any message", async () => {
  const { throttle } = await channelsOn(pedalIn(0x101, "BRAKE", "ACCEL_PEDAL_POSITION"));
  expect(throttle.source).toBe("BRAKE.ACCEL_PEDAL_POSITION");
});

test("the rear wheels' angle is not the steering, so it makes no bend look watched", async () => {
  const rear = ["REAR_STEER_ANGLE", "16-", "0.01,0", "deg", (time) => steering(time) / 30];
  expect(Object.keys(await channelsOn([0x101, "AXLE", rear]))).toEqual(["speed"]);
});

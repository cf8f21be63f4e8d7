// What a live source's faults do to the screen. The wall clock is simulated.
import { of, Subject } from "rxjs";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { prepare } from "../../src/classify/setup.js";
import { Session } from "../../src/dashboard/session.js";
import { watch } from "../../src/monitor/monitor.js";
import { reportOn } from "../../src/report/report.js";
import { ramp, tripOf } from "../support/drives.js";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function liveCar() {
  const [samples, session] = [new Subject(), new Session(prepare())];
  const car = { recorded: [], remarks: [], phone: session.phoneYaw, levels: new Set() };
  const events = watch({ id: "push", samples, phoneYaw: session.phoneYaw }, of(prepare()), (text) =>
    car.remarks.push(text),
  );
  const watching = events.subscribe((event) => {
    session.show(event);
    car.screen = session.screens.value;
    car.levels.add(car.screen.status.level);
    if (event.type === "assessment") car.recorded.push(event.sample);
  });
  onTestFinished(() => watching.unsubscribe());
  car.wait = (seconds) => vi.advanceTimersByTime(1000 * seconds);
  car.drive = (seconds, rate, sampleAt) => {
    for (let row = 0; row <= seconds * rate; row++) {
      car.wait(1 / rate);
      samples.next(sampleAt(row / rate));
    }
  };
  return car;
}

const cruise = (time) => ({ time, speed: 60 + Math.sin(time) });

test("a sample that is sent again and again is no data within 3 s", () => {
  const car = liveCar();
  car.drive(5, 10, cruise);
  expect(car.screen.status.level).toBe("safe");
  car.drive(2.8, 10, () => cruise(5));
  car.levels.clear();
  car.drive(20, 10, () => cruise(5));
  expect(car.levels).toEqual(new Set(["no-data"]));
});

test("a 1 Hz feed that stops is no data within 3 s, and a slower one looks slow", () => {
  const [usual, slow] = [liveCar(), liveCar()];
  usual.drive(20, 1, cruise);
  expect(usual.screen.status).toMatchObject({ level: "safe", slowSeconds: undefined });
  usual.wait(2.9);
  expect(usual.screen.status.level).toBe("no-data");
  slow.drive(30, 1 / 3, cruise);
  slow.wait(2.9);
  expect(slow.screen.status).toMatchObject({ level: "safe", slowSeconds: 3 });
});

const EMERGENCY = ramp([5, 100], [8, 14]);

test("times from Date.now() are known by the clock, and the stop in them is caught", () => {
  const car = liveCar();
  car.drive(10, 10, (time) => ({ time: Date.now(), speed: EMERGENCY(time) }));
  expect(car.screen.alerts).toMatchObject([{ level: "unsafe", kind: "braking" }]);
  expect(car.remarks).toEqual([expect.stringContaining("in ms")]);
});

test("other times in milliseconds are never safe", () => {
  const car = liveCar();
  car.drive(1, 10, (time) => ({ time: 1000 * time, speed: 100 }));
  car.levels.clear();
  car.drive(10, 10, (time) => ({ time: 1100 + 1000 * time, speed: EMERGENCY(time) }));
  expect(car.levels).toEqual(new Set(["no-data"]));
});

test("two drives ten minutes apart, each from time 0, are two trips at their own times", async () => {
  const car = liveCar();
  car.drive(200, 1, cruise);
  car.wait(620);
  car.drive(200, 1, cruise);
  expect((await reportOn(tripOf(car.recorded), prepare())).map(({ from }) => Math.round(from / 10) * 10)).toEqual([
    0, 820,
  ]);
});

test.each([
  [3, 3],
  [50, 9],
])("a drive that falls silent at %i km/h gets its report within %i s", (speed, seconds) => {
  const car = liveCar();
  car.drive(200, 1, (time) => ({ time, speed: ramp([150, 50], [190, speed])(time) }));
  car.wait(seconds);
  expect(car.screen.summary.km).toBeGreaterThan(2);
});

test("columns of zeros do not mask a phone's yaw", () => {
  const car = liveCar();
  car.drive(10, 10, (time) => {
    car.phone.next(ramp([2, 0.2], [5, 15])(time));
    return { time, speed: 80, steering: 0, yaw: 0 };
  });
  expect(car.screen.status).toMatchObject({ level: "unsafe", bendSource: "yaw" });
});

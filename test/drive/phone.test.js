import * as fc from "fast-check";
import { expect, test } from "vitest";
import { blankSample } from "../../src/drive/channels.js";
import { Course } from "../../src/drive/course.js";
import { MountedPhone } from "../../src/drive/phone/mounted-phone.js";
import { scaled } from "../../src/drive/phone/vector.js";
import { alertsOf, motionsOf, noiseOf, ramp, sampled, unsafeOf, withPositions } from "../support/drives.js";
import { HAZARDS, near, TEST_DRIVE } from "../support/hazards.js";
import { mountAt, sensed } from "../support/phone.js";

function samplesOf(moments, { sign = 1, hasGravity = true } = {}) {
  const phone = new MountedPhone();
  return moments.flatMap(({ time, force, gravity, rotation, fix }) => {
    const reading = { force: scaled(force, sign), gravity: hasGravity ? scaled(gravity, sign) : undefined, rotation };
    const own = phone.sense(time, reading);
    return (fix ? phone.hear({ ...blankSample(), ...fix, time }, true) : own) ?? [];
  });
}

const during = (from, to, value) => (time) => (time >= from && time < to ? value(time - from) : undefined);
const phones = fc.record({
  seed: fc.nat(),
  rate: fc.constantFrom(25, 50, 100),
  lateness: fc.constantFrom(0.2, 0.6, 1.5),
  sign: fc.constantFrom(1, -1),
  hasGravity: fc.boolean(),
});
const forAnyPhone = (check) => fc.assert(fc.property(phones, check), { numRuns: 30 });

test("in any mount, a phone warns of a fast bend and of hard braking at once, and knows left from right", () =>
  forAnyPhone((phone) => {
    const samples = samplesOf(sensed(52, { ...TEST_DRIVE, ...phone }), phone);
    expect(unsafeOf(samples)).toMatchObject(HAZARDS);
    expect(motionsOf(samples).find(({ time }) => time > 33).lateral).toEqual(near(6, 1));
  }));

test("braking into a corner is not taken for a fast bend, though the fixes are late", () =>
  forAnyPhone((phone) => {
    const speed = ramp([3, 0], [15, 70], [25, 70], [29, 28]);
    const lateral = ramp([28, 0], [29, 2.6], [32, 2.6], [33, 0]);
    expect(unsafeOf(samplesOf(sensed(36, { speed, lateral, ...phone }), phone))).toEqual([]);
  }));

test("a phone that is given another place finds its way anew", () =>
  forAnyPhone((phone) => {
    const [before, after] = [mountAt(phone.seed), mountAt(phone.seed + 1)];
    const moments = sensed(52, {
      ...TEST_DRIVE,
      ...phone,
      mount: (time) => (time < 15.5 ? before : after),
      hand: during(15, 16, () => ({ rotation: [90, 40, 60], force: [-5, 2, 3] })),
    });
    expect(unsafeOf(samplesOf(moments, phone))).toMatchObject(HAZARDS);
  }));

const wave = (size, hertz, time) => size * Math.sin(2 * Math.PI * hertz * time);
test.each([
  ["a knock", 0.08, () => ({ force: [-25, 5, 10], rotation: [0, 60, 80] })],
  ["a light knock", 0.1, () => ({ force: [-8, 0, 0] })],
  ["a twist in the mount", 1, () => ({ rotation: [0, 0, 40] })],
  ["a slow twist", 2, () => ({ rotation: [0, 0, 13] })],
  ["being picked up", 1, (time) => ({ force: [-4, 3, wave(4, 1, time)], rotation: [50, 30, 30] })],
  [
    "being held",
    10,
    (time) => ({
      force: [wave(4, 0.7, time), wave(4, 0.5, time), wave(2, 1.1, time)],
      rotation: [wave(30, 0.6, time), wave(25, 0.9, time), wave(35, 0.4, time)],
    }),
  ],
])("%s raises nothing", (_, seconds, hand) =>
  forAnyPhone((phone) => {
    const moments = sensed(36, { speed: TEST_DRIVE.speed, hand: during(22, 22 + seconds, hand), ...phone });
    expect(alertsOf(samplesOf(moments, phone))).toEqual([]);
  }),
);

test("a jolt in a tight turn leaves no rate of turn behind to meet a rising speed", () => {
  const [speed, lateral] = [ramp([10, 22], [14, 55]), ramp([4, 0], [5, 3], [10, 3], [10.3, 0])];
  const hand = during(9.8, 9.88, () => ({ force: [0, 0, 20], rotation: [120, 0, 0] }));
  expect(unsafeOf(samplesOf(sensed(16, { speed, lateral, hand, lateness: 0 })))).toEqual([]);
});

test.each([3, 11, 23])("a mount that rattles by 18°/s at %i Hz still senses a bend", (hertz) => {
  const hand = (time) => ({ rotation: [0, 1, 2].map((axis) => wave(18, hertz, time + axis / 7)) });
  const speed = ramp([3, 0], [15, 50]);
  const samples = samplesOf(sensed(40, { ...TEST_DRIVE, speed, hand, rate: 60 }));
  expect(samples.filter(({ time, yaw }) => time > 5 && yaw === undefined)).toEqual([]);
  expect(unsafeOf(samples)).toMatchObject([{ kind: "cornering", raisedAt: near(31.2, 0.8) }]);
});

test("a receiver that says 0 in a tunnel raises nothing", () => {
  const moments = sensed(50, { speed: ramp([3, 0], [15, 80]) });
  for (const { time, fix } of moments) if (fix && time > 25 && time < 40) fix.speed = 0;
  expect(alertsOf(samplesOf(moments))).toEqual([]);
});

function byPositions(speed, change = () => {}) {
  const course = new Course();
  const samples = withPositions(
    sampled(40, 1, (time) => ({ speed: speed(time) })),
    noiseOf(3),
  );
  samples.forEach(change);
  return samples.map((sample) => course.complete({ ...sample, speed: undefined }));
}

test("positions alone give the speed and the heading, and show an emergency stop", () => {
  const samples = byPositions(ramp([20, 100], [23.5, 0]));
  expect([samples[15].speed, Math.cos((samples[15].heading * Math.PI) / 180)]).toEqual([near(100, 3), near(1, 0.01)]);
  expect(unsafeOf(samples)).toMatchObject([{ kind: "braking", raisedAt: near(24, 2) }]);
});

test.each([1, 2, 3].flatMap((count) => [8, 20, 60, -20].map((metres) => [count, metres])))(
  "%i fixes that are %i m off raise nothing",
  (count, metres) => {
    const reflect = (sample, row) => {
      if (row >= 20 && row < 20 + count) sample.latitude += metres / 111_195;
    };
    expect(unsafeOf(byPositions(() => 60, reflect))).toEqual([]);
  },
);

test.each([10, 30, 60])("a gentle bend in a tunnel of %i s raises nothing", (seconds) => {
  const course = new Course();
  let [latitude, longitude, heading] = [0, 1, 0];
  const samples = sampled(100 + seconds, 1, (time) => {
    const isInside = time > 50 && time < 50 + seconds;
    if (isInside) heading += 0.05;
    latitude += (22 * Math.cos(heading)) / 111_195;
    longitude += (22 * Math.sin(heading)) / 111_195;
    return isInside ? {} : { latitude, longitude };
  });
  expect(alertsOf(samples.map((sample) => course.complete(sample)))).toEqual([]);
});

test("the jitter of a parked receiver is no speed", () => {
  const [course, noise] = [new Course(), noiseOf(1)];
  const samples = sampled(300, 1, () => ({ latitude: 1 + noise(2) / 111_195, longitude: 1 + noise(2) / 111_195 }));
  const speeds = samples.map((sample) => course.complete(sample).speed ?? 0);
  expect(speeds.reduce((sum, speed) => sum + speed) / speeds.length).toBeLessThan(1);
});

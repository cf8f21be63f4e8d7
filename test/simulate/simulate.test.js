import { expect, test } from "vitest";
import { lateralDemand, TYPICAL_CAR } from "../../src/drive/car.js";
import { simulate } from "../../src/simulate/simulate.js";
import { drive, startVehicle } from "../../src/simulate/vehicle.js";
import { simulated } from "../support/drives.js";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const grip = ({ lateral, longitudinal }) => Math.hypot(lateral, longitudinal);

test("a seed gives one drive, and another seed another", () => {
  expect(simulated({ seed: 5, seconds: 60 })).toEqual(simulated({ seed: 5, seconds: 60 }));
  expect(simulated({ seed: 5, seconds: 60 })).not.toEqual(simulated({ seed: 6, seconds: 60 }));
});

test.each([
  ["parking", 2, 10],
  ["traffic", 5, 16],
  ["town", 20, 45],
  ["country", 60, 85],
  ["motorway", 100, 140],
])("%s averages between %i and %i km/h", (route, least, most) => {
  const speed = mean(simulated({ route, rate: 1 }).map((sample) => sample.speed));
  expect(speed).toBeGreaterThan(least);
  expect(speed).toBeLessThan(most);
});

test("a calm driver stays gentle, and an aggressive one uses more grip", () => {
  const [calm, aggressive] = ["calm", "aggressive"].map((style) => simulated({ style, logger: "full" }).map(grip));
  expect(Math.max(...calm)).toBeLessThan(3.3);
  expect(mean(aggressive)).toBeGreaterThan(1.4 * mean(calm));
});

test("each labelled episode is really hard on the car", () => {
  const { samples, episodes } = simulate({ logger: "full", seconds: 1500, episodes: 16 });
  const all = [...samples];
  expect(new Set(episodes.map(({ kind }) => kind)).size).toBe(4);
  for (const { start, end } of episodes) {
    expect(Math.max(...all.filter(({ time }) => time >= start && time <= end).map(grip))).toBeGreaterThan(4.6);
  }
});

test("the car lags its wheel, and its grip saturates", () => {
  const car = startVehicle(25);
  const lateral = Array.from({ length: 150 }, () => {
    drive(car, { pedal: 0.2, brake: 0, steering: 150 }, 0.01);
    return car.lateral;
  });
  expect(lateral[5]).toBeLessThan(0.7 * lateral[149]);
  expect(lateral[149]).toBeLessThan(0.5 * lateralDemand(TYPICAL_CAR, 90, 150));
});

test.each([0.3, 1, 100])("rows come at %f Hz", (rate) => {
  expect(simulated({ rate, seconds: 100 })).toHaveLength(100 * rate + 1);
});

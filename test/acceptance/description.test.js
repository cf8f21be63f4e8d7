import { join } from "node:path";
import { expect, test } from "vitest";
import { adjustedRandIndex } from "../../src/cluster/index.js";
import { classify, isAssessment, learn, openLog, prepare, samplesOf } from "../../src/index.js";
import { describeWithShared } from "../support/needs.js";
import { DRIVES, readTruth } from "./scoring.js";

/** The moving car's Motion and mode, twice a second, and how often the mode changed. */
async function label(logs, model) {
  const rows = [];
  let [changes, minutes] = [0, 0];
  for (const log of logs) {
    let [previous, takenAt] = [-1, -1];
    await samplesOf(log)
      .pipe(classify(prepare({ model })))
      .forEach((event) => {
        if (!isAssessment(event)) return;
        const { motion, modeIndex } = event;
        if (motion.speed > 5) {
          changes += Number(previous >= 0 && modeIndex !== previous);
          minutes += motion.elapsed / 60;
          if (motion.time - takenAt >= 0.5) {
            rows.push({ ...motion, lateral: motion.lateral && Math.abs(motion.lateral), modeIndex });
            takenAt = motion.time;
          }
        }
        previous = modeIndex;
      });
  }
  return { rows, changesAMinute: changes / minutes };
}

/** The share of a quantity's variance that lies between the modes. */
function told(rows, quantity) {
  const known = rows.filter((row) => row[quantity] !== undefined);
  const squaresOf = (some) => {
    const mean = some.reduce((sum, row) => sum + row[quantity], 0) / some.length;
    return some.reduce((sum, row) => sum + (row[quantity] - mean) ** 2, 0);
  };
  const modes = [...new Set(known.map(({ modeIndex }) => modeIndex))];
  const within = modes.reduce((sum, mode) => sum + squaresOf(known.filter(({ modeIndex }) => modeIndex === mode)), 0);
  return 1 - within / squaresOf(known);
}

describeWithShared("a model of every other drive of one car", () => {
  test.each([
    ["kia", { speed: 0.75, throttle: 0.5, lateral: 0.5, longitudinal: 0.5 }],
    ["seat", { speed: 0.75, throttle: 0.5, longitudinal: 0.5 }],
  ])("describes the other drives of the %s, steadily, and as their own model does", async (car, targets) => {
    const logs = Object.keys(readTruth()).flatMap((name) => (name.includes(car) ? openLog(join(DRIVES, name)) : []));
    const halves = [0, 1].map((half) => logs.filter((_, index) => index % 2 === half));
    const models = [await learn(halves[0]), await learn(halves[1])];
    const unseen = [await label(halves[1], models[0]), await label(halves[0], models[1])];
    const meanOf = (figure) => (figure(unseen[0]) + figure(unseen[1])) / 2;

    for (const [quantity, target] of Object.entries(targets))
      expect(
        meanOf(({ rows }) => told(rows, quantity)),
        quantity,
      ).toBeGreaterThanOrEqual(target);
    expect(meanOf(({ changesAMinute }) => changesAMinute)).toBeLessThanOrEqual(10);
    const [first, second] = [await label(logs, models[0]), await label(logs, models[1])].map(({ rows }) =>
      rows.map(({ modeIndex }) => modeIndex),
    );
    expect(adjustedRandIndex(first, second)).toBeGreaterThanOrEqual(0.6);
  });
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { adjustedRandIndex } from "../../src/cluster/index.js";
import { classify, isAssessment, learn, openLog, prepare, samplesOf } from "../../src/index.js";
import { describeWithShared } from "../support/needs.js";
import { DRIVES, readTruth } from "./scoring.js";

async function label(names, model) {
  const labels = [];
  let [changes, minutes] = [0, 0];
  for (const name of names) {
    await samplesOf(openLog(join(DRIVES, name)))
      .pipe(classify(prepare({ model })))
      .forEach((event) => {
        if (!isAssessment(event)) return;
        const mode = model.modes.findIndex((candidate) => candidate.name === event.mode);
        if (event.motion.time > 0 && mode !== labels.at(-1)) changes++;
        minutes += event.motion.elapsed / 60;
        labels.push(mode);
      });
  }
  const inUse = model.modes.filter(
    (_, mode) => labels.filter((other) => other === mode).length >= 0.03 * labels.length,
  );
  return { labels, changesAMinute: changes / minutes, inUse: inUse.length };
}

describeWithShared("models from disjoint drives of one car", () => {
  test.each(
    [0, 1, 2].flatMap((turn) => [
      ["kia", turn],
      ["seat", turn],
    ]),
  )("label further drives of the %s alike (split %i)", async (car, turn) => {
    const names = Object.keys(readTruth()).filter((name) => name.includes(car));
    const third = (part) => names.filter((_, index) => (index + turn) % 3 === part);
    const runs = [];
    for (const part of [0, 1])
      runs.push(await label(third(2), await learn(third(part).map((name) => openLog(join(DRIVES, name))))));

    const agreement = adjustedRandIndex(runs[0].labels, runs[1].labels);

    expect(agreement).toBeGreaterThanOrEqual(0.8);
    for (const { changesAMinute, inUse } of runs) {
      expect(inUse).toBeGreaterThanOrEqual(4);
      expect(changesAMinute).toBeLessThanOrEqual(3);
    }
  });
});

import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN_MODEL, findLogs, learn, loadModel, openLog, parseModel, saveModel } from "../../src/index.js";
import { formatModel } from "../../src/model/model.js";
import { scratch } from "../support/command.js";

function spoiled(change) {
  const model = structuredClone(BUILT_IN_MODEL);
  change(model);
  return model;
}

test("the built-in model is valid, and is what the recordings teach", async () => {
  expect(parseModel(formatModel(BUILT_IN_MODEL))).toEqual(BUILT_IN_MODEL);
  expect(
    await learn(
      (await findLogs(["recordings"])).map((path) => openLog(path)),
      { prior: false },
    ),
  ).toEqual(BUILT_IN_MODEL);
});

test("a model is saved whole, with nothing left beside it", async () => {
  const path = scratch("model.json");
  const model = spoiled(({ modes }) => Object.assign(modes[0], { name: '[\\n1,  2] "x"' }));
  await saveModel(path, model);
  expect(await loadModel(path)).toEqual(model);
  expect(readdirSync(dirname(path))).toHaveLength(1);
});

test("a broken model never replaces a good one", async () => {
  const path = scratch("model.json", formatModel(BUILT_IN_MODEL));
  await expect(
    saveModel(
      path,
      spoiled((model) => model.modes.pop()),
    ),
  ).rejects.toThrow("rates");
  expect(readFileSync(path, "utf8")).toBe(formatModel(BUILT_IN_MODEL));
});

test.each([
  ["needs a newer modewatch", (model) => Object.assign(model, { version: 99 })],
  ["not a modewatch model", (model) => Object.assign(model, { format: "other" })],
  ["modes.1.verdict", ({ modes }) => Object.assign(modes[1], { verdict: "fine" })],
  ["modes.1.name: two modes share it", ({ modes }) => Object.assign(modes[1], { name: modes[0].name })],
  ["modes.1.name: a name is one line", ({ modes }) => Object.assign(modes[1], { name: "a\u001b[2Jb" })],
  ["modes.2.mean", ({ modes }) => modes[2].mean.pop()],
  ["positive definite", ({ modes }) => Object.assign(modes[2].covariance[0], { 0: -1 })],
  ["modes.2.leadsTo", ({ modes }) => modes[2].leadsTo.braking.covariance.pop()],
  ["modes.2.advice: advice is one line", ({ modes }) => Object.assign(modes[2], { advice: "a\nb" })],
  ["car.steeringRatio", ({ car }) => Object.assign(car, { steeringRatio: 1000 })],
])("a broken model is refused: %s", (words, change) => {
  expect(() => parseModel(JSON.stringify(spoiled(change)), "m.json")).toThrow(new RegExp(`^m.json: .*${words}`));
});

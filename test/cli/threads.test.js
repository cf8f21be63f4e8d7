import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { learn, openLog } from "../../src/index.js";
import { solve } from "../../src/learn/learn.js";
import { taskOf } from "../../src/learn/task.js";
import { modewatch, scratch } from "../support/command.js";

test("a task that has been sent to another thread gives the same model", async () => {
  const logs = () => [openLog("recordings/demo.csv")];
  expect(solve(structuredClone(await taskOf(logs(), { seed: 3 })))).toEqual(await learn(logs(), { seed: 3 }));
});

test("logs that are shared among threads are reported as they are one by one, remarks and all", async () => {
  const folder = scratch("many");
  mkdirSync(folder);
  // Comments make them large enough to be shared, and cost little to read.
  const padding = `#${"-".repeat(99_999)}\n`.repeat(80);
  const texts = ["demo", "commute-aggressive", "demo"].map(
    (name) => `${readFileSync(`recordings/${name}.csv`)}oops,oops\n${padding}`,
  );
  const paths = [...texts, `nothing of use\n${padding}`].map((text, at) => {
    writeFileSync(join(folder, `${at}.csv`), text);
    return join(folder, `${at}.csv`);
  });
  const report = (...logs) => modewatch(["report", "--json", "--limits", "wet", ...logs]);
  const singles = await Promise.all(paths.map((path) => report(path)));
  const joined = (stream) => singles.map((own) => own[stream]).join("");
  expect(await report(folder)).toEqual({ status: 0, stdout: joined("stdout"), stderr: joined("stderr") });
  expect([joined("stdout").split("\n").length, joined("stderr").split("\n").length]).toEqual([4, 5]);
});

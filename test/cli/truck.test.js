import { expect, test } from "vitest";
import { jsonLines, scratch, succeed } from "../support/command.js";
import { bend, csvOf, ramp } from "../support/drives.js";

test("a bend of 3 m/s² is unsafe by --limits truck, and no matter for a van", async () => {
  const log = scratch("bend.csv", csvOf(bend(40, 10, 60, ramp([20, 0], [26, 3], [30, 3], [34, 0]))));
  const alertsBy = async (limits) => jsonLines(await succeed(["alerts", log, "--json", "--limits", limits]));
  expect(await alertsBy("truck")).toMatchObject([{ level: "unsafe", kind: "cornering" }]);
  expect(await alertsBy("van")).toEqual([]);
});

import { expect, test } from "vitest";
import { jsonLines, scratch, succeed } from "../support/command.js";
import { csvOf } from "../support/drives.js";
import { BEND, careless, driveAlong } from "./maps.js";

/** Of `BEND`: as a map with a limit of 50, and as a careful drive has taught it. It is never made anew. */
const STORED = "test/fixtures/version-1.roads";

test("a roads file of the first format still gives its speed limits and its bends", async () => {
  const log = scratch("drive.csv", csvOf(driveAlong(BEND, careless)));
  const alerts = jsonLines(await succeed(["alerts", log, "--roads", STORED, "--json"]));
  expect(alerts).toContainEqual(expect.objectContaining({ kind: "speeding", cause: "road", speedLimit: 50 }));
  expect(alerts).toContainEqual(expect.objectContaining({ kind: "bend-ahead", level: "unsafe" }));
});

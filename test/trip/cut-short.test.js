import { expect, test } from "vitest";
import { jsonLines, scratch, succeed } from "../support/command.js";
import { csvOf, ramp, sampled } from "../support/drives.js";
import { newUser } from "../support/user.js";

const speedAt = ramp([0, 100], [60, 150], [300, 150]);
const SPEEDING = sampled(300, 10, (time) => ({ speed: speedAt(time) + 0.3 * Math.sin(10 * time) }));
const LATER = sampled(60, 10, (time) => ({ speed: 50 + Math.sin(time) })).map((sample) => ({
  ...sample,
  time: sample.time + 2000,
}));
const logOf = (...parts) => scratch("drive.csv", csvOf(parts.flat()));

test("a trip that breaks off during an alert scores the same whether or not another follows it", async () => {
  const reportOn = async (log) => jsonLines(await succeed(["report", log, "--json", "--top-speed", "120"]));
  const [[alone], [first, second]] = [await reportOn(logOf(SPEEDING)), await reportOn(logOf(SPEEDING, LATER))];
  expect(alone.scores.safety).toBeLessThan(30);
  expect(first.scores).toEqual(alone.scores);
  expect(second.alerts).toEqual({ unsafe: 0, caution: 0 });
});

test("the logbook ends that alert where the readings do", async () => {
  const user = newUser();
  await user.succeed("logbook", "add", logOf(SPEEDING, LATER), "--top-speed", "120");
  const { id } = (await user.json("logbook", "list")).find(({ alerts }) => alerts.unsafe > 0);
  expect((await user.json("logbook", "alerts", id)).at(-1).clearedAt).toBe(SPEEDING.at(-1).time);
});

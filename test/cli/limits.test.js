import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { COMMAND, runNode, scratch, succeed } from "../support/command.js";
import { formatTable, parseTable } from "../support/faults.js";

const HEADER = "time_s,speed_kmh,note\n0,50,a\n";
// Beside a large young generation, so small an old one would be collected without pause.
const inSmallHeap = (megabytes, args, input) =>
  runNode([`--max-old-space-size=${megabytes}`, "--max-semi-space-size=4", COMMAND, ...args], input);
const endless = (text) => Buffer.concat([Buffer.from(text), Buffer.alloc(200e6, "7")]);

describe.each([
  ["alerts", "-"],
  ["cluster", "-", "-k", "1"],
])("%s refuses, under a 256 MB heap,", (...args) => {
  test.each([
    ["a line of 200 MB", () => endless(HEADER), "longer than 1 MB"],
    ["a quote that never closes", () => `${HEADER}1,50,"${"words\n".repeat(5e6)}`, "quote is never closed"],
    ["a gzip bomb", () => gzipSync(HEADER + `#${" ".repeat(999)}\n`.repeat(1e5)), "times its size"],
    ["100,000 columns", () => `${"a,".repeat(1e5)}\n${"1,".repeat(1e5)}\n`, "5000 columns"],
  ])("%s", async (_, input, words) => {
    const { status, stderr } = await inSmallHeap(256, args, input());
    expect([status, stderr.trim().split("\n")]).toEqual([2, [expect.stringContaining(words)]]);
  });
});

test("nesting, however deep, costs a JSON log one row", async () => {
  const rows = ["[".repeat(4e5) + "]".repeat(4e5), '{"toString":1}', 1, 2].map(
    (time) => `{"time_s":${time},"speed_kmh":5}\n`,
  );
  const { status, stderr } = await inSmallHeap(256, ["alerts", "-"], rows.join(""));
  expect([status, stderr]).toEqual([0, expect.stringContaining("skipped 2 bad rows")]);
});

test.each([
  ["larger than 2 MB", "/dev/zero"],
  ["not a modewatch model", scratch("deep.json", "[".repeat(9e5) + "]".repeat(9e5))],
])("a model is refused as %s", async (words, path) => {
  const { status, stderr } = await inSmallHeap(256, ["alerts", "-", "--model", path], HEADER);
  expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
});

/** One day's driving seven times over, as simulating costs more than monitoring. Each day goes on to new roads. */
async function weekOfDriving() {
  const { header, rows } = parseTable(await succeed(["simulate", "--seconds", "86400", "--rate", "1"]));
  const gainInADay = header.map((name, column) =>
    /^(time|latitude|longitude)/.test(name) ? rows.at(-1)[column] - rows[0][column] : 0,
  );
  const onDay = (day) => (cell, column) =>
    gainInADay[column] && cell ? (Number(cell) + day * gainInADay[column]).toFixed(6) : cell;
  const days = Array.from({ length: 7 }, (_, day) => rows.slice(1).map((row) => row.map(onDay(day))));
  return formatTable({ header, rows: [rows[0], ...days.flat()] });
}

test("a week of monitoring and adapting fits a 48 MB heap", async () => {
  const [week, model] = [await weekOfDriving(), scratch("model.json")];
  await succeed(["learn", "recordings/demo.csv", "-o", model]);
  const monitor = ["monitor", "-", "--port", "0", "--no-open", "--adapt", "--model", model];
  const { status, stderr } = await inSmallHeap(48, monitor, week);
  expect([status, stderr]).toEqual([0, expect.stringContaining("Updated")]);
});

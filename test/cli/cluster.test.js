import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ALGORITHMS } from "../../src/cluster/index.js";
import { jsonLines, modewatch, scratch, succeed } from "../support/command.js";

const FORGY = "x,y\n4,4\n8,4\n15,8\n24,4\n24,12\n";
const STARTS = scratch("centres.csv", "x,y\n4,4\n8,4\n");
const clustered = async (text, ...flags) => JSON.parse(await succeed(["cluster", "-", "--json", ...flags], text));

describe("cluster", () => {
  test.each([
    ["a clean table", FORGY],
    ["a title, semicolons and decimal commas", "Points\n\nx;y\n4,0;4\n8;4,0\n\n15;8\n24;4\n24;12"],
    ["row numbers and a text column", ",name,x,y\n0,a,4,4\n1,b,8,4\n2,c,15,8\n3,d,24,4\n4,e,24,12\n"],
    ["numbered columns", FORGY.replace("x,y", "0,1")],
  ])("solves Forgy's example from %s", async (_, text) => {
    expect(await clustered(text, "--algorithm", "kmeans", "--init", STARTS)).toEqual({
      labels: [0, 0, 1, 1, 1],
      centres: [
        [6, 4],
        [21, 8],
      ],
      sse: 94,
      seconds: expect.any(Number),
    });
  });

  test("gives a hierarchy's heights, and labels noise -1", async () => {
    expect(
      (await clustered(FORGY, "--algorithm", "agglomerative", "--linkage", "single", "-k", "2")).heights.slice(0, 2),
    ).toEqual([4, 8]);
    expect((await clustered(FORGY, "--algorithm", "dbscan", "--eps", "4", "--min-points", "2")).labels).toEqual([
      0, 0, -1, -1, -1,
    ]);
  });

  test("scales columns only when asked", async () => {
    const table = "a,b\n0,0\n0,100\n0,210\n0,300\n1,0\n1,100\n1,210\n1,300\n";
    const groups = async (...flags) =>
      (await clustered(table, "-k", "2", ...flags)).labels.map((label, _, [first]) => Number(label !== first));
    expect(await groups()).toEqual([0, 0, 1, 1, 0, 0, 1, 1]);
    expect(await groups("--scale", "range")).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
  });

  test.each([
    [':3: "y" is "NaN", not a number', "x,y\n1,2\n3,NaN\n", []],
    ["no rows of numbers", "x,y\n", []],
    ["distinct points is only 5", FORGY, ["-k", "6"]],
    ["different decimal marks", 'x,y\n"1,234",2.5\n', []],
  ])("refuses bad input: %s", async (words, text, flags) => {
    const { status, stderr } = await modewatch(["cluster", "-", ...flags], text);
    expect([status, ...stderr.trim().split("\n")]).toEqual([2, expect.stringContaining(words)]);
  });
});

test.each(ALGORITHMS)("learn --algorithm %s tells town from motorway, and warns", async (algorithm) => {
  const model = scratch("model.json");
  expect(await succeed(["learn", "recordings", "--algorithm", algorithm, "-o", model])).toMatch(
    /Town.*Motorway.*Fast bend/s,
  );
  expect(await succeed(["alerts", "recordings/demo.csv", "--model", model, "--modes-only"])).toContain("Hard braking");
});

test("learn says when it pre-clusters", async () => {
  const log = await succeed(["simulate", "--style", "aggressive", "--seconds", "12000", "--rate", "2"]);
  const { stdout, stderr } = await modewatch(
    [
      "learn",
      "-",
      "--algorithm",
      "agglomerative",
      "--linkage",
      "average",
      "--metric",
      "manhattan",
      "-o",
      scratch("m.json"),
    ],
    log,
  );
  expect(stderr).toContain("pre-clusters");
  expect(stdout).toMatch(/Town.*Motorway/s);
});

test("compare tries every method, recommends one, and draws a page", async () => {
  const page = scratch("methods.html");
  const trials = jsonLines(
    await succeed(["compare", "recordings/commute-calm.csv", "-k", "5", "--units", "mph", "--json", "-o", page]),
  );
  expect(trials[0]).toMatchObject({ name: "kmeans", modes: 5 });
  expect(trials).toHaveLength(ALGORITHMS.length + 4);
  expect(trials.filter(({ recommended }) => recommended)).toHaveLength(1);
  const html = readFileSync(page, "utf8");
  expect(html.match(/<svg/g)).toHaveLength(trials.length + 5);
  expect(html).toContain("speed, mph");
  expect(html).not.toMatch(/NaN|Infinity|undefined/);
});

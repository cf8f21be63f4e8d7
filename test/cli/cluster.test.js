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
    ["numbered rows and columns", ",0,1\n0,4,4\n1,8,4\n2,15,8\n3,24,4\n4,24,12\n"],
    ["columns named by years", "town,2019,2020\na,4,4\nb,8,4\nc,15,8\nd,24,4\ne,24,12\n"],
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

  test.each(["zscore", "range", "mahalanobis"])("gives centres in the table's units after --scale %s", async (how) => {
    const table = "a,b,same\n0,100,7\n2,300,7\n1,200,7\n50,500,7\n52,700,7\n51,600,7\n";
    const starts = scratch("starts.csv", "a,b,same\n1,200,7\n51,600,7\n");
    const { centres } = await clustered(table, "--init", starts, "--scale", how);
    expect(centres.flat()).toEqual([1, 200, 7, 51, 600, 7].map((value) => expect.closeTo(value, 6)));
    expect(await succeed(["cluster", "-", "--init", starts, "--scale", how], table)).toMatch(/51 +600 +7\n.*scaled/);
  });

  test.each([
    ["an empty cell", "x,y\n4,4\n8,4\n9,\n15,8\n24,4\n24,12\n", 2],
    ["placeholders in the first row", FORGY.replace("\n", "\nNA,NaN\n"), 0],
    ["only a name in the first row", "name,x,y\nz,,\na,4,4\nb,8,4\nc,15,8\nd,24,4\ne,24,12\n", 0],
    ["only separators", FORGY.replace("8,4\n", "8,4\n\n,\n"), 2],
    ["a last row that is cut short", `${FORGY}7`, 5],
  ])("leaves out a row with %s, and keeps the labels in line", async (_, text, row) => {
    const output = scratch("labels.csv");
    const { stdout, stderr } = await modewatch(["cluster", "-", "--json", "--init", STARTS, "-o", output], text);
    const labels = [0, 0, 1, 1, 1].toSpliced(row, 0, -1);
    expect(JSON.parse(stdout)).toMatchObject({ labels, sse: 94, incomplete: [row] });
    expect(readFileSync(output, "utf8")).toBe(`label\n${labels.join("\n")}\n`);
    expect(stderr).toMatch(/1 of 6 rows lacks a number in .*"y"/);
  });

  test("keeps a column whose numbers start late, but not one of late notes", async () => {
    const table = `x,late,note,none\n${"1,,,\n".repeat(300)}2,10,,\n4,20,checked,\n`;
    const { labels, centres } = await clustered(table, "-k", "1");
    expect(centres).toEqual([[3, 15]]);
    expect(labels).toEqual([...Array(300).fill(-1), 0, 0]);
  });

  test.each([
    [':3: "y" is "many", not a number', "x,y\n1,2\n3,many\n", []],
    ["Choose other columns", "x,y\n1,\n,2\n", []],
    ["a starting centre needs them all", FORGY, ["--init", scratch("gap.csv", "x,y\n4,4\n8,\n")]],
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

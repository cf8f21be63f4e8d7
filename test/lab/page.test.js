import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALGORITHMS, adjustedRandIndex } from "../../src/cluster/index.js";
import { describeInBrowser, expectAccessible } from "../support/browser.js";
import { field, fileOf, openLab, press } from "./lab-page.js";

const statusIn = (page) => expect.poll(() => page.locator(".panel [role=status]").textContent());
const columnsIn = (page) => field(page, "Across").locator("option").allTextContents();
const clustersIn = (panel) => expect.poll(() => panel.locator("dd").first().textContent());

async function run(panel, method, parameters = {}) {
  await field(panel, "Method").selectOption(method);
  for (const [name, value] of Object.entries(parameters)) await field(panel, name).fill(value);
  await press(panel, "Run");
  await panel.getByText("Finished").waitFor();
}

async function load(page, name, text) {
  await page.getByLabel("Load a drive or CSV").setInputFiles(fileOf(name, text));
  await page.getByText(`from ${name}`).waitFor();
}

/** Leaves a first result on the plot, and a run under way that takes many seconds. */
async function startLongRun(page) {
  await field(page, "Points").fill("140000");
  await press(page, "Blobs");
  await page.getByText("140,000 points").waitFor();
  await run(page, "kmeans", { k: "2" });
  await field(page, "Method").selectOption("fuzzy");
  await field(page, "k").fill("150");
  await press(page, "Run");
  await page.getByText("Working…").waitFor();
}

async function exported(page, panel) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(panel, "Export labels")]);
  return readFileSync(await download.path(), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").map(Number));
}

describeInBrowser("the lab's points", () => {
  test("the Forgy example is stepped to its known end", async () => {
    const page = await openLab();
    await page
      .getByLabel("Load a drive or CSV")
      .setInputFiles(fileOf("forgy.csv", "x,y\n4,4\n8,4\n15,8\n24,4\n24,12\n"));
    await page.getByText("5 points").waitFor();
    await field(page, "k").fill("2");
    await field(page, "init").selectOption("first points");
    for (const centres of ["(4, 4) (8, 4)", "(4, 4) (17.75, 7)", "(6, 4) (21, 8)"]) {
      await press(page, "Step");
      await page.getByText(centres).waitFor();
    }
    await press(page, "Run");
    await page.getByText("Finished").waitFor();
    expect((await exported(page, page)).map(([, , label]) => label)).toEqual([0, 0, 1, 1, 1]);
  });

  test("DBSCAN separates two rings where k-means cannot", async () => {
    const page = await openLab();
    await field(page, "Points").fill("1200");
    await press(page, "Rings");
    await page.getByText("1,200 points").waitFor();
    await page.getByLabel("Compare two").check();
    const [first, second] = [field(page, "First method"), field(page, "Second method")];
    await run(first, "kmeans", { k: "2" });
    await run(second, "dbscan");
    const agreementOf = (rows) =>
      adjustedRandIndex(
        rows.map(([, , label]) => label),
        rows.map(([x, y]) => Number(Math.hypot(x - 50, y - 50) > 30)),
      );
    expect(agreementOf(await exported(page, first))).toBeLessThan(0.1);
    expect(agreementOf(await exported(page, second))).toBeGreaterThan(0.95);
    await expectAccessible(page);
  });

  test("every method finds the blobs", async () => {
    const page = await openLab();
    for (const method of ALGORITHMS) {
      await page.reload();
      await run(page, method);
      await clustersIn(page).toBe("4");
    }
  });

  test("a dendrogram's cut is dragged, and OPTICS's eps slides", async () => {
    const page = await openLab();
    await run(page, "agglomerative");
    const { x, y, width, height } = await page.locator(".cuttable").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 2, { steps: 5 });
    await page.mouse.up();
    await clustersIn(page).toBe("1");

    await run(page, "optics");
    await clustersIn(page).toBe("4");
    await page.getByLabel("Level of eps").press("End");
    await clustersIn(page).toBe("1");
    await page.getByLabel("Level of eps").press("Home");
    await clustersIn(page).toBe("0");
  });

  test("points are placed by a click, and a wrong parameter or file loses nothing", async () => {
    const page = await openLab();
    await press(page, "Clear");
    for (const x of [100, 110, 400]) await page.locator(".scatter").click({ position: { x, y: 100 } });
    await run(page, "kmeans", { k: "2" });
    await field(page, "k").fill("9");
    await press(page, "Run");
    await expect.poll(() => page.locator(".panel [role=alert]").textContent()).toMatch(/\b3\b/);
    await statusIn(page).toBe("Showing the earlier run of k-means");
    await page.getByLabel("Load a drive or CSV").setInputFiles(fileOf("notes.txt", "no numbers here"));
    await page.getByText(/notes\.txt: there are no rows of numbers/).waitFor();
    await page.getByLabel("Load a drive or CSV").setInputFiles(fileOf("huge.csv", "a,b\n1e200,1\n2,2\n"));
    await page.getByText("huge.csv: it has a number beyond").waitFor();
    const [first, second, third] = (await exported(page, page)).map(([, , label]) => label);
    expect([first === second, first === third]).toEqual([true, false]);
  });

  test("a drive is loaded on two of its axes", async () => {
    const page = await openLab();
    await page.getByLabel("Load a drive or CSV").setInputFiles("recordings/demo.csv");
    await page.getByText("in standard deviations").waitFor();
    await field(page, "Up").selectOption({ label: "steering_deg" });
    await run(page, "kmeans", { k: "3" });
    const rows = await exported(page, page);
    expect(Math.max(...rows.map(([speed]) => speed))).toBeGreaterThan(50);
    expect(Math.min(...rows.map(([, steering]) => steering))).toBeLessThan(-20);
  });

  test("a cancelled run leaves no result to export, and the next one works", async () => {
    const page = await openLab();
    await startLongRun(page);
    const exporting = page.getByRole("button", { name: "Export labels" });
    expect(await exporting.isDisabled()).toBe(true);
    await press(field(page, "First method"), "Cancel");
    await statusIn(page).toBe("Cancelled");
    expect([await exporting.isDisabled(), await field(page, "Legend").count()]).toEqual([true, 0]);
    await run(page, "kmeans", { k: "3" });
    await clustersIn(page).toBe("3");
  });

  test.each(["points", "settings"])("Run works on new %s that come during a run", async (change) => {
    const page = await openLab();
    await startLongRun(page);
    if (change === "points") {
      await field(page, "Points").fill("300");
      await press(page, "Rings");
      await statusIn(page).toBe("");
    }
    await run(page, "kmeans", { k: "3" });
    await clustersIn(page).toBe("3");
  });

  test("a row is left out only while an axis lacks its number, and the legend counts the rest", async () => {
    const page = await openLab();
    await load(page, "gaps.csv", "a,b,c\n0,0,\n1,,5\n0,1,5\n9,9,5\n1,1,\n");
    await page.getByText("1 row lacks").waitFor();
    await run(page, "dbscan", { eps: "2", minPoints: "2" });
    expect((await exported(page, page)).join(" ")).toBe("0,0,0 0,1,0 9,9,-1 1,1,0");
    expect(await field(page, "Legend").locator("li").allTextContents()).toEqual(["Cluster 0 (3)", "Noise (1)"]);
    await field(page, "Up").selectOption({ label: "c" });
    await page.getByText("2 rows lack").waitFor();
  });

  test("a table that looks like a drive keeps its columns and its units", async () => {
    const page = await openLab();
    await load(page, "cars.csv", "time,speed (mph),power,weight\n0,30,90,1200\n1,31,95,1300\n2,33,200,1800\n");
    expect(await columnsIn(page)).toEqual(["time", "speed (mph)", "power", "weight"]);
    await run(page, "kmeans", { k: "1" });
    expect((await exported(page, page)).join(" ")).toBe("30,90,0 31,95,0 33,200,0");
    await page.getByText("they are at (31.33, 128.3)").waitFor();
    await field(page, "Read as").selectOption("drive");
    await page.getByText(/Left out.*"weight"/).waitFor();
    expect(await columnsIn(page)).toContain("speed_kmh");
  });

  test("columns of unlike sizes bring the advice to standardise", async () => {
    const page = await openLab();
    await load(page, "pay.csv", "age,income\n20,20000\n60,90000\n");
    await page.getByText("Tick Standardise").waitFor();
    await page.getByLabel("Standardise").check();
    await page.getByText("Tick Standardise").waitFor({ state: "detached" });
  });

  test("a log with a row for each reading is read as a drive", async () => {
    const page = await openLab();
    const rows = [0, 1, 2].map((time) => `${time};Vehicle speed;5${time};km/h\n${time}.5;Engine RPM;200${time};rpm\n`);
    await load(page, "scanner.csv", `SECONDS;PID;VALUE;UNITS\n${rows.join("")}`);
    expect(await columnsIn(page)).toEqual(["speed_kmh", "engine_rpm", "time_s"]);
  });

  test("nothing is added to a file, and what is added to drawn points can be undone", async () => {
    const page = await openLab();
    const click = () => page.locator(".scatter").click({ position: { x: 100, y: 100 } });
    await click();
    await press(page, "Add noise");
    for (const count of ["1,101", "1,001"]) {
      await page.getByText(`${count} points`).waitFor();
      await press(page, "Undo");
    }
    await page.getByText("1,000 points").waitFor();
    await load(page, "two.csv", "x,y\n1,2\n3,4\n");
    await click();
    await page.locator(".scatter").press("Enter");
    expect(await page.getByRole("button", { name: "Add noise" }).isDisabled()).toBe(true);
    await run(page, "kmeans", { k: "1" });
    expect((await exported(page, page)).join(" ")).toBe("1,2,0 3,4,0");
  });

  test("the start `first points` chooses k when it is empty, and passes over a repeated point", async () => {
    const page = await openLab();
    await field(page, "init").selectOption("first points");
    for (const method of ["kmeans", "incremental", "gmm", "recursive"]) {
      await run(page, method);
      await clustersIn(page).toBe("4");
    }
    await load(page, "repeat.csv", "x,y\n1,1\n1,1\n5,5\n6,6\n");
    await field(page, "Method").selectOption("kmeans");
    await field(page, "k").fill("2");
    await press(page, "Step");
    await page.getByText("(1, 1) (5, 5)").waitFor();
  });
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALGORITHMS, adjustedRandIndex } from "../../src/cluster/index.js";
import { describeInBrowser, expectAccessible, openPage } from "../support/browser.js";
import { serve } from "../support/command.js";

const openLab = async (view = "") => openPage((await serve(["lab"])).url + view);
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
const field = (scope, name) => scope.getByLabel(name, { exact: true });
const fileOf = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
const clustersIn = (panel) => expect.poll(() => panel.locator("dd").first().textContent());

async function run(panel, method, parameters = {}) {
  await field(panel, "Method").selectOption(method);
  for (const [name, value] of Object.entries(parameters)) await field(panel, name).fill(value);
  await press(panel, "Run");
  await panel.getByText("Finished").waitFor();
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
    await page.getByLabel("Load a drive or CSV").setInputFiles(fileOf("notes.txt", "no numbers here"));
    await page.getByText(/notes\.txt: there are no rows of numbers/).waitFor();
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

  test("a long run is cancelled, and the next one works", async () => {
    const page = await openLab();
    await field(page, "Points").fill("140000");
    await press(page, "Blobs");
    await page.getByText("140,000 points").waitFor();
    await field(page, "Method").selectOption("agglomerative");
    await field(page, "linkage").selectOption("average");
    await press(page, "Run");
    await press(field(page, "First method"), "Cancel");
    await run(page, "kmeans", { k: "3" });
    await clustersIn(page).toBe("3");
  });
});

describeInBrowser("the lab's pictures", () => {
  test("the regions of a noisy picture are recovered, and an unreadable file is named", async () => {
    const page = await openLab("#images");
    const bytes = await page.evaluate(async () => {
      const canvas = new OffscreenCanvas(100, 60);
      const image = new ImageData(100, 60);
      for (let pixel = 0; pixel < 6000; pixel++) {
        const colour = pixel % 100 < 50 ? [200, 40, 40] : pixel % 100 < 80 ? [40, 160, 60] : [30, 60, 210];
        image.data.set([...colour.map((level, at) => level + 25 * Math.sin(pixel * (at + 1.7))), 255], 4 * pixel);
      }
      canvas.getContext("2d").putImageData(image, 0, 0);
      return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
    });
    await page
      .getByLabel("Add pictures")
      .setInputFiles([fileOf("bands.png", bytes), fileOf("<b>.png", "not a picture")]);
    await page.getByText("<b>.png: this browser cannot read it").waitFor();
    await field(page, "Regions").fill("3");
    await press(page, "Segment");
    const pixels = await page
      .getByLabel("Its regions")
      .evaluate((canvas) => [...new Uint32Array(canvas.getContext("2d").getImageData(0, 0, 100, 60).data.buffer)]);
    const bands = pixels.map((_, pixel) => Number(pixel % 100 >= 50) + Number(pixel % 100 >= 80));
    const colours = [...new Set(pixels)];
    expect(pixels.map((pixel) => colours.indexOf(pixel))).toEqual(bands);
  });

  test("a picture's own family comes first, and families are grouped, directly or through a map", async () => {
    const page = await openLab("#images");
    await press(page, "Add sample scenes");
    const familiesIn = async (shelf) =>
      (await field(page, shelf).locator(".thumb").allTextContents()).map((name) => name.split("-")[0]);
    await press(page, "dusk-2.png");
    await press(page, "Find like the chosen one");
    await expect.poll(async () => (await familiesIn("Most alike first")).slice(0, 3)).toEqual(["dusk", "dusk", "dusk"]);

    await field(page, "Groups").fill("4");
    for (const way of ["kmeans", "som"]) {
      await press(page, "Sort by colour");
      await field(page, "Colour 1").waitFor();
      await field(page, "Grouped by").selectOption(way);
      await press(page, "Group");
      await field(page, "Group 4").waitFor();
      for (const group of [1, 2, 3, 4]) expect(new Set(await familiesIn(`Group ${group}`)).size).toBe(1);
    }
    await expectAccessible(page);
  });
});

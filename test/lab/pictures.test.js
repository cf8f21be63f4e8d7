import { expect, test } from "vitest";
import { describeInBrowser, expectAccessible } from "../support/browser.js";
import { field, fileOf, openLab, press } from "./lab-page.js";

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

  test("a grey picture is shelved under grey", async () => {
    const page = await openLab("#images");
    const bytes = await page.screenshot({
      mask: [page.locator("body")],
      maskColor: "#808080",
      clip: { x: 0, y: 0, width: 20, height: 20 },
    });
    await page.getByLabel("Add pictures").setInputFiles(fileOf("wall.png", bytes));
    await press(page, "Sort by colour");
    await expect.poll(() => page.locator(".shelves h3").allTextContents()).toEqual(["Grey"]);
  });

  test("a picture's own family comes first, and families are grouped, directly or through a map", async () => {
    const page = await openLab("#images");
    await press(page, "Add sample scenes");
    const familiesIn = async (shelf) =>
      (await field(page, shelf).locator(".thumb").allTextContents()).map((name) => name.split("-")[0]);
    await press(page, "dusk-2.png");
    await press(page, "Find like the chosen one");
    await expect
      .poll(async () => (await familiesIn("Most like dusk-2.png first")).slice(0, 3))
      .toEqual(["dusk", "dusk", "dusk"]);

    await field(page, "Groups").fill("4");
    for (const way of ["kmeans", "som"]) {
      await press(page, "Sort by colour");
      await field(page, "Black").waitFor();
      expect(await familiesIn("Black")).toContain("night");
      await field(page, "Grouped by").selectOption(way);
      await press(page, "Group");
      await field(page, "Group 4").waitFor();
      for (const group of [1, 2, 3, 4]) expect(new Set(await familiesIn(`Group ${group}`)).size).toBe(1);
    }
    await expectAccessible(page);
  });
});

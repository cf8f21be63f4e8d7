// How the desk shows a replayed log, and how reports print.
import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { driveFrom } from "../logbook/scenarios.js";
import { describeInBrowser, openPage, show } from "../support/browser.js";
import { scratch, serve, succeed } from "../support/command.js";
import { csvOf, ramp, sampled, simulated } from "../support/drives.js";

const DEMO = "recordings/demo.csv";
const positionOn = async (page) => Number(await page.getByLabel("Moment").inputValue());
const openReport = (path, options) => openPage(`file://${path}`, options);

describeInBrowser("a replayed log", () => {
  test("of two trips shows each with its own alerts and summary, and without the gap", async () => {
    const calm = simulated({ route: "country", seconds: 150 }).map((sample) => ({
      ...sample,
      time: sample.time + 72_000,
    }));
    const page = await openPage(
      `${(await serve(["replay", scratch("two.csv", csvOf([...driveFrom(47, 1), ...calm])), "--speed", "200"])).url}#trip`,
    );
    await page.locator(".summary", { hasText: /How trip 2 of 2 went.*0 unsafe/s }).waitFor();
    expect(await page.locator(".alerts li").count()).toBe(0);
    await show(page, "Drive");
    await page.locator(".summary", { hasText: /How trip 1 of 2 went.*4 unsafe/s }).waitFor();
    await show(page, "Trip");
    await page.getByLabel("Trip", { exact: true }).selectOption("0");
    await expect.poll(() => page.locator(".alerts .level-unsafe").count()).toBe(4);
    const strips = await page.locator(".overlay").boundingBox();
    await page.mouse.click(strips.x + strips.width / 2, strips.y + 50);
    await expect.poll(() => positionOn(page)).toBeCloseTo(75, -1);
  });

  test("has links that name the trip and mark the alert, and move nobody's replay", async () => {
    const { url } = await serve(["replay", DEMO]);
    const sender = await openPage(`${url}#trip`);
    await sender.locator(".alerts button", { hasText: "Swerving" }).click();
    await sender.waitForURL(/alert=swerving/);
    const link = sender.url();
    await sender.getByLabel("Moment").fill("10");
    const reader = await openPage(link);
    await reader.locator(".why", { hasText: "side to side" }).waitFor();
    expect([await positionOn(reader), await positionOn(sender)]).toEqual([68, 10]);

    const stranger = await openPage(link.replace(url, (await serve(["replay", "recordings/parking.csv"])).url));
    await stranger.getByText(/the logbook has no trip/).waitFor();
  });

  test("gives its alerts room on a laptop, shows no empty plot, and says what passed the limit", async () => {
    const [speed, lateral] = [ramp([5, 100], [8, 60]), ramp([2, 0], [4.5, 3])];
    const samples = sampled(10, 20, (time) => ({ speed: speed(time), yaw: (206.3 * lateral(time)) / speed(time) }));
    const { url } = await serve(["replay", scratch("both.csv", csvOf(samples))]);
    const page = await openPage(`${url}#trip`, { viewport: { width: 1280, height: 800 } });
    await page.locator(".alerts button", { hasText: /Unsafe\s*Braking/ }).click();
    expect(await page.locator(".why").innerText()).toMatch(
      /at 3\.\d m\/s²\. With the bend, that came to 4\.[6-9]\. The limit is 4\.6/,
    );
    expect((await page.locator(".alerts").boundingBox()).height).toBeGreaterThan(500);
    expect([await page.locator(".plot:visible").count(), await page.locator(".strip").count()]).toEqual([0, 2]);
  });

  test("is redrawn in the dark, is not rewound by Back, and keeps its summary through a reload", async () => {
    const page = await openPage(`${(await serve(["replay", DEMO, "--speed", "16"])).url}#trip`, {
      colorScheme: "light",
    });
    await expect.poll(() => positionOn(page)).toBeGreaterThan(10);
    await show(page, "Modes");
    await page.waitForTimeout(2000);
    await page.goBack();
    expect(await positionOn(page)).toBeGreaterThan(40);
    await page.getByText("How this drive went").waitFor();
    await page.waitForURL(/t=150/);
    await page.reload();
    await page.getByText("How this drive went").waitFor();

    const picture = () =>
      page
        .locator(".uplot canvas")
        .first()
        .evaluate((canvas) => canvas.toDataURL());
    await page
      .getByText(/^\d+ km\/h$/)
      .first()
      .waitFor();
    await page.waitForTimeout(300);
    const light = await picture();
    await page.emulateMedia({ colorScheme: "dark" });
    await expect.poll(picture).not.toBe(light);
  });
});

describeInBrowser("a report's page", () => {
  test("prints whole and light on A4, names its model and reference, and takes a subfolder for its pupil's", async () => {
    const [pupils, model, path] = [scratch("pupils"), scratch("instructor.json"), scratch("report.html")];
    for (const [folder, name] of [
      ["Ana", "town-calm"],
      ["Ana/april", "demo"],
      ["Bo", "town-aggressive"],
    ]) {
      mkdirSync(join(pupils, folder), { recursive: true });
      cpSync(`recordings/${name}.csv`, join(pupils, folder, "CSVLog_20230411_081500.csv"));
    }
    await succeed(["learn", "recordings/town-calm.csv", "-o", model]);
    await succeed(["report", pupils, "--against", model, "-o", path]);
    const page = await openReport(path, { colorScheme: "dark", viewport: { width: 700, height: 1000 } });
    await page.emulateMedia({ media: "print" });
    expect((await page.locator("table").first().locator("td:first-child").allInnerTexts()).sort()).toEqual([
      "Ana",
      "Bo",
    ]);
    await page.getByText(/Model: built-in\. Reference: \d+-instructor\.json/).waitFor();
    const ends = await page
      .locator("td")
      .evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().right));
    expect(Math.max(...ends)).toBeLessThanOrEqual(700);
    expect(await page.evaluate("getComputedStyle(document.querySelector('.card')).backgroundColor")).toBe(
      "rgb(255, 255, 255)",
    );
  });

  test("in miles has no kilometres, and tells fuel by the US or the UK gallon", async () => {
    const textOf = async (...flags) => {
      const path = scratch("report.html");
      await succeed(["report", DEMO, "recordings/parking.csv", "--units", "mph", "-o", path, ...flags]);
      return (await openReport(path)).locator("body").innerText();
    };
    const [us, uk] = [await textOf(), await textOf("--fuel-unit", "uk-mpg")];
    expect(us).not.toMatch(/\bkm\b/);
    expect(/([\d.]+) UK mpg/.exec(uk)[1] / /([\d.]+) US mpg/.exec(us)[1]).toBeCloseTo(1.2, 1);
  });
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, describeInBrowser, downloadBy, drop, expectAccessible, openPage, show } from "../support/browser.js";
import { scratch } from "../support/command.js";
import { csvOf } from "../support/drives.js";
import { newUser } from "../support/user.js";
import { driveFrom } from "./scenarios.js";

const NAME = "<img src=x> Maximiliane Wolfeschlegelsteinhausen";
const commute = (day) =>
  csvOf(driveFrom(47.1, 1).map((sample) => ({ ...sample, speed: sample.speed * (1 + day / 500) })));

async function userWithTrips(count) {
  const user = newUser();
  await user.succeed(
    "logbook",
    "add",
    ...Array.from({ length: count }, (_, day) => scratch("day.csv", commute(day))),
    "--driver",
    NAME,
  );
  return { user, url: `${(await user.serve(["logbook"])).url}#logbook` };
}

describeInBrowser("the logbook's pages", () => {
  test("a dropped drive is listed once, and can be excused, given away, exported, made private and deleted", async () => {
    const user = newUser();
    const page = await openPage(`${(await user.serve(["logbook"])).url}#logbook`);
    page.on("dialog", (dialog) => dialog.accept());
    await page.getByText("No trips yet").waitFor();
    await drop(page, { "monday.csv": commute(0), "copy.csv": commute(0) });
    await page.getByText("Added 1 trip; the logbook had 1 already").waitFor();
    await page.locator("td a").click();

    const safety = async () => Number(await page.locator(".score b").first().innerText());
    await page.locator("path.route.unsafe").waitFor({ state: "attached" });
    const before = await safety();
    await page.locator("path.spot.unsafe").last().click();
    await page.getByLabel("Note").fill("a <deer>");
    await button(page, "Excuse").click();
    await page.getByText("Excused: a <deer>").waitFor();
    expect(await safety()).toBeGreaterThan(before);
    await page.getByLabel("Driver").fill("Bo");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: /· Bo$/ }).waitFor();
    await page.reload();
    await page.getByText("Excused: a <deer>").waitFor();

    expect(readFileSync(await downloadBy(page, "Export GPX"), "utf8")).toContain('<trkpt lat="47.1');
    await button(page, "Make private").click();
    await page.locator(".map").waitFor({ state: "detached" });
    await button(page, "Delete").click();
    await page.getByText("No trips yet").waitFor();
  });

  test("the map and the traces share one moment, and tiles are fetched only once they are turned on", async () => {
    const { url } = await userWithTrips(1);
    const page = await openPage(url);
    const tiles = [];
    await page.route("**/tiles/**", (route) => route.fulfill({ body: `${tiles.push(route.request().url())}` }));
    await page.locator("td a").click();
    const heightOfCar = async () => (await page.locator("path.here").boundingBox()).y;
    const start = await heightOfCar();
    await page.locator(".strips").click({ position: { x: 900, y: 60 } });
    await expect.poll(heightOfCar).toBeLessThan(start - 100);
    const moment = () => page.locator(".timeline .source").innerText();
    const late = await moment();
    await page.locator(".map").click({ position: { x: 200, y: 280 } });
    await expect.poll(moment).not.toBe(late);
    expect(await page.locator(".leaflet-tile").count()).toBe(0);

    await show(page, "Settings");
    await page.getByLabel("Map tiles").fill(`${new URL(url).origin}/tiles/{z}/{x}/{y}.png`);
    await page.keyboard.press("Enter");
    await page.goBack();
    await expect.poll(() => tiles[0]).toMatch(/tiles\/\d+\/\d+\/\d+\.png$/);
  });

  test.each([
    ["light", 1280, 800],
    ["dark", 375, 667],
  ])(
    "show a trend and where alerts recur, are accessible, and fit: %s, %i by %i",
    async (colorScheme, width, height) => {
      const page = await openPage((await userWithTrips(6)).url, { colorScheme, viewport: { width, height } });
      const expectToFit = async () => {
        await expectAccessible(page);
        const widths = await page
          .locator("html, .wide")
          .evaluateAll((all) => all.map((own) => own.scrollWidth - own.clientWidth));
        expect(Math.max(...widths)).toBe(0);
      };
      await page.getByLabel("Driver").selectOption(NAME);
      await page.locator(".progress", { hasText: /No change beyond the usual scatter.*To practise/s }).waitFor();
      await page.locator(".place").first().waitFor();
      await expectToFit();
      await page
        .getByRole("link", { name: /on 6 trips/ })
        .first()
        .click();
      await page.locator(".why").waitFor();
      await page.locator("path.here").waitFor();
      await expectToFit();
    },
  );

  test("a driver's own page is short, names its model, and holds no position", async () => {
    const { user } = await userWithTrips(20);
    const path = scratch("driver.html");
    await user.succeed("logbook", "page", "--driver", NAME, "-o", path);
    const page = await openPage(`file://${path}`);
    await page.getByText(/20 trips.*Model: built-in/).waitFor();
    expect((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g).length).toBeLessThanOrEqual(
      2,
    );
    expect(readFileSync(path, "utf8")).not.toMatch(/<img|47\.1\d\d/);
  });
});

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeInBrowser, openScript } from "../support/browser.js";
import { jsonLines, succeed } from "../support/command.js";

const DEMO = "recordings/demo.csv";
const openWithNoServer = () => openScript("test/monitor/in-page.js", "#modes");

describeInBrowser("the monitor, bundled for a browser", () => {
  test("replays a log to the command's alerts, and judges it anew when a mode is edited", async () => {
    const expected = jsonLines(await succeed(["alerts", DEMO, "--json"]));
    const page = await openWithNoServer();
    await page.getByLabel("Choose logs").setInputFiles(DEMO);
    await page.getByRole("button", { name: "Replay" }).click();
    await page.getByRole("button", { name: "Pause" }).waitFor();
    await page.evaluate("play(200)");
    await page.getByText("How this drive went").waitFor();
    expect(await page.evaluate("heard")).toEqual(expected.toSorted((a, b) => a.raisedAt - b.raisedAt));
    expect(expected.length).toBeGreaterThan(4);

    await page.getByRole("link", { name: "Modes" }).click();
    await page.getByLabel("Verdict on Town, steady").selectOption("caution");
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Saved to this page").waitFor();
    await page.getByRole("link", { name: "Trip" }).click();
    await page.locator(".alerts button", { hasText: "Town, steady" }).first().waitFor();
  });

  test("watches live samples to the same alerts, and shows no data when they stop", async () => {
    const page = await openWithNoServer();
    await page.evaluate((text) => watchLive(text), readFileSync(DEMO, "utf8"));
    const finished = (await page.evaluate("heard")).filter(({ clearedAt }) => clearedAt !== null);
    expect(finished).toEqual(jsonLines(await succeed(["alerts", DEMO, "--json"])));
    await page.getByRole("link", { name: "Drive" }).click();
    await page.getByText("Waiting for the car").waitFor();
  });
});

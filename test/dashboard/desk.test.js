import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decimate } from "../../src/dashboard/pages/trip/decimate.js";
import { BUILT_IN_MODEL } from "../../src/index.js";
import { addMoment, startTimeline } from "../../src/trip/timeline.js";
import { button, describeInBrowser, drop, expectAccessible, openPage } from "../support/browser.js";
import { jsonLines, scratch, serve, succeed } from "../support/command.js";

const DEMO = "recordings/demo.csv";
const alertsOn = (page) => page.locator(".alerts li button").allInnerTexts();

describeInBrowser("the trip view", () => {
  test("by keyboard alone, a replay is paused, sought and sped up, and no alert changes", async () => {
    const page = await openPage(`${(await serve(["replay", DEMO])).url}#trip`);
    await button(page, "Pause").press("Enter");
    await button(page, "Play").waitFor();
    const before = await alertsOn(page);
    expect(before).toHaveLength(jsonLines(await succeed(["alerts", DEMO, "--json"])).length);
    expect(await page.locator(".uplot canvas").count()).toBe(4);

    await page.keyboard.press("Tab");
    await page.keyboard.press("End");
    await page.waitForURL(/#trip\?trip=\w+&t=150\.00$/);
    await page.keyboard.press("Home");
    await page.waitForURL(/t=0\.00$/);
    await page.getByLabel("Replay speed").press("End");
    await button(page, "Play").press("Space");
    await page.waitForURL(/t=15\d/);
    expect(await alertsOn(page)).toEqual(before);
  });

  test("an alert leads to its moment and says why, and the URL brings that moment back", async () => {
    const { url } = await serve(["replay", DEMO]);
    const page = await openPage(`${url}#trip`);
    await page
      .locator(".alerts button", { hasText: /Unsafe\s*Braking/ })
      .first()
      .click();
    expect(await page.locator(".why").innerText()).toMatch(/^At \d+ km\/h the car was braking at \d\.\d m\/s²/);
    await page.waitForURL(/t=36\.\d+$/);
    await page.waitForSelector('[data-level="unsafe"]');
    const bookmark = page.url();

    const strips = await page.locator(".overlay").boundingBox();
    await page.mouse.click(strips.x + 0.9 * strips.width, strips.y + 50);
    await page.waitForURL(/t=48\.\d+$/);
    await page.mouse.move(strips.x + 0.9 * strips.width, strips.y + 50);
    await page.mouse.down();
    await page.mouse.move(strips.x + 0.4 * strips.width, strips.y + 50, { steps: 4 });
    await page.mouse.up();
    await expect
      .poll(async () => ((await page.locator(".playhead").boundingBox()).x - strips.x) / strips.width)
      .toBeCloseTo(0.4, 1);

    const again = await openPage(bookmark);
    await again.getByText("0:36 / 2:30").waitFor();
    expect(await again.locator("circle.present").count()).toBe(2);
  });

  test("a page that is open before the first sample follows the trip", async () => {
    const monitor = await serve(["monitor", "-", "--no-record"]);
    const page = await openPage(`${monitor.url}#trip`);
    await page.getByText("no signal").first().waitFor();
    const [header, first, ...rest] = readFileSync(DEMO, "utf8")
      .replace(/^#.*\n/gm, "")
      .split("\n");
    monitor.child.stdin.write(`${header}\n${first}\n${rest[0].replace(/^[^,]*/, "0.01")}\n`);
    await page
      .getByText(/^\d+ km\/h$/)
      .first()
      .waitFor();
    monitor.child.stdin.write(`${rest.slice(0, 1000).join("\n")}\n`);
    await page.locator(".alerts button", { hasText: /Unsafe\s*Cornering/ }).waitFor();
  });

  test("a page that joins a live trip late gets its history", async () => {
    const monitor = await serve(["monitor", "-", "--no-record"]);
    monitor.child.stdin.write(`${readFileSync(DEMO, "utf8").split("\n").slice(0, 1000).join("\n")}\n`);
    await expect.poll(() => monitor.stdout).toContain("braking");
    const page = await openPage(`${monitor.url}#trip`);
    await page.locator(".alerts button", { hasText: /Unsafe\s*Cornering/ }).click();
    await page.getByText(/^6\d km\/h$/).waitFor();
  });
});

describeInBrowser("the modes view", () => {
  test("a mode is renamed <script> and given a verdict; both are saved, shown as text, and judged by", async () => {
    const name = "<script>document.title='x'</script>";
    const at = BUILT_IN_MODEL.modes.findIndex((mode) => mode.name === "Town, steady");
    const model = scratch("model.json", JSON.stringify(BUILT_IN_MODEL));
    const page = await openPage(`${(await serve(["replay", DEMO, "--model", model])).url}#modes`);
    await page.getByLabel("Name of Town, steady").fill("Crawling");
    await page.keyboard.press("Enter");
    await page.getByText("Two modes are called “Crawling”").waitFor();
    await page.getByLabel("Name of Town, steady").fill(name);
    await page.getByLabel("Verdict on Town, steady").selectOption("caution");
    await page.getByLabel("Advice in Town, steady").fill("Mind the <b>");
    await button(page, "Save").press("Enter");
    await page.getByText(`Saved to ${model}`).waitFor();

    expect(JSON.parse(readFileSync(model, "utf8")).modes[at]).toEqual({
      ...BUILT_IN_MODEL.modes[at],
      advice: "Mind the <b>",
      name,
      verdict: "caution",
    });
    expect(await page.locator(".successions").innerText()).toContain(name);
    await page.getByRole("link", { name: "Trip" }).press("Enter");
    await page.locator(".alerts button", { hasText: "Mind the <b>" }).first().click();
    expect(await page.locator(".why").innerText()).toContain(name);
    expect(await page.title()).toBe("modewatch");
  });

  test("the clusters are drawn on any two features", async () => {
    const page = await openPage(`${(await serve(["replay", DEMO])).url}#modes`);
    await page.getByLabel("Across").selectOption("lateral");
    await page.getByLabel(/^Up/).selectOption("rise");
    const plot = page.getByRole("img", { name: "rise of lateral, m/s³ by lateral, m/s²" });
    const colours = await plot.locator("circle").evaluateAll((dots) => dots.map((dot) => dot.getAttribute("fill")));
    expect(new Set(colours).size).toBe(BUILT_IN_MODEL.modes.length);
    expect(await plot.innerHTML()).not.toContain("NaN");
  });

  test("dropped logs are learned from and replayed, and a bad one is named", async () => {
    const page = await openPage(`${(await serve(["replay"])).url}#drive`);
    await page.getByText("No drive is open").waitFor();
    await drop(page, { "notes.csv": "a,b\n1,2\n" });
    await button(page, "Replay").click();
    await page.getByText(/notes.csv:1: no speed column/).waitFor();

    await drop(page, { "../../town.csv": readFileSync("recordings/town-calm.csv", "utf8") });
    await button(page, "Learn from them").click();
    const saved = (await page.getByText(/Learned \d+ modes/).innerText()).split(" to ")[1];
    const { modes } = JSON.parse(readFileSync(saved, "utf8"));
    expect(modes).not.toHaveLength(BUILT_IN_MODEL.modes.length);
    expect(await page.locator(".editor li").count()).toBe(modes.length);

    await page.getByLabel("Choose logs").setInputFiles(DEMO);
    await button(page, "Replay").click();
    await page.getByRole("heading", { name: "demo.csv" }).waitFor();
    await button(page, "Pause").waitFor();
  });
});

describeInBrowser("the desk's views", () => {
  test.each([
    ["light", 1440, 900],
    ["dark", 390, 844],
  ])("are accessible, and no wider than the screen: %s, %i by %i", async (colorScheme, width, height) => {
    const page = await openPage(`${(await serve(["replay", DEMO])).url}#trip?t=7`, {
      colorScheme,
      viewport: { width, height },
    });
    for (const view of ["Trip", "Modes"]) {
      await page.getByRole("link", { name: view }).click();
      await page.locator(`main.${view.toLowerCase()}`).waitFor();
      await expectAccessible(page);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    }
  });
});

test("a thinned trace keeps every peak and every gap", () => {
  const timeline = startTimeline();
  for (let row = 0; row < 100_000; row++)
    addMoment(timeline, {
      time: row + (row > 60_000 ? 5000 : 0),
      speed: row === 60_000 ? undefined : row === 777 ? 99 : 50,
    });
  const [times, values] = decimate(timeline, timeline.column("speed"), [0, timeline.end], 100, 1);
  expect(times.length).toBeLessThan(310);
  expect([Math.max(...values), times[values.indexOf(null)]]).toEqual([99, 60_000]);
});

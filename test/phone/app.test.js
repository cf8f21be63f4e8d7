import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { button, describeInBrowser, downloadBy, expectAccessible, level, openPage, show } from "../support/browser.js";
import { jsonLines, modewatch, scratch, serve, succeed } from "../support/command.js";
import { ramp } from "../support/drives.js";
import { Emulator } from "../support/elm327.js";
import { parseTable } from "../support/faults.js";
import { near } from "../support/hazards.js";
import { emulatePhone, play, sensed } from "../support/phone.js";
import { emulateBluetooth, hostApp, IPHONE } from "./rig.js";

const SCREEN = { viewport: { width: 390, height: 844 }, hasTouch: true };
/** An ordinary left bend, a fast one, and an emergency stop. */
const DRIVE = sensed(18, {
  speed: ramp([13, 80], [15, 25]),
  lateral: ramp([2, 0], [3, 2.5], [6, 2.5], [7, 0], [8, 0], [9, 6], [10, 6], [11, 0]),
  rate: 60,
});

function openApp(url, { isIphone = false, before } = {}) {
  const beforeLoad = async (page) => {
    await page.addInitScript(emulatePhone, isIphone);
    await before?.(page);
  };
  return openPage(url, { ...SCREEN, beforeLoad, userAgent: isIphone ? IPHONE : undefined });
}

const tripsOn = (page) => page.locator(".logbook td a");
async function exportLatest(page) {
  await show(page, "Logbook");
  await tripsOn(page).first().click();
  return downloadBy(page, "Export CSV");
}
function columnOf(path, name) {
  const { header, rows } = parseTable(readFileSync(path, "utf8"));
  return rows.flatMap((cells) => (cells[header.indexOf(name)] ? Number(cells[header.indexOf(name)]) : []));
}

describeInBrowser("the phone app", () => {
  test.each([
    ["Android", false],
    ["an iPhone", true],
  ])("on %s, offline, it warns aloud, and a killed tab's trip replays to the same alerts", async (_, isIphone) => {
    const host = await hostApp();
    const page = await openApp(host.url, { isIphone });
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const devTools = await page.context().newCDPSession(page);
    expect((await devTools.send("Page.getAppManifest")).errors).toEqual([]);
    host.close();
    await page.context().setOffline(true);
    await page.reload();
    await button(page, "Start").tap();
    await page.getByText("Waiting for GPS").waitFor();

    const playing = play(page, DRIVE, isIphone ? -1 : 1);
    expect(await (await level(page, "unsafe")).innerText()).toMatch(/Unsafe\s+Slow to \d+/);
    await playing;
    const { spoken, isAwake, session } = await page.evaluate("({ ...phone, session: navigator.audioSession?.type })");
    expect([spoken.at(-2), spoken.at(-1), isAwake]).toEqual([
      expect.stringMatching(/^Slow to/),
      "Leave more room",
      true,
    ]);
    expect(session).toBe(isIphone ? "playback" : undefined);
    await page.evaluate("location.hash = 'trip'");
    const seen = (await page.locator(".alerts li").allInnerTexts()).reverse();
    await Promise.all([page.waitForEvent("crash"), void devTools.send("Page.crash").catch(() => {})]);

    const again = await page.context().newPage();
    await again.goto(host.url);
    const exported = await exportLatest(again);
    const alerts = jsonLines(await succeed(["alerts", "--json", exported]));
    const told = ({ raisedAt, level: word, kind, advice }) =>
      new RegExp(`0:0?${Math.floor(raisedAt)}\\s+${word}\\s+${kind} · ${advice}`, "i");
    expect(seen).toEqual(alerts.map((alert) => expect.stringMatching(told(alert))));
    expect(alerts.filter((alert) => alert.level === "unsafe")).toMatchObject([
      { kind: "cornering", raisedAt: near(8.7, 0.6) },
      { kind: "braking", raisedAt: near(13.2, 0.6) },
    ]);
    const times = columnOf(exported, "time_s");
    expect(times.at(-1) - times[0]).toBeGreaterThan(16);
    expect(columnOf(exported, "yaw_rate_dps")[40]).toBeGreaterThan(4);
  });

  test("it prefers a Bluetooth dongle's speed and pedal, and needs no GPS then", async () => {
    const dongle = await new Emulator().listen();
    const page = await openApp((await hostApp()).url, { before: (own) => emulateBluetooth(own, dongle) });
    await button(page, "Pair a dongle").tap();
    await page.getByText("OBDII is paired").waitFor();
    await button(page, "Start").tap();
    await page.getByText("80 km/h").waitFor();
    await play(page, sensed(3, { speed: () => 50 }));
    dongle.drive(ramp([0.5, 80], [2.5, 25]));
    await level(page, "unsafe");
    await page.getByText("25 km/h").waitFor();
    await button(page, "Stop").tap();
    const exported = await exportLatest(page);
    expect(new Set(columnOf(exported, "throttle_pct"))).toEqual(new Set([40]));
    expect(new Set(columnOf(exported, "speed_kmh").slice(0, 30))).toEqual(new Set([80]));
    expect(columnOf(exported, "latitude_deg")).toHaveLength(3);
  });

  test("a refused location, a hidden page and a lost fix are each no data, with the reason", async () => {
    const page = await openPage((await serve(["app"])).url, SCREEN);
    await page.getByText("This browser has no Bluetooth").waitFor();
    await button(page, "Start").tap();
    await page.getByText("Location is refused").waitFor();

    await page.context().grantPermissions(["geolocation"]);
    let metres = 0;
    const moveOn = () =>
      page.context().setGeolocation({ latitude: 48 + (15 * ++metres) / 111_195, longitude: 11, accuracy: 5 });
    const moving = setInterval(() => moveOn().catch(() => {}), 1000);
    await level(page, "safe").finally(() => clearInterval(moving));
    const hide = (hidden) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, hidden);
    await hide(true);
    await page.locator('[data-level="no-data"]', { hasText: "The app is hidden" }).waitFor();
    await hide(false);
    await page.locator('[data-level="no-data"]', { hasText: "GPS is lost" }).waitFor();
  });

  test("it remembers its settings, learns from imported trips, and hands trips and model to another phone", async () => {
    const { url } = await hostApp();
    const page = await openApp(`${url}#settings`);
    await page.getByLabel("Units").selectOption("mph");
    await page.getByLabel("Limits").selectOption("wet");
    await page.getByLabel("Sound").selectOption("tone");
    for (const [label, text] of [
      ["Top speed, mph", "55"],
      ["Driver", "Ana <b>"],
    ]) {
      await page.getByLabel(label).fill(text);
      await page.keyboard.press("Enter");
    }
    await show(page, "Logbook");
    await page.getByLabel("Add logs").setInputFiles(["recordings/town-calm.csv", "recordings/demo.csv"]);
    await page.getByText("Added 2 trips").waitFor();
    await show(page, "Settings");
    await Promise.all([page.waitForEvent("worker"), button(page, "Learn from my trips").tap()]);
    await page.getByText(/Learned \d+ modes/).waitFor();

    await page.reload();
    await page.getByText(/Model: your model of .* · Limits: wet · Top speed: 55 mph/).waitFor();
    expect(await Promise.all(["Driver", "Sound"].map((label) => page.getByLabel(label).inputValue()))).toEqual([
      "Ana <b>",
      "tone",
    ]);
    await expectAccessible(page);
    const [trips, model] = [await downloadBy(page, "Export all trips"), await downloadBy(page, "Export the model")];
    await succeed(["alerts", "recordings/demo.csv", "--model", model]);

    const other = await openApp(`${url}#logbook`);
    await other.getByLabel("Add logs").setInputFiles(trips);
    await expect.poll(() => other.getByRole("cell", { name: "Ana <b>" }).count()).toBe(2);
    await other.getByRole("cell").getByRole("link").first().tap();
    await other.getByText(/Limits: wet · Top speed: 89 km/).waitFor();
    await show(other, "Logbook");
    await other.getByLabel("Add logs").setInputFiles(model);
    await other.getByText(/Model: your model of/).waitFor();
  });

  test("a full phone is said, and the drive is saved whole once there is room", async () => {
    const page = await openApp((await hostApp()).url);
    const devTools = await page.context().newCDPSession(page);
    const origin = new URL(page.url()).origin;
    await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await button(page, "Start").tap();
    await play(page, DRIVE.slice(0, 200));
    await page.getByText(/no room/).waitFor();
    await devTools.send("Storage.overrideQuotaForOrigin", { origin });
    await play(page, DRIVE.slice(200, 400));
    await button(page, "Stop").tap();
    await page.getByText(/no room/).waitFor({ state: "detached" });
    expect(columnOf(await exportLatest(page), "latitude_deg")).toHaveLength(7);
  });

  test("the demo warns at a desk, is no trip, and is not cut short by an update", async () => {
    const host = await hostApp();
    const page = await openApp(host.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await expectAccessible(page);
    await button(page, "Try a demo drive").tap();
    appendFileSync(join(host.folder, "service-worker.js"), "\n// A new version");
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await level(page, "unsafe");
    expect(await page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state)).toBe("installed");
    await show(page, "Logbook");
    await page.getByText("No trips yet").waitFor();
  });
});

test("the app is under 300 KB compressed, is written again in place, and replaces no other site", async () => {
  const { folder } = await hostApp();
  const sizes = readdirSync(folder).map((name) => gzipSync(readFileSync(join(folder, name))).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(300_000);
  await succeed(["app", "-o", folder]);

  const site = scratch("site");
  mkdirSync(site);
  writeFileSync(join(site, "index.html"), "mine");
  expect([(await modewatch(["app", "-o", site])).status, readFileSync(join(site, "index.html"), "utf8")]).toEqual([
    2,
    "mine",
  ]);
});

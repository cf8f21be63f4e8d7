import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { gpxOf, rmcOf, sensorLoggerFiles, zipOf } from "../../test/support/gps.js";
import { emulatePhone, play, sensed } from "../../test/support/phone.js";
import { median, modewatch, report, reportFigure, scratch } from "../harness.js";
import { quantile } from "../pages.js";
import { serve, startBrowser } from "../programs.js";

const SLOWDOWN = 4;
/** A fast bend every five seconds, at a speed that rises and falls. */
const DRIVE = { speed: (time) => 70 + 15 * Math.sin(time / 3), lateral: (time) => (time % 5 > 4 ? 6.5 : 0) };

async function openApp(browser, url) {
  const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  await devTools.send("Performance.enable");
  await page.addInitScript(emulatePhone, false);
  await page.goto(url);
  const ready = await page.waitForFunction(() => document.querySelector(".start") && performance.now());
  const busySeconds = async () =>
    (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  return { page, busySeconds, ready: await ready.jsonValue() };
}

/** From the reading whose handling turned the page unsafe, to the task after the next frame. */
const watchWarnings = (page) =>
  page.evaluate(() => {
    let sensedAt;
    window.delays = [];
    addEventListener("devicemotion", () => (sensedAt = performance.now()), { capture: true });
    new MutationObserver(([{ target }]) => {
      const from = sensedAt;
      if (target.dataset.level === "unsafe")
        requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - from)));
    }).observe(document.querySelector("[data-level]"), { attributeFilter: ["data-level"] });
  });

async function timeApp() {
  const [{ url, child }, browser] = [await serve("app"), await startBrowser()];
  const note = `the processor slowed ${SLOWDOWN} times`;
  const { page, busySeconds, ready } = await openApp(browser, url);
  reportFigure("the app, to its Start button", ready, "ms", 2000, `${note}, nothing cached`);
  const moments = sensed(90, { ...DRIVE, rate: 60 });

  // Playing the readings costs the same whether or not the app listens, and is no part of its load.
  const shareWhile = async (played) => {
    const before = await busySeconds();
    await play(page, played);
    return ((await busySeconds()) - before) / (played.length / 60);
  };
  const idle = await shareWhile(moments.slice(0, 1200));
  await page.getByRole("button", { name: "Start" }).click();
  await watchWarnings(page);
  const driving = await shareWhile(moments);
  const delays = await page.evaluate("delays");
  reportFigure(
    "a reading to its painted warning, the slowest",
    quantile(delays, 1),
    "ms",
    100,
    `${note}, ${delays.length} warnings`,
  );
  reportFigure(
    "the app's share of a core",
    100 * (driving - idle),
    "%",
    10,
    `${note}; the readings took ${(100 * idle).toFixed(1)}% more`,
  );
  const files = readdirSync("dist/pages/phone").map(
    (name) => gzipSync(readFileSync(join("dist/pages/phone", name))).length,
  );
  reportFigure("all the app's files, gzipped", files.reduce((sum, size) => sum + size) / 1000, "KB", 300);
  await browser.close();
  child.kill();
}

function timeExports() {
  const fixes = sensed(36_000, { ...DRIVE, lateral: () => 0, rate: 1 }).map(({ time, fix }) => ({ ...fix, time }));
  const exports = {
    "an hour of Sensor Logger at 100 Hz": zipOf(sensorLoggerFiles(sensed(3600, { ...DRIVE, rate: 100 }))),
    "ten hours of GPX": gpxOf(fixes),
    "ten hours of NMEA": fixes.map(rmcOf).join(""),
  };
  for (const [name, content] of Object.entries(exports)) {
    const path = join(scratch, "phone-export");
    writeFileSync(path, content);
    report({ job: `alerts, ${name}`, ours: median(3, () => modewatch("alerts", path)).seconds });
  }
}

await timeApp();
timeExports();

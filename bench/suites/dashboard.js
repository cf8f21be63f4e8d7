import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import { modewatch, reportFigure, scratch } from "../harness.js";
import { open, quantile, timeFrames } from "../pages.js";

const wallClock = () => performance.timeOrigin + performance.now();

/** Notes when each change of level has been painted: a task queued from a frame's callback runs after that frame. */
const watchLevels = (page) =>
  page.evaluate(() => {
    window.painted = [];
    const note = (level) =>
      requestAnimationFrame(() =>
        setTimeout(() => window.painted.push([level, performance.timeOrigin + performance.now()])),
      );
    new MutationObserver(([{ target }]) => note(target.dataset.level)).observe(document.querySelector("[data-level]"), {
      attributeFilter: ["data-level"],
    });
  });

async function timeWarnings() {
  const { child, url, page, close } = await open("", "monitor", "-", "--no-record", "--top-speed", "100");
  const others = Array.from({ length: 19 }, () => io(url, { transports: ["websocket"], forceNew: true }));
  await watchLevels(page);
  // Every half second the speed passes the unsafe mark at a known sample. A gap in the log's time then clears the alert.
  const crossings = [];
  let time = 0;
  const drive = async (rows, speedAt, onRow) => {
    for (let row = 0, start = performance.now(); row < rows; row++) {
      await sleep(Math.max(0, start + 10 * row - performance.now()));
      time += 0.01;
      onRow?.(row);
      child.stdin.write(`{"time_s":${time.toFixed(2)},"speed_kmh":${speedAt(row)}}\n`);
    }
  };
  await drive(200, () => 90);
  for (let cycle = 0; cycle < 120; cycle++) {
    time += 60;
    await drive(
      45,
      (row) => (row < 25 ? 109.9 : 110.1),
      (row) => row === 25 && crossings.push(wallClock()),
    );
  }
  const paintedAt = async (level, after) =>
    (await page.evaluate("painted")).find(([own, at]) => own === level && at > after)[1] - after;
  const delays = [];
  for (const at of crossings) delays.push(await paintedAt("unsafe", at));
  reportFigure(
    "sample to painted warning, 99th percentile",
    quantile(delays, 0.99),
    "ms",
    100,
    "100 Hz, 20 clients, 120 warnings",
  );

  await drive(100, () => 90);
  const silentAt = wallClock();
  await sleep(3000);
  reportFigure("silent sensor to no-data", await paintedAt("no-data", silentAt), "ms", 2500);
  await drive(100, () => 90);
  const frozenAt = wallClock();
  child.kill("SIGSTOP");
  await sleep(3000);
  reportFigure("frozen server to no-data", await paintedAt("no-data", frozenAt), "ms", 2500);
  for (const other of others) other.close();
  await close();
}

async function timeLongTrip() {
  const log = join(scratch, "ten-hours.csv");
  modewatch("simulate", "--seconds", "36000", "--episodes", "200", "-o", log);
  const { page, close } = await open("#trip?t=100", "replay", log);
  await page.getByText(/^\d+ km\/h$/).waitFor();
  const moves = [
    [0, -40, 30],
    [25, 0, 60],
    [0, -60, 60],
    [-25, 0, 60],
    [0, 80, 60],
  ];
  const turns = moves.flatMap(([deltaX, deltaY, count]) =>
    Array(count).fill({ deltaX, deltaY, clientX: 500, cancelable: true }),
  );
  await timeFrames("panning or zooming ten hours", page.locator(".strips"), "wheel", turns);
  await close();
}

async function weighLiveHour() {
  const { child, page, close } = await open("#trip", "monitor", "-", "--no-record");
  const lines = modewatch("simulate", "--seconds", "4800", "--episodes", "40").output.split("\n");
  const devTools = await page.context().newCDPSession(page);
  const megabytesAfter = async (from, to) => {
    for (let line = from; line < to; line += 100) {
      child.stdin.write(`${lines.slice(line, line + 100).join("\n")}\n`);
      await sleep(60);
    }
    await devTools.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize = 0 } = await devTools.send("Runtime.getHeapUsage");
    return (usedSize + backingStorageSize) / 2 ** 20;
  };
  const before = await megabytesAfter(0, 12_000);
  const after = await megabytesAfter(12_000, 48_000);
  reportFigure(
    "the page's growth in an hour of driving",
    after - before,
    "MB",
    2,
    `from ${before.toFixed(1)} MB, fed faster than life`,
  );
  await close();
}

await timeWarnings();
await timeLongTrip();
await weighLiveHour();

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { BUILT_IN_MODEL } from "../../src/index.js";
import { button, describeInBrowser, expectAccessible, level, openPage, show } from "../support/browser.js";
import { jsonLines, scratch, serve, succeed } from "../support/command.js";
import { ramp, steeringFor } from "../support/drives.js";
import { describeWithShared, SHARED } from "../support/needs.js";

/** A monitor that is fed at 10 Hz with whatever `car.at(seconds since it was set)` gives. */
async function liveCar(at, environment) {
  const car = await serve(["monitor", "-", "--json", "--no-record"], environment);
  let [row, setAt] = [0, 0];
  car.set = (next) => {
    [car.at, setAt] = [next, row];
  };
  car.set(at);
  const feeding = setInterval(() => {
    const readings = car.at?.((row - setAt) / 10);
    if (readings) car.child.stdin.write(`${JSON.stringify({ time_s: row++ / 10, ...readings })}\n`);
  }, 100);
  onTestFinished(() => clearInterval(feeding));
  return car;
}

const inBend = (lateral) => (time) => ({ speed_kmh: 80, steering_deg: steeringFor(lateral(time), 80) });
const STRAIGHT = inBend(() => 0);
const countTones = (page) =>
  page.addInitScript(() => {
    window.tones = 0;
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = () => {
      window.tones += 0.5;
    };
  });

describeInBrowser("the drive view", () => {
  test("shows the demo's first unsafe episode, with advice, mode and speed", async () => {
    const page = await openPage((await serve(["demo"])).url);
    await level(page, "safe");
    expect(await (await level(page, "unsafe")).innerText()).toMatch(
      /Unsafe\s+Slow to \d+\s+Turning in too fast\s+\d+ km\/h/,
    );
    expect(await page.locator("[data-level]").count()).toBe(1);
  });

  test("shows no data when the sensor falls silent, and when the server freezes, and recovers", async () => {
    const car = await liveCar(() => ({ speed_kmh: 80 }));
    const page = await openPage(car.url);
    expect(await (await level(page, "safe")).innerText()).toContain("Bends are not watched");
    car.set(undefined);
    expect(await (await level(page, "no-data")).innerText()).toContain("Waiting for the car");
    car.set(STRAIGHT);
    await level(page, "safe");
    car.child.kill("SIGSTOP");
    expect(await (await level(page, "no-data")).innerText()).toContain("No connection");
    car.child.kill("SIGCONT");
    await level(page, "safe");
  });

  test("comes back by itself after the server's machine has slept", async () => {
    // A sleeping machine's steady clock stands still, and so is behind the page's from then on.
    const sleeper = `const now = performance.now.bind(performance); let slept = 0;
      performance.now = () => now() - slept; process.on("SIGUSR2", () => { slept += 8000; });`;
    const car = await liveCar(STRAIGHT, { NODE_OPTIONS: `-r ${scratch("sleeper.cjs", sleeper)}` });
    const page = await openPage(car.url);
    await level(page, "safe");
    const reconnected = page.waitForEvent("websocket");
    car.child.kill("SIGUSR2");
    await reconnected;
    await level(page, "safe");
  });

  test("leaves a link that has died without closing, and makes another", async () => {
    const car = await liveCar(STRAIGHT);
    const links = [];
    const relay = createServer((near) => {
      const far = connect(new URL(car.url).port, "127.0.0.1");
      links.push(near, far);
      near
        .on("error", () => {})
        .pipe(far.on("error", () => {}))
        .pipe(near);
    });
    await once(relay.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => relay.close());
    const page = await openPage(`http://127.0.0.1:${relay.address().port}/`);
    await level(page, "safe");
    const reconnected = page.waitForEvent("websocket", { timeout: 20_000 });
    for (const link of links) link.unpipe();
    await reconnected;
    await level(page, "safe");
  });

  test("sounds for an unsafe bend, but not while braking or when muted", async () => {
    const car = await liveCar(STRAIGHT);
    const page = await openPage(car.url, { beforeLoad: countTones });
    const tonesAfter = async (manoeuvre) => {
      car.set(manoeuvre);
      await level(page, "unsafe");
      await level(page, "safe");
      return page.evaluate("tones");
    };
    const bend = inBend(ramp([0, 0], [1, 6], [1.2, 0]));
    await page.getByRole("button", { name: "Tap for sound" }).click();
    expect(await tonesAfter(bend)).toBe(2);
    expect(
      await tonesAfter((time) => ({ speed_kmh: ramp([0, 80], [1.5, 42], [3, 42], [30, 80])(time), steering_deg: 0 })),
    ).toBe(2);
    await page.getByRole("button", { name: "Sound on" }).click();
    await page.reload();
    await page.getByRole("button", { name: "Muted" }).waitFor();
    await page.locator(".word").click();
    expect(await tonesAfter(bend)).toBe(0);
  });

  test("hints at economy only while all is safe, keeps the screen awake, and goes full screen", async () => {
    const car = await liveCar((time) => ({ ...STRAIGHT(time), throttle_pct: 90 }));
    const beforeLoad = (page) =>
      page.addInitScript("navigator.wakeLock.request = async () => void (window.awake = true)");
    const page = await openPage(car.url, { beforeLoad });
    await page.getByText("Gentler throttle saves fuel").waitFor();
    car.set((time) => ({ ...inBend(ramp([0, 0], [1, 6]))(time), throttle_pct: 90 }));
    expect(await (await level(page, "unsafe")).innerText()).not.toContain("fuel");
    await page.getByRole("button", { name: "Full screen" }).press("Enter");
    await page.waitForFunction(() => document.fullscreenElement && window.awake);
  });

  test("a mounted phone senses a bend, and one that is picked up raises nothing", async () => {
    const car = await liveCar(() => ({ speed_kmh: 80 }));
    let devTools;
    // The phone leans back in its mount, so the car's turn is shared between its y and z axes.
    const [upY, upZ] = [0.8, 0.6];
    const sense = async (degreesPerSecond, aboutX = 0) => {
      const [turn, tumble] = [degreesPerSecond, aboutX].map((rate) => (rate * Math.PI) / 180);
      const readings = {
        accelerometer: [0, 9.81 * upY, 9.81 * upZ],
        "linear-acceleration": [0, 0, 0],
        gyroscope: [tumble, turn * upY, turn * upZ],
      };
      for (const [type, [x, y, z]] of Object.entries(readings))
        await devTools.send("Emulation.setSensorOverrideReadings", { type, reading: { xyz: { x, y, z } } });
    };
    const beforeLoad = async (page) => {
      devTools = await page.context().newCDPSession(page);
      for (const type of ["accelerometer", "linear-acceleration", "gyroscope"])
        await devTools.send("Emulation.setSensorOverrideEnabled", { type, enabled: true });
    };
    const page = await openPage(car.url, { beforeLoad, permissions: ["accelerometer", "gyroscope"], hasTouch: true });
    await page.getByRole("button", { name: "Sense bends" }).tap();
    await sense(0.3);
    await page.getByRole("button", { name: "Sensing bends" }).waitFor();
    await page.getByText("Bends are not watched").waitFor({ state: "detached" });

    await sense(20, 90);
    await page.getByRole("button", { name: "Hold still…" }).waitFor();
    await sleep(800);
    await sense(0.3);
    await page.getByRole("button", { name: "Sensing bends" }).waitFor();
    expect(car.stdout).toBe("");

    await sense(15);
    await level(page, "unsafe");
    await expect.poll(() => car.stdout).toMatch(/"unsafe","kind":"cornering"/);

    await page.reload();
    await sense(0.3);
    await page.getByRole("button", { name: "Sensing bends" }).waitFor();
  });

  test.each([
    ["light", 390, 844],
    ["dark", 667, 280],
    ["light", 375, 553],
  ])("is accessible at every level, and fits the screen: %s, %i by %i", async (colorScheme, width, height) => {
    const car = await liveCar(undefined);
    const page = await openPage(car.url, { colorScheme, viewport: { width, height } });
    for (const [word, lateral] of [
      ["no-data"],
      ["safe", ramp([0, 0])],
      ["caution", ramp([0, 0], [0.5, 1.9], [4, 3.9])],
      ["unsafe", ramp([0, 4], [1, 6])],
    ]) {
      car.set(lateral && inBend(lateral));
      await level(page, word);
      await expectAccessible(page);
      const { y, height: own } = await page.locator(".switches").boundingBox();
      expect(y + own).toBeLessThanOrEqual(height);
    }
  });

  test("works where a WebSocket is refused", async () => {
    const car = await liveCar(STRAIGHT);
    const beforeLoad = (page) => page.routeWebSocket(/./, (socket) => socket.close());
    await level(await openPage(car.url, { beforeLoad }), "safe");
  });

  test("a long mode name never breaks in mid-word", async () => {
    const modes = BUILT_IN_MODEL.modes.map((mode, at) => ({ ...mode, name: `Geschwindigkeitsüberschreitung${at}` }));
    const model = scratch("model.json", JSON.stringify({ ...BUILT_IN_MODEL, modes }));
    const { url } = await serve(["replay", "recordings/demo.csv", "--model", model]);
    const page = await openPage(url, { viewport: { width: 375, height: 553 } });
    expect((await page.getByText("Geschwindigkeit").boundingBox()).height).toBeLessThan(35);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(375);
  });

  test("a paused replay says so, and in full screen its report has a way out", async () => {
    const page = await openPage(`${(await serve(["replay", "recordings/demo.csv"])).url}#trip`);
    await button(page, "Pause").click();
    await show(page, "Drive");
    await page.locator(".stale", { hasText: "Replay, paused" }).waitFor();
    await show(page, "Trip");
    await page.getByLabel("Replay speed").selectOption("64");
    await button(page, "Play").click();
    await show(page, "Drive");
    await button(page, "Full screen").click();
    await page.getByText("How this drive went").waitFor();
    await button(page, "Full screen").click();
    await page.waitForFunction(() => !document.fullscreenElement);
  });

  test("a drive that ends shows the scores that report gives it", async () => {
    const log = "recordings/commute-aggressive.csv";
    const [{ scores }] = jsonLines(await succeed(["report", log, "--json"]));
    const page = await openPage((await serve(["replay", log, "--speed", "1000"])).url);
    await page.getByText("The drive has ended").waitFor();
    for (const [name, score] of Object.entries(scores))
      await expect
        .poll(() => page.locator("body").innerText())
        .toMatch(new RegExp(`${name}\\s*${score}|${score}\\s*${name}`, "i"));
    await expectAccessible(page);
  });

  test("a live drive whose input ends says so, though the server is gone", async () => {
    const monitor = await serve(["monitor", "-", "--no-record"]);
    const page = await openPage(monitor.url);
    await level(page, "no-data");
    monitor.child.stdin.end(await succeed(["simulate", "--seconds", "60"]));
    await monitor.exited;
    await page.getByText("The drive has ended").waitFor();
  });

  describeWithShared("on a real drive", () => {
    test("a replayed unsafe episode reaches it", async () => {
      const page = await openPage(
        (await serve(["replay", join(SHARED, "drives/track/s90-step-steer.csv"), "--speed", "5"])).url,
      );
      await level(page, "unsafe");
      await page.getByText("The drive has ended").waitFor();
    });
  });
});

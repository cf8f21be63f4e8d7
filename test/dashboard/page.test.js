import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { describeInBrowser, openPage } from "../support/browser.js";
import { serve } from "../support/command.js";
import { describeWithShared, SHARED } from "../support/needs.js";

const demoLines = readFileSync("recordings/demo.csv", "utf8").split("\n");
const level = (page, word) => page.waitForSelector(`[data-level="${word}"]`);

describeInBrowser("the page", () => {
  test("shows the demo's first unsafe episode, with advice, mode and traces", async () => {
    const page = await openPage((await serve(["demo"])).url);
    await level(page, "safe");
    expect(await (await level(page, "unsafe")).innerText()).toMatch(/Unsafe\s+Slow to \d+\s+\w+ bend/);
    expect(await page.locator(".alerts li").innerText()).toMatch(/^0:0\d/);
    expect(await page.locator(".uplot canvas").count()).toBe(4);
  });

  test("shows no data when the source falls silent, and when the server is lost", async () => {
    const { url, child } = await serve(["monitor", "-"]);
    const page = await openPage(url);
    child.stdin.write(`${demoLines.slice(0, 20).join("\n")}\n`);
    await level(page, "safe");
    expect(await (await level(page, "no-data")).innerText()).toContain("Waiting for the car");
    child.kill("SIGSTOP");
    await page.getByText("No connection").waitFor();
  });

  describeWithShared("on a real drive", () => {
    test("a replayed unsafe episode reaches it", async () => {
      const page = await openPage(
        (await serve(["replay", join(SHARED, "drives/track/s90-step-steer.csv"), "--speed", "5"])).url,
      );
      await level(page, "unsafe");
      await page.getByText("The drive has ended").waitFor();
      expect(await page.locator(".alerts").innerText()).toMatch(/0:17\s+Unsafe\s+Cornering/);
    });
  });
});

test("a foreign Host or Origin is refused", async () => {
  const { url } = await serve(["monitor", "-"]);
  const status = (headers) =>
    new Promise((done) => request(url, { headers }, (reply) => done(reply.resume().statusCode)).end());
  expect([await status({}), await status({ host: "elsewhere.example" })]).toEqual([200, 403]);

  const socket = io(url, { transports: ["websocket"], extraHeaders: { origin: "http://elsewhere.example" } });
  onTestFinished(() => socket.close());
  const outcome = new Promise((done) =>
    socket.on("connect", () => done("let in")).on("connect_error", () => done("refused")),
  );
  expect(await outcome).toBe("refused");
});

import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { describeWithProgram } from "./needs.js";
import { findProgram } from "./programs.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
export const describeInBrowser = describeWithProgram(...NAMES);

let launching;
afterAll(async () => (await launching)?.close());

/** Opens a page in real Chromium. An error in the page, or a request to another host, fails the test. */
export async function openPage(url, { beforeLoad, ...options } = {}) {
  launching ??= chromium.launch({ executablePath: findProgram(...NAMES), args: ["--disable-quic"] });
  const context = await (await launching).newContext(options);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    const target = new URL(request.url());
    if (target.protocol.startsWith("http") && target.host !== new URL(url).host) faults.push(target.href);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await beforeLoad?.(page);
  await page.goto(url);
  return page;
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

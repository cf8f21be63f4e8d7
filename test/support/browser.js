import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { describeWithProgram, findProgram } from "./needs.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
export const describeInBrowser = describeWithProgram(...NAMES);

let launching;
afterAll(async () => (await launching)?.close());

/** Opens a page in real Chromium. An error in the page, or a request to another host, fails the test. */
export async function openPage(url, options = {}) {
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
  await page.goto(url);
  return page;
}

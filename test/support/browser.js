import axe from "axe-core";
import { chromium } from "playwright-core";
import { build } from "rolldown";
import { afterAll, expect, onTestFinished } from "vitest";
import { scratch } from "./command.js";
import { describeWithProgram } from "./needs.js";
import { findProgram } from "./programs.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
export const describeInBrowser = describeWithProgram(...NAMES);

/** This flag replaces Playwright's own, so its list comes first. */
const DISABLED_FEATURES = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "SuppressFullscreenFromUnfocusedView",
  "ThirdPartyStoragePartitioning",
  // Each window would load the address bar's two popups, which cost as much as all the rest.
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
];
const FLAGS = ["--disable-quic", `--disable-features=${DISABLED_FEATURES}`];

let launching;
afterAll(async () => (await launching)?.close());

/** Opens a page in real Chromium. An error in the page, or a request to another host, fails the test. */
export async function openPage(url, { beforeLoad, ...options } = {}) {
  launching ??= chromium.launch({ executablePath: findProgram(...NAMES), args: FLAGS });
  const context = await (await launching).newContext(options);
  const page = await context.newPage();
  const faults = [];
  context.on("weberror", (fault) => faults.push(fault.error().message));
  context.on("request", (request) => {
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

/** Bundles a script, and runs it in an empty page. The browser answers the page's address, and is otherwise offline. */
export async function openScript(input, view = "") {
  const { output } = await build({
    input,
    platform: "browser",
    moduleTypes: { ".css": "empty" },
    logLevel: "silent",
    transform: { jsx: { importSource: "preact" } },
    output: { format: "iife" },
    write: false,
  });
  const beforeLoad = (page) =>
    page.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "<body>" }));
  const page = await openPage(`http://localhost/${view}`, { beforeLoad, offline: true });
  await page.addScriptTag({ content: output[0].code });
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const level = (page, word) => page.waitForSelector(`[data-level="${word}"]`);
export const show = (page, view) => page.getByRole("link", { name: view, exact: true }).click();

/** Presses a button, and gives the path of the file that it hands over. */
export async function downloadBy(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  const path = scratch(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** `files` has each one's text under its name. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((list) => {
    const transfer = new DataTransfer();
    for (const [name, text] of list) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

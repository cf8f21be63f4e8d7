import { spawn } from "node:child_process";
import { chromium } from "playwright-core";
import { findProgram } from "../test/support/programs.js";
import { COMMAND } from "./harness.js";

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** Runs a command that serves pages, and opens one in real Chromium. */
export async function open(view, ...args) {
  const child = spawn(process.execPath, [COMMAND, ...args, "--port", "0", "--no-open"], {
    stdio: ["pipe", "ignore", "pipe"],
  });
  process.on("exit", () => child.kill("SIGKILL"));
  const url = await new Promise((resolve) =>
    child.stderr.on("data", (data) => /http\S+\//.test(data) && resolve(`${data}`.match(/http\S+\//)[0])),
  );
  const browser = await chromium.launch({
    executablePath: findProgram("chromium", "chromium-browser", "google-chrome"),
  });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url + view);
  const close = () => Promise.all([browser.close(), child.kill("SIGKILL")]);
  return { child, url, page, close };
}

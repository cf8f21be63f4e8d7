// Runs the built command, as a user would.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";

export const COMMAND = resolve("dist/modewatch.cjs");

const folder = mkdtempSync(join(tmpdir(), "modewatch-test-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
let made = 0;

/** A path that no other test uses. With `content`, the file is written. */
export function scratch(name, content) {
  const path = join(folder, `${made++}-${name}`);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

export const DATA_FOLDER = join(folder, "data");
export const ENVIRONMENT = { ...process.env, XDG_DATA_HOME: DATA_FOLDER };

export function runNode(args, input = "") {
  return new Promise((done) => {
    const child = execFile(process.execPath, args, { maxBuffer: 2 ** 28, env: ENVIRONMENT }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

export const modewatch = (args, input) => runNode([COMMAND, ...args], input);

export async function succeed(args, input) {
  const { status, stdout, stderr } = await modewatch(args, input);
  expect(status, stderr).toBe(0);
  return stdout;
}

export const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const start = (args, more) =>
  startProcess(process.execPath, [COMMAND, ...args], { env: { ...ENVIRONMENT, ...more } });

/** Starts a program that keeps running. It is ended with the test. */
export function startProcess(program, args, options) {
  const child = spawn(program, args, { env: ENVIRONMENT, ...options });
  const running = { child, stdout: "", stderr: "", exited: once(child, "close").then(([status]) => status) };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].on("data", (data) => {
      running[stream] += data;
    });
  }
  child.stdin.on("error", () => {});
  onTestFinished(() => child.kill("SIGKILL"));
  return running;
}

/** Starts a command that serves pages, and waits for its URL. */
export async function serve(args, more) {
  const running = start([...args, "--port", "0", "--no-open"], more);
  await expect.poll(() => running.stderr).toMatch(/https?:\/\/\S+\n/);
  running.url = running.stderr.match(/https?:\/\/[^\s#]+/)[0];
  return running;
}

import { spawnSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND, scratch, serve, start, succeed } from "../support/command.js";

const DEMO = "recordings/demo.csv";

/** A file alone in its folder. */
function precious(name) {
  const folder = scratch("results");
  mkdirSync(folder);
  writeFileSync(join(folder, name), "precious");
  return { path: join(folder, name), neighbours: () => readdirSync(folder).filter((other) => other !== name) };
}

test.each([["learn", DEMO], ["report", DEMO], ["cluster", DEMO, "-k", "2"], ["simulate"]])(
  "a disk that fills up under %s leaves the earlier file, and nothing else",
  (...args) => {
    const { path, neighbours } = precious("result");
    const limited = ["-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "bash", process.execPath, COMMAND];
    const { status, stderr } = spawnSync("bash", [...limited, ...args, "-o", path], { encoding: "utf8" });
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${path}: there is no room`)]);
    expect([readFileSync(path, "utf8"), neighbours()]).toEqual(["precious", []]);
  },
);

test.each([
  ["SIGINT", 0],
  ["SIGKILL", 1],
])("%s in mid-write leaves the earlier file, and %i drafts", async (signal, drafts) => {
  const { path, neighbours } = precious("drive.csv");
  const { child, exited } = start(["simulate", "--seconds", "2000000", "-o", path]);
  await expect.poll(neighbours).toEqual([expect.stringMatching(/drive\.csv\.\d+$/)]);
  child.kill(signal);
  await exited;
  expect([readFileSync(path, "utf8"), neighbours().length]).toEqual(["precious", drafts]);
});

test("a result goes through a link and keeps its file's rights, and a pipe is written to", async () => {
  const [target, link] = [scratch("private.json"), scratch("link.json")];
  writeFileSync(target, "", { mode: 0o600 });
  symlinkSync(target, link);
  await succeed(["learn", DEMO, "-o", link]);
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o600]);
  const piped = spawnSync("bash", ["-c", '"$@" -o >(cat)', "bash", process.execPath, COMMAND, "learn", DEMO]);
  expect(`${piped.stdout}`).toContain(readFileSync(target, "utf8"));
});

test("a reader that leaves early is no error", async () => {
  const running = start(["simulate", "--seconds", "100000"]);
  running.child.stdout.once("data", () => running.child.stdout.destroy());
  expect([await running.exited, running.stderr]).toEqual([0, ""]);
});

test("monitor saves all that it was sent when its readers leave", async () => {
  const folder = scratch("drives");
  const { child, exited } = await serve(["monitor", "-", "--record", folder]);
  for (const output of [child.stdout, child.stderr]) output.destroy();
  child.stdin.write(`${readFileSync(DEMO, "utf8").split("\n").slice(0, 200).join("\n")}\n`);
  expect(await exited).toBe(0);
  expect(readFileSync(join(folder, readdirSync(folder)[0]), "utf8").split("\n")).toHaveLength(201);
});

test.skipIf(!existsSync("/dev/full"))("monitor goes on to the drive's end when its output's disk is full", () => {
  const folder = scratch("drives");
  const monitor = [COMMAND, "monitor", "-", "--record", folder, "--port", "0", "--no-open"];
  const stdio = [openSync(DEMO), openSync("/dev/full", "w"), "pipe"];
  const { status, stderr } = spawnSync(process.execPath, monitor, { stdio, encoding: "utf8" });
  expect([status, stderr.match(/standard output: /g).length]).toEqual([1, 1]);
  const linesOf = (path) => readFileSync(path, "utf8").split("\n").length;
  expect(linesOf(join(folder, readdirSync(folder)[0]))).toBe(linesOf(DEMO));
});

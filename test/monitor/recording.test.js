import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND, modewatch, scratch, serve, succeed } from "../support/command.js";

const DEMO = readFileSync("recordings/demo.csv", "utf8");
const MONITOR = ["monitor", "-", "--port", "0", "--no-open"];
const inspect = async (path) => JSON.parse(await succeed(["inspect", path, "--json"]));

test("a drive is recorded by default, with its start and its driver, who stays text", async () => {
  const { stderr } = await modewatch([...MONITOR, "--driver", '=Ana, "B"'], DEMO);
  const path = stderr.match(/Recorded (.*modewatch.drives.*)/)[1];
  const { format, duration, started, driver } = await inspect(path);
  expect({ format, duration, driver }).toEqual({ format: "native", duration: 150, driver: '=Ana, "B"' });
  expect(Math.abs(Date.parse(started) - statSync(path).mtimeMs)).toBeLessThan(60_000);
  expect(readFileSync(path, "utf8")).toContain(`"'=Ana`);
  expect((await modewatch([...MONITOR, "--no-record"], DEMO)).stderr).not.toContain("Recorded");
});

test("no recording is overwritten", async () => {
  const folder = scratch("drives");
  mkdirSync(folder);
  const taken = Array.from(
    { length: 120 },
    (_, second) => `${new Date(Date.now() + 1000 * second).toISOString().slice(0, 19).replaceAll(":", "-")}Z.csv`,
  );
  for (const name of taken) writeFileSync(join(folder, name), "precious");
  await succeed([...MONITOR, "--record", folder], DEMO);
  expect(readdirSync(folder).filter((name) => readFileSync(join(folder, name), "utf8") === "precious")).toEqual(taken);
  expect(readdirSync(folder)).toHaveLength(121);
});

test("a drive is on the disk while it goes on, and opens after a kill", async () => {
  const folder = scratch("drives");
  const { child, exited } = await serve(["monitor", "-", "--record", folder]);
  child.stdin.write(`${DEMO.split("\n").slice(0, 102).join("\n")}\n`);
  await expect.poll(() => readdirSync(folder).map((name) => statSync(join(folder, name)).size > 0)).toEqual([true]);
  child.kill("SIGKILL");
  await exited;
  expect((await inspect(join(folder, readdirSync(folder)[0]))).duration).toBe(5);
});

test("when the disk takes no more, that is reported, warnings go on, and the file stays whole", async () => {
  const folder = scratch("drives");
  const limited = [
    "-c",
    'trap "" XFSZ; ulimit -f 80; exec "$@"',
    "bash",
    process.execPath,
    COMMAND,
    ...MONITOR,
    "--record",
    folder,
  ];
  const { stdout, stderr } = spawnSync("bash", limited, { input: DEMO, encoding: "utf8" });
  expect(stderr).toMatch(/cannot record.*warnings go on/);
  expect(stdout).toMatch(/2:0\d\.\d +unsafe/);
  expect(await inspect(join(folder, readdirSync(folder)[0]))).toMatchObject({ skippedRows: 0 });
});

// Every command, library entry and page, on a short drive and a long one.

import { spawnSync } from "node:child_process";
import { closeSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { duration, median, modewatch, peer, report, reportFigure, run, runJson, scratch } from "../harness.js";
import { quantile } from "../pages.js";
import { COMMAND, serve, startBroker, startBrowser, startWorker } from "../programs.js";

const at = (name) => join(scratch, name);
// A drive that is new at each run cannot have been tuned to.
const SEED = process.env.SEED ?? `${Math.floor(1e6 * Math.random())}`;
const driveOf = (seconds, rate = 20) => [
  "simulate",
  "--no-gps",
  "--seconds",
  `${seconds}`,
  "--rate",
  `${rate}`,
  "--seed",
  SEED,
];
const QUIET = ["--port", "0", "--no-open"];

function simulated(seconds, rate) {
  const log = at(`${seconds}.csv`);
  modewatch(...driveOf(seconds, rate), "--episodes", `${Math.ceil(seconds / 1000)}`, "-o", log);
  return { log, seconds };
}

/** Runs the command with a log on standard input, and gives its time and peak memory. */
const weigh = (log, ...args) => weighWith([], log, args);

function weighWith(flags, log, args) {
  const input = openSync(log);
  const start = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    [...flags, "-r", "./bench/ours/memory.cjs", COMMAND, ...args],
    {
      stdio: [input, "ignore", "pipe", "pipe"],
      maxBuffer: 2 ** 28,
    },
  );
  closeSync(input);
  if (status !== 0) throw new Error(`${args.join(" ")}: ${output[2]}`);
  return { seconds: (performance.now() - start) / 1000, ...JSON.parse(output[3]) };
}

const [short, long] = [simulated(600), simulated(50_000)];
console.log(`| 1M rows, with seed ${SEED} | | | | | the time for 12,000 rows, and the peak memory for 1M |`);

async function compare(job, measure, versus) {
  const [small, large] = [await measure(short), await measure(long)];
  const memory = large.megabytes ? `; ${Math.round(large.megabytes)} MB` : "";
  report({ job, ours: large.seconds, ...versus, note: `${duration(small.seconds)}${memory}` });
}

const timeCommand = (job, argsFor, versus) =>
  compare(`\`${job}\``, (drive) => median(3, () => weigh(drive.log, ...argsFor(drive))), versus);
const scripted = (command, peerName) => ({
  peerName,
  theirs: run(peer("python"), "bench/peers/commands.py", command, long.log).seconds,
});

await timeCommand("inspect", ({ log }) => ["inspect", log], scripted("inspect", "pandas"));
await timeCommand("alerts", ({ log }) => ["alerts", log]);
await timeCommand("classify", ({ log }) => ["classify", log], scripted("classify", "pandas and scikit-learn"));
await timeCommand("learn", ({ log }) => ["learn", log, "-o", at("model.json")]);
await timeCommand("learn --update", ({ log }) => ["learn", log, "--update", at("model.json"), "-o", at("new.json")]);
await timeCommand("report -o", ({ log }) => ["report", log, "-o", at("report.html")]);
await timeCommand("compare -o", ({ log }) => ["compare", log, "-o", at("methods.html")]);
await timeCommand(
  "cluster",
  ({ log }) => ["cluster", log, "-k", "8", "--restarts", "10", "--json"],
  scripted("cluster", "pandas and scikit-learn"),
);
await timeCommand("simulate", ({ seconds }) => driveOf(seconds));
await timeCommand("monitor -", () => ["monitor", "-", "--record", at("drives"), ...QUIET]);

const broker = await startBroker(at("broker"));
const worker = await startWorker(broker.url, /Serving 16/);
const timeFleet = (job, ...args) =>
  compare(`\`${job}\``, ({ log, seconds }) => weigh(log, ...args, "--nats", broker.url, "--vehicle", `van-${seconds}`));
await timeFleet("monitor --nats", "monitor", "-", "--record", at("drives"), ...QUIET);
await timeFleet("fleet export", "fleet", "export", "-o", at("export"));
await timeFleet("fleet alerts", "fleet", "alerts");
await timeFleet("fleet model", "fleet", "model", "--limits", "wet");
await timeFleet("fleet delete", "fleet", "delete");
worker.child.kill("SIGKILL");

const browser = await startBrowser();
async function timePage(args, view, sign) {
  const page = await browser.newPage();
  const start = performance.now();
  const { child, url } = await serve(...args);
  await page.goto(url + view);
  await page.locator(sign).first().waitFor();
  const seconds = (performance.now() - start) / 1000;
  await Promise.all([page.close(), child.kill("SIGKILL")]);
  return { seconds };
}
await compare("`replay`, to its painted trip", ({ log }) => timePage(["replay", log], "#trip", "text=/^\\d+ km.h$/"));
for (const [args, sign] of [
  [["demo"], "[data-level=safe]"],
  [["lab"], ".scatter"],
  [["fleet", "serve", "--nats", broker.url], ".counts"],
]) {
  const { seconds } = await timePage(args, "", sign);
  report({ job: `\`${args.slice(0, 2).join(" ")}\`, to its painted page`, ours: seconds, note: "it takes no log" });
}
await Promise.all([browser.close(), broker.child.kill("SIGKILL")]);

for (const entry of ["LogParser", "openLog", "step", "learn", "updateModel", "reportOn", "simulate"]) {
  await compare(`the library's \`${entry}\``, ({ log, seconds }) =>
    median(3, () => runJson(process.execPath, "bench/ours/library.js", entry, log, `${seconds}`)),
  );
}

const { log: longest } = simulated(500_000);
const [once, tenfold] = [median(5, () => weigh(long.log, "alerts", long.log)), weigh(longest, "alerts", longest)];
reportFigure("`alerts` on 1M rows", once.seconds, "s", 1);
reportFigure(
  "`alerts` on 10M rows",
  tenfold.seconds,
  "s",
  6.7,
  `${(tenfold.seconds / once.seconds).toFixed(1)} times as long`,
);
reportFigure("its peak memory", tenfold.megabytes, "MB", 200, `${Math.round(once.megabytes)} MB for 1M`);
rmSync(longest);

const monitoring = ["monitor", "-", "--record", at("drives"), ...QUIET];
const { held } = weighWith(["--expose-gc"], simulated(7 * 86_400, 10).log, monitoring);
const quarter = held.length >> 2;
const [early, late] = [held.slice(0, quarter), held.slice(-quarter)].map((part) => quantile(part, 0.5));
const note = `from ${early.toFixed(0)} MB held, at 10 Hz, fed faster than life`;
reportFigure("`monitor`'s growth from a week's first quarter to its last", late - early, "MB", 5, note);

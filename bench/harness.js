// What every suite shares: the peers' Python, timing, and the table of results.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { COMMAND } from "./programs.js";

const PEER_PACKAGES = "python=3.11 scikit-learn scipy pandas fastcluster mlpack dbscan river cantools r-kohonen";
const PEERS_FOLDER = resolve(process.env.MODEWATCH_PEERS ?? ".peers");

export const SHARED = resolve("../shared");
export const scratch = mkdtempSync(join(tmpdir(), "modewatch-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** A program of the peers' conda environment, which is made on first use. */
export function peer(program) {
  if (!existsSync(PEERS_FOLDER)) {
    const conda = ["micromamba", "mamba", "conda"].find((name) => !spawnSync(name, ["--version"]).error);
    if (!conda)
      throw new Error(`Install micromamba, or point MODEWATCH_PEERS at an environment with: ${PEER_PACKAGES}`);
    console.error(`Installing the peers in ${PEERS_FOLDER}`);
    execFileSync(conda, ["create", "-yq", "-p", PEERS_FOLDER, "-c", "conda-forge", ...PEER_PACKAGES.split(" ")]);
  }
  return join(PEERS_FOLDER, "bin", program);
}

// These pin OpenBLAS to an old kernel on some machines, which would slow the peers unfairly.
delete process.env.OPENBLAS_CORETYPE;
delete process.env.OPENBLAS_L2_SIZE;
// The user's kept settings must not change a figure, nor a benchmark their logbook.
process.env.XDG_DATA_HOME = join(scratch, "user");

/** Runs a program in a fresh process, and gives its output and its wall time. */
export function run(program, ...args) {
  const start = performance.now();
  const output = execFileSync(program, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 });
  return { output, seconds: (performance.now() - start) / 1000 };
}

export const modewatch = (...args) => run(process.execPath, COMMAND, ...args);
export const runJson = (...args) => JSON.parse(run(...args).output);

/** The run with the median `seconds`. */
export function median(runs, measure) {
  return Array.from({ length: runs }, measure).sort((a, b) => a.seconds - b.seconds)[runs >> 1];
}

export const duration = (seconds) =>
  seconds < 1 ? `${(1000 * seconds).toPrecision(3)} ms` : `${seconds.toPrecision(3)} s`;

export function printHeader() {
  console.log("| job | modewatch | peer | ratio | target | note |\n|---|---|---|---|---|---|");
}

/** Prints one row. A missed target fails the run. */
export function report({ job, ours, peerName, theirs, target, note = "" }) {
  const ratio = theirs / ours;
  const missed = ratio < target;
  if (missed) process.exitCode = 1;
  const versus = peerName ? `${peerName} ${duration(theirs)} | ${ratio.toFixed(1)}×` : " | ";
  console.log(
    `| ${job} | ${duration(ours)} | ${versus} | ${target ? `${target}×` : ""}${missed ? " missed" : ""} | ${note} |`,
  );
}

/** Prints a figure that has a ceiling and no peer. */
export function reportFigure(job, value, unit, most, note = "") {
  if (value > most) process.exitCode = 1;
  console.log(
    `| ${job} | ${Number(value.toPrecision(3))} ${unit} | | | ≤ ${most} ${unit}${value > most ? " missed" : ""} | ${note} |`,
  );
}

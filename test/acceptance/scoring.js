import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { afterAll, expect } from "vitest";
import { COMMAND, ENVIRONMENT, runNode, scratch, succeed } from "../support/command.js";
import { formatTable, parseTable } from "../support/faults.js";
import { SHARED } from "../support/needs.js";

export const DRIVES = join(SHARED, "drives");
export const readTruth = () => JSON.parse(readFileSync(join(DRIVES, "truth.json"), "utf8"));

let resident;
afterAll(() => resident?.child.kill() && once(resident.child, "exit"));

/** A command line that has the built command run by resident.cjs. A scorer asks for hundreds of runs. */
async function residentCommand() {
  if (!resident) {
    const child = fork("test/acceptance/resident.cjs", [COMMAND], { env: ENVIRONMENT, execArgv: [], stdio: "ignore" });
    resident = { child, listening: once(child, "message") };
  }
  const [port] = await resident.listening;
  const client = `
    exec 3<>/dev/tcp/127.0.0.1/${port} || exit
    IFS=$'\\t'
    printf '%s\\n' "$*" >&3
    read -r status <&3 || exit
    if [ "$status" = 0 ]; then exec cat <&3; fi
    cat <&3 >&2
    exit "$status"`;
  return ["bash", "-c", client, "modewatch"];
}

async function figuresOf(scorer, ...args) {
  const { status, stdout, stderr } = await runNode([join(SHARED, scorer), ...args]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The scorer's figures for the built command. */
export const score = async (folder, ...flags) =>
  figuresOf("score-alerts.mjs", folder, "--", ...(await residentCommand()), "alerts", "--json", ...flags);

/** The same, with a new process for each drive. */
export const scoreAfresh = (folder) =>
  figuresOf("score-alerts.mjs", folder, "--", process.execPath, COMMAND, "alerts", "--json");

export const scoreRoads = async (folder, knowledge) =>
  figuresOf("score-roads.mjs", folder, knowledge, "--", ...(await residentCommand()));

export async function modelOf(...paths) {
  const model = scratch("model.json");
  await succeed(["learn", ...paths.map((path) => resolve(DRIVES, path)), "-o", model]);
  return model;
}

/** A scratch folder of the drives that `keep` chooses, as `change` leaves them, with their truth. */
export function drivesFolder({ keep = () => true, change = (table) => table, source = (name) => name }) {
  const folder = scratch("drives");
  const truth = Object.entries(readTruth()).filter(([name], index) => keep(name, index));
  for (const [name, { group }] of truth) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(
      join(folder, name),
      formatTable(change(parseTable(readFileSync(join(DRIVES, source(name)), "utf8")), group)),
    );
  }
  writeFileSync(join(folder, "truth.json"), JSON.stringify(Object.fromEntries(truth)));
  return folder;
}

const RACE = "track/ferrari-01.csv";

/** Every other drive, and the earlier or later laps of the race, which holds most of the hazards. */
export function halfOfDrives(half) {
  const race = readTruth()[RACE];
  const cut = race.hazards[race.hazards.length >> 1].start - 4;
  const folder = drivesFolder({ keep: (name, index) => name === RACE || index % 2 === half });
  const [path, truthPath] = [RACE, "truth.json"].map((name) => join(folder, name));
  const { header, rows } = parseTable(readFileSync(path, "utf8"));
  const own = rows.filter(([time]) => Number(Number(time) >= cut) === half);
  writeFileSync(path, formatTable({ header, rows: own }));

  const shifted = (time) => time - Number(own[0][0]);
  const hazards = race.hazards
    .filter(({ start }) => Number(start >= cut) === half)
    .map(({ kind, start, end }) => ({ kind, start: shifted(start), end: shifted(end) }));
  const brisk = race.brisk.map((span) => span.map(shifted));
  writeFileSync(
    truthPath,
    JSON.stringify({ ...JSON.parse(readFileSync(truthPath, "utf8")), [RACE]: { ...race, hazards, brisk } }),
  );
  return folder;
}

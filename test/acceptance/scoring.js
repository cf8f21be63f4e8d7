import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect } from "vitest";
import { COMMAND, runNode, scratch, succeed } from "../support/command.js";
import { formatTable, parseTable } from "../support/faults.js";
import { SHARED } from "../support/needs.js";

export const DRIVES = join(SHARED, "drives");
export const readTruth = () => JSON.parse(readFileSync(join(DRIVES, "truth.json"), "utf8"));

/** The scorer's figures for the built command. */
export async function score(folder, ...flags) {
  const scorer = [join(SHARED, "score-alerts.mjs"), folder, "--", process.execPath, COMMAND, "alerts", "--json"];
  const { status, stdout, stderr } = await runNode([...scorer, ...flags]);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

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
